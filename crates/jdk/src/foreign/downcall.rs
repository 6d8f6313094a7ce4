//! Calls from Java to C.

use minijvm_classfile::{Kind, descriptor};
use minijvm_interpreter::{Args, NativeFn, Result, Thread, Value};
use minijvm_loader::Method;
use minijvm_sys::c_call::{self, Call};

use super::{Storage, buffer_places, from_bits, storages, to_bits};
use crate::fields::fields;
use crate::invoke::DOWNCALL;

fields! {
    "jdk/internal/foreign/abi/NativeEntryPoint" { STUB = "downcallStubAddress" }
}

struct Downcall {
    arguments: Vec<Storage>,
    results: Vec<Storage>,
    /// A critical function is short, and may be handed addresses in the heap, so no collection runs meanwhile.
    is_critical: bool,
}

pub(crate) fn make(thread: &Thread, args: Args) -> Result<Value> {
    let (arguments, results) = (storages(thread, args.object(2))?, storages(thread, args.object(3))?);
    let downcall = Box::new(Downcall { arguments, results, is_critical: !args.boolean(6) });
    Ok(Value::Long(Box::into_raw(downcall).expose_provenance() as i64))
}

pub(crate) fn free(_: &Thread, args: Args) -> Result<Value> {
    // SAFETY: the JDK passes what `make` returned, once its `NativeEntryPoint` is unreachable.
    drop(unsafe { Box::from_raw(std::ptr::with_exposed_provenance_mut::<Downcall>(args.long(0) as usize)) });
    Ok(true.into())
}

pub(crate) fn find_native(method: Method) -> Option<NativeFn> {
    (method.name() == DOWNCALL).then_some(call)
}

/// The arguments are the values to move, and then the `NativeEntryPoint`.
fn call(thread: &Thread, args: Args) -> Result<Value> {
    let method = thread.frames().next().expect("a native has a frame").method();
    let entry_point = thread.non_null(args.object(method.argument_count() - 1))?;
    // SAFETY: the address came from `make`, and this frame keeps the entry point reachable.
    let downcall = unsafe { &*std::ptr::with_exposed_provenance::<Downcall>(STUB.get(entry_point)) };

    let mut call = Call::default();
    let (mut function, mut buffer, mut captured) = (0, None, None);
    let kinds = descriptor::parameters(method.descriptor()).map(Kind::of);
    for (index, (&storage, kind)) in downcall.arguments.iter().zip(kinds).enumerate() {
        let bits = match args.value(index, kind) {
            Value::Ref(array) => array.map_or(0, |array| array.raw().bits()) + args.long(index + 1) as u64,
            value => to_bits(value),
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
    Ok(result.map_or(Value::Void, |bits| from_bits(Kind::of(descriptor::return_type(method.descriptor())), *bits)))
}
