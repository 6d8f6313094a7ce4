//! Entering a method that is new, native or intrinsic. Its frame exists, and holds only the arguments.

use minijvm_loader::{Method, errors};

use super::{Shortcut, at_entry};
use crate::code::{Instruction, Ip, Operation};
use crate::execute::Start;
use crate::{Args, Result, Thread, Value, state, sync, translate};

static ENTER_NATIVE: Instruction = Instruction::new(Operation::EnterNative);
static ENTER_HANDLE: Instruction = Instruction::new(Operation::EnterHandle);

fn go_on_at(thread: &Thread, ip: Ip) -> Start {
    thread.stack().set_position(ip, thread.stack().position().1);
    at_entry(thread)
}

/// Decides, on a method's first call, where its calls enter.
pub(super) fn prepare(thread: &Thread, method: Method) -> Result<Start> {
    let entry = if method.is_signature_polymorphic() {
        if method.name() != "invokeBasic" {
            let message = format!("cannot call {method} except by an invoke instruction");
            return Err(thread.throw("java/lang/UnsupportedOperationException", &message));
        }
        thread.runtime().member_offsets.set(thread.runtime().host().member_layout());
        Ip::of_stub(&ENTER_HANDLE)
    } else if let Shortcut::Leaf = Shortcut::of(thread, method) {
        state::entry(method)
    } else if let Shortcut::Substitute(_) = Shortcut::of(thread, method) {
        Ip::of_stub(&ENTER_NATIVE)
    } else {
        body(thread, method)?
    };
    state::set_entry(method, entry);
    Ok(go_on_at(thread, entry))
}

/// Readies the method itself, when its intrinsic first declines.
pub(super) fn prepare_body(thread: &Thread, method: Method) -> Result<Start> {
    let body = body(thread, method)?;
    state::of_method(method).leaf.get().inspect(|leaf| leaf.set_body(body));
    Ok(go_on_at(thread, body))
}

fn body(thread: &Thread, method: Method) -> Result<Ip> {
    if method.is_native() {
        return Ok(Ip::of_stub(&ENTER_NATIVE));
    }
    let (runtime, slot) = (thread.runtime(), &state::of_method(method).code);
    if let Some(code) = slot.get() {
        return Ok(code.at(0));
    }
    if method.is_abstract() {
        return Err(thread.throw(errors::ABSTRACT_METHOD, &method.to_string()));
    }
    // Reflection, JNI and method handles could otherwise reach code that was never verified.
    minijvm_linker::link(thread, method.class())?;
    let code = translate::translate(method, runtime.observer().watches_calls(method))
        .map_err(|reason| thread.throw(errors::VERIFY, &format!("cannot run {method}: {reason}")))?;
    log::trace!("translated {method}");
    thread.mutator().charge(method.class().owner(), code.size());
    runtime.patcher.prepare(&code);
    Ok(slot.get_or_init(|| code).at(0))
}

/// Calls a native method or a substitute, and returns from its frame.
pub(super) fn call_native(thread: &Thread, method: Method) -> Result<Start> {
    let (host, arguments) = (thread.runtime().host(), Args::of(thread.stack().position().1));
    if !method.is_native()
        && let Shortcut::Substitute(substitute) = Shortcut::of(thread, method)
    {
        let result = substitute(thread, arguments)?;
        return result.map_or_else(|| prepare_body(thread, method), |result| Ok(leave(thread, result)));
    }
    let monitor = method.is_synchronized().then(|| match method.is_static() {
        true => method.class().mirror(thread.mutator()),
        false => arguments.this(),
    });
    monitor.inspect(|&monitor| sync::lock(thread, monitor));
    let result = match state::of_method(method).native.get_or_init(|| host.bind_native(method)) {
        Some(native) => native(thread, arguments),
        None => host.call_jni(thread, method, arguments),
    };
    monitor.map_or(Ok(()), |monitor| sync::unlock(thread, monitor))?;
    Ok(leave(thread, result?))
}

fn leave(thread: &Thread, result: Value) -> Start {
    let (fp, bits) = (thread.stack().position().1, result.bits());
    let (call, caller) = (fp.call_site(), fp.caller());
    caller.set(call.operand(0).into(), bits);
    thread.stack().set_position(call.plus_cells(2), caller);
    Start { opcode: None, accumulators: [bits, 0] }
}
