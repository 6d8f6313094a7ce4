//! Calls from Java to C.

use minijvm_classfile::{Kind, descriptor};
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, NativeFn, Result, Thread, Value};
use minijvm_loader::Method;
use minijvm_sys::c_call::{self, Call};

use super::{Storage, buffer_places, storages, to_bits};
use crate::fields::fields;
use crate::invoke::DOWNCALL;

fields! {
    "jdk/internal/foreign/abi/NativeEntryPoint" { STUB: i64 = "downcallStubAddress" }
}

struct Downcall {
    arguments: Vec<Storage>,
    results: Vec<Storage>,
    /// A critical function is short, and may be handed addresses in the heap, so no collection runs meanwhile.
    is_critical: bool,
}

/// Makes a stub from two `VMStorage[]`s, and gives its address.
pub(crate) fn make(thread: &Thread, arguments: Handle, results: Handle, is_critical: bool) -> Result<i64> {
    let (arguments, results) = (storages(thread, arguments)?, storages(thread, results)?);
    let downcall = Box::new(Downcall { arguments, results, is_critical });
    Ok(Box::into_raw(downcall).expose_provenance() as i64)
}

/// # Safety
/// `address` came from [`make`], and is not used again.
pub(crate) unsafe fn free(address: i64) {
    // SAFETY: the caller's promise.
    drop(unsafe { Box::from_raw(std::ptr::with_exposed_provenance_mut::<Downcall>(address as usize)) });
}

pub(crate) fn find_native(method: Method) -> Option<NativeFn> {
    (method.name() == DOWNCALL).then_some(call)
}

/// # Safety
/// `args` are those of the innermost frame: the values that the stub moves, and then its `NativeEntryPoint`.
unsafe fn call<'t>(thread: &'t Thread, args: Args<'t>) -> Result<Value<'t>> {
    let method = thread.frames().next().expect("a native has a frame").method();
    // SAFETY: the caller's promise.
    let entry_point = thread.non_null(unsafe { args.object(method.argument_count() - 1) })?;
    // SAFETY: the address came from `make`, and this frame keeps the entry point reachable.
    let downcall = unsafe { &*std::ptr::with_exposed_provenance::<Downcall>(STUB.get(entry_point) as usize) };

    let mut call = Call::default();
    let (mut function, mut buffer, mut captured) = (0, None, None);
    let kinds = descriptor::parameters(method.descriptor()).map(Kind::of);
    for (index, (&storage, kind)) in downcall.arguments.iter().zip(kinds).enumerate() {
        // SAFETY: the descriptor gives the argument this kind, and the JDK passes an offset after each array.
        let bits = unsafe {
            match args.value(index, kind) {
                Value::Ref(array) => array.map_or(0, Handle::bits).wrapping_add(args.bits(index + 1)),
                value => to_bits(value),
            }
        };
        match storage {
            Storage::Function => function = bits as usize,
            Storage::ResultBuffer => buffer = Some(bits),
            Storage::CapturedState => captured = Some(bits as usize),
            Storage::Stack(word) => call.set_stack_word(word, bits),
            Storage::Integer(number) => call.registers.integers[number] = bits,
            Storage::Vector(number) => call.registers.vectors[number] = bits,
            Storage::Offset => {}
        }
    }

    // SAFETY: Java vouches for the function's signature and for the buffers, which is why linking is restricted.
    let mut run = || unsafe {
        call.run(function);
        if let Some(captured) = captured {
            std::ptr::with_exposed_provenance_mut::<i32>(captured).write_unaligned(c_call::errno());
        }
        if let Some(buffer) = buffer {
            for (storage, place) in buffer_places(buffer, &downcall.results) {
                place.write_unaligned(storage.register(&mut call.registers).map_or(0, |register| *register));
            }
        }
    };
    if downcall.is_critical {
        run()
    } else {
        thread.mutator().blocked(run)
    }

    if buffer.is_some() {
        return Ok(Value::Void);
    }
    let result = downcall.results.first().and_then(|storage| storage.register(&mut call.registers));
    Ok(result.map_or(Value::Void, |bits| Value::number(Kind::of(descriptor::return_type(method.descriptor())), *bits)))
}
