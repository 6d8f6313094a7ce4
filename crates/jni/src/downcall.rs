//! Calls from Java into C.

use minijvm_classfile::Kind;
use minijvm_interpreter::{Args, Kinds, Result, Thread, Thrown, Value};
use minijvm_loader::Method;
use minijvm_sys::c_call::Call;

use crate::env::Env;
use crate::reference::Object;
use crate::symbol;
use crate::types::{JavaType, value_from_bits};

/// Runs the C function behind a native method, looking it up on the first call.
///
/// # Safety
/// `args` and `kinds` are those of `method`.
pub unsafe fn call_native<'t>(
    thread: &'t Thread,
    method: Method,
    args: Args<'t>,
    (kinds, result): Kinds,
) -> Result<Value<'t>> {
    let address = symbol::address(thread, method)?;
    let env = Env::of(thread);
    let target = match method.is_static() {
        true => Some(method.class().mirror(thread.mutator())),
        // SAFETY: the receiver is the first argument.
        false => unsafe { args.object(0) },
    };

    let mut call = Call::default();
    call.push_integer(std::ptr::from_ref(env) as u64);
    call.push_integer(Object::argument(target).bits());
    for (index, kind) in kinds.iter().enumerate().skip(usize::from(!method.is_static())) {
        // SAFETY: the descriptor gives the argument this kind. A slot holds a small integer as C wants it, as an `int`.
        unsafe {
            match kind {
                Kind::Reference => call.push_integer(Object::argument(args.object(index)).bits()),
                Kind::Float | Kind::Double => call.push_float(args.bits(index)),
                _ => call.push_integer(args.bits(index)),
            }
        }
    }
    // SAFETY: a library is trusted to define its function with the parameters that the method declares.
    unsafe { env.call_c(|| call.run(address)) };

    if thread.pending_exception().is_some() {
        return Err(Thrown);
    }
    let bits = if matches!(result, Kind::Float | Kind::Double) { call.float_result() } else { call.integer_result() };
    Ok(value_from_bits(thread, result, bits))
}
