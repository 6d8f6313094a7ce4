//! Calls from C to a method handle.

use std::io::{self, Write};
use std::sync::Arc;

use minijvm_classfile::{Kind, descriptor};
use minijvm_heap::{Global, Handle};
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_sys::c_call::Registers;
use minijvm_sys::c_call::upcall::{self as entry_points, ENTRIES};
use minijvm_sys::float;
use parking_lot::Mutex;

use super::{Storage, buffer_places, storages, to_bits};
use crate::fields::fields;
use crate::{exit, invoke, threads, throwables};

fields! {
    "jdk/internal/foreign/abi/UpcallLinker$CallRegs" { ARGUMENTS: Object = "argRegs", RESULTS: Object = "retRegs" }
}

struct Upcall {
    handle: Global,
    arguments: Vec<Storage>,
    results: Vec<Storage>,
}

/// What each entry point calls.
static UPCALLS: Mutex<Vec<Option<Arc<Upcall>>>> = Mutex::new(Vec::new());

/// Makes a stub that calls the method handle `target` as the `CallRegs` in `convention` say, and gives its address.
pub(crate) fn make(thread: &Thread, target: Handle, convention: Handle) -> Result<i64> {
    let arguments = storages(thread, thread.non_null(ARGUMENTS.object(thread, convention))?)?;
    let results = storages(thread, thread.non_null(RESULTS.object(thread, convention))?)?;
    let upcall = Some(Arc::new(Upcall { handle: Global::new(target), arguments, results }));

    let mut upcalls = UPCALLS.lock();
    upcalls.resize(ENTRIES, None);
    let Some(index) = upcalls.iter().position(Option::is_none) else {
        drop(upcalls);
        let message = format!("minijvm allows {ENTRIES} upcall stubs at a time: close the arenas of unused ones");
        return Err(thread.throw("java/lang/OutOfMemoryError", &message));
    };
    upcalls[index] = upcall;
    entry_points::install(run);
    Ok(entry_points::entry(index) as i64)
}

pub(crate) fn free(address: i64) -> bool {
    UPCALLS.lock().get_mut(entry_points::index_of(address as usize)).and_then(Option::take).is_some()
}

/// Where every entry point leads. A thread that C started is a Java thread for the length of the call.
///
/// # Safety
/// As for [`Upcall::call`].
unsafe fn run(index: usize, registers: &mut Registers, stack: *const u64) {
    let upcall = UPCALLS.lock()[index].clone();
    let Some(upcall) = upcall else { exit::abort("C code called an upcall stub after its arena was closed") };
    let mut call = |thread: &Thread| {
        let thread = &*thread.scope();
        // SAFETY: the caller's promise.
        let outcome = float::in_standard_mode(|| unsafe { upcall.call(thread, registers, stack) });
        // Nothing can be thrown through C. The JDK's wrapper catches what it can, and also exits.
        if outcome.is_err() {
            _ = writeln!(io::stderr(), "Unrecoverable exception in an upcall: {}", throwables::report_pending(thread));
            exit::halt(thread, 1);
        }
    };
    // SAFETY: a thread in C cannot detach under this call, and it leaves native code before it touches an object.
    if let Some(thread) = unsafe { Thread::current() } {
        if thread.mutator().is_running() {
            exit::abort(
                "C code called an upcall stub from a critical function or a signal handler, where Java cannot run",
            );
        }
        thread.mutator().leave_native();
        call(thread);
        // SAFETY: the thread goes back to C.
        unsafe { thread.mutator().enter_native() };
    } else {
        let Some(thread) = threads::attach(None, &|_| None, true) else {
            exit::abort("out of memory: cannot make a Java thread for the C thread that called an upcall stub")
        };
        call(&thread);
        threads::detach(thread);
    }
}

impl Upcall {
    /// # Safety
    /// `stack` points at the arguments that C passed on the stack.
    unsafe fn call(&self, thread: &Thread, registers: &mut Registers, stack: *const u64) -> Result<()> {
        let handle = self.handle.handle(thread.mutator());
        let method = invoke::entry_of(thread, handle)?;
        let mut buffer = [0_u64; 2 * Registers::MOST_RESULTS];
        let buffer = buffer.as_mut_ptr().expose_provenance() as u64;
        let kinds = descriptor::parameters(method.descriptor()).skip(1).map(Kind::of);
        let values = self.arguments.iter().zip(kinds).map(|(&storage, kind)| {
            let bits = match storage {
                // SAFETY: the function's descriptor says that its caller passed this word.
                Storage::Stack(word) => unsafe { stack.add(word).read() },
                Storage::Integer(number) => registers.integers[number],
                Storage::Vector(number) => registers.vectors[number],
                // The only other argument is the result buffer.
                _ => buffer,
            };
            Value::number(kind, bits)
        });
        let values: Vec<_> = [handle.into()].into_iter().chain(values).collect();
        let result = thread.call(method, &values)?;

        for (storage, place) in buffer_places(buffer, &self.results) {
            // SAFETY: the buffer has room for the most registers that a result takes, of the larger kind.
            let bits = if self.results.len() > 1 { unsafe { place.read() } } else { to_bits(result) };
            if let Some(register) = storage.register(registers) {
                *register = bits;
            }
        }
        Ok(())
    }
}
