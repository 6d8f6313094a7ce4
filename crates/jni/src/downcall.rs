//! Calls from Java into C.

use minijvm_classfile::{Kind, descriptor};
use minijvm_interpreter::{Args, Result, Thread, Thrown, Value};
use minijvm_loader::Method;
use minijvm_sys::c_call::Call;

use crate::env::Env;
use crate::symbol;
use crate::types::{value_bits, value_from_bits};

/// Runs the C function behind a native method, looking it up on the first call.
///
/// # Safety
/// `args` are the arguments of `method`.
pub unsafe fn call_native<'t>(thread: &'t Thread, method: Method, args: Args<'t>) -> Result<Value<'t>> {
    let address = symbol::address(thread, method)?;
    let env = Env::of(thread);
    let target = match method.is_static() {
        true => Some(method.class().mirror(thread.mutator())),
        // SAFETY: the receiver is the first argument.
        false => unsafe { args.object(0) },
    };

    let signature = method.descriptor();
    let mut call = Call::default();
    call.push_integer(std::ptr::from_ref(env) as u64);
    call.push_integer(value_bits(target.into()));
    for (index, parameter) in (usize::from(!method.is_static())..).zip(descriptor::parameters(signature)) {
        let kind = Kind::of(parameter);
        // SAFETY: the descriptor gives the argument this kind.
        let bits = value_bits(unsafe { args.value(index, kind) });
        if is_floating(kind) {
            call.push_float(bits);
        } else {
            call.push_integer(bits);
        }
    }
    // SAFETY: a library is trusted to define its function with the parameters that the method declares.
    unsafe { env.call_c(|| call.run(address)) };

    if thread.pending_exception().is_some() {
        return Err(Thrown);
    }
    let kind = Kind::of(descriptor::return_type(signature));
    let bits = if is_floating(kind) { call.float_result() } else { call.integer_result() };
    Ok(value_from_bits(thread, kind, bits))
}

fn is_floating(kind: Kind) -> bool {
    matches!(kind, Kind::Float | Kind::Double)
}
