//! Entering a method that is new, native or intrinsic. Its frame exists, and holds only the arguments.

use minijvm_classfile::descriptor;
use minijvm_loader::{Method, errors};

use super::{SUSPENDED, at_entry, shortcut};
use crate::code::{Code, ENTER_HANDLE, ENTER_NATIVE, Ip};
use crate::execute::Start;
use crate::method_state::{Binding, Shortcut};
use crate::probing::Activity;
use crate::signature::{argument_kinds, result_kind};
use crate::translate::Reporting;
use crate::{Args, Result, Thread, Value, ahead, method_state, sync, translate};

fn go_on_at(thread: &Thread, ip: Ip) -> Start {
    thread.stack.set_position(ip, thread.stack.position().1);
    at_entry(thread)
}

/// Decides, on a method's first call, where its calls enter.
pub(super) fn prepare(thread: &Thread, method: Method) -> Result<Start> {
    let stub = if method.is_signature_polymorphic() {
        if method.name() != "invokeBasic" {
            let message = format!("cannot call {method} except by an invoke instruction");
            return Err(thread.throw("java/lang/UnsupportedOperationException", &message));
        }
        thread.runtime().member_offsets.set(thread.runtime().host().member_layout(thread)?);
        Ip::of_stub(&ENTER_HANDLE)
    } else {
        match shortcut::of(thread, method) {
            Shortcut::Leaf => return Ok(go_on_at(thread, method_state::entry(method))),
            Shortcut::Substitute(_) => Ip::of_stub(&ENTER_NATIVE),
            _ if method.is_native() && !method.is_deleted() => Ip::of_stub(&ENTER_NATIVE),
            _ => return prepare_body(thread, method),
        }
    };
    method_state::set_entry(method, stub);
    Ok(go_on_at(thread, stub))
}

/// Goes on in the method itself, and not in its intrinsic or substitute.
pub(super) fn prepare_body(thread: &Thread, method: Method) -> Result<Start> {
    Ok(go_on_at(thread, body(thread, method)?))
}

fn body(thread: &Thread, method: Method) -> Result<Ip> {
    let (runtime, state) = (thread.runtime(), method_state::of(&method));
    // Reflection, JNI and method handles could otherwise reach code that was never verified. No safepoint comes
    // after this, so neither does a redefinition.
    if !method.is_native() && !method.is_abstract() {
        minijvm_linker::link(thread, method.class())?;
    }
    if method.is_deleted() {
        return Err(thread.throw(errors::NO_SUCH_METHOD, &method.to_string()));
    }
    if method.is_native() {
        if let Some(leaf) = state.leaf.get() {
            leaf.set_body(Some(Ip::of_stub(&ENTER_NATIVE)));
        }
        return Ok(Ip::of_stub(&ENTER_NATIVE));
    }
    if let Some(start) = state.versions.current_start() {
        return Ok(start);
    }
    if method.is_abstract() {
        return Err(thread.throw(errors::ABSTRACT_METHOD, &method.to_string()));
    }
    let code = ahead::take(runtime, method).map_or_else(|| translated(thread, method), Ok)?;
    log::trace!("translated {method:?}");
    thread.mutator().charge(method.class().owner(), code.size());
    Ok(runtime.bodies.install(code))
}

fn translated(thread: &Thread, method: Method) -> Result<Code> {
    let (runtime, observer) = (thread.runtime(), thread.runtime().observer);
    let translate = |reporting| translate::translate(Some(thread.mutator()), method, reporting);
    let code = match observer.watches_calls(method) {
        false => translate(runtime.counting()),
        true if !observer.watches_steps(method) => translate(Reporting::Observed),
        true => translate(Reporting::Stepped).or_else(|reason| {
            observer.cannot_step(thread, method, reason);
            translate(Reporting::Observed)
        }),
    };
    let code = code.map_err(|reason| thread.throw(errors::VERIFY, &format!("cannot run {method}: {reason}")))?;
    runtime.patcher.prepare(code.view());
    Ok(code)
}

/// Calls a native method or a substitute, and returns from its frame.
pub(super) fn call_native(thread: &Thread, method: Method) -> Result<Start> {
    let (host, fp) = (thread.runtime().host(), thread.stack.position().1);
    let arguments = Args::of(fp);
    if !method.is_native() {
        // It may have been redefined since the call was made.
        let Shortcut::Substitute(substitute) = shortcut::of(thread, method) else {
            return prepare_body(thread, method);
        };
        // SAFETY: it was found for this method.
        let result = unsafe { substitute(thread, arguments) };
        thread.probe(Activity::Native);
        let Some(result) = result? else { return prepare_body(thread, method) };
        return Ok(leave(thread, result));
    }
    let monitor = match (method.is_synchronized(), method.is_static()) {
        (false, _) => None,
        (true, true) => Some(method.class().mirror(thread.mutator())),
        // SAFETY: it has a receiver.
        (true, false) => unsafe { arguments.object(0) },
    };
    if let Some(monitor) = monitor {
        sync::lock(thread, monitor);
    }
    let jni = || Binding::Jni(argument_kinds(&method).collect(), result_kind(method.descriptor()));
    let bind = || Box::new(host.bind_native(method).map_or_else(jni, Binding::Own));
    let result = match &**method_state::of(&method).native.get_or_init(bind) {
        // SAFETY: it was bound to this method.
        Binding::Own(native) => unsafe { native(thread, arguments) },
        // SAFETY: they are its arguments.
        Binding::Jni(kinds, result) => unsafe { host.call_jni(thread, method, arguments, (kinds, *result)) },
    };
    if thread.stack.position().1 != fp {
        return Ok(SUSPENDED);
    }
    thread.probe(Activity::Native);
    monitor.map_or(Ok(()), |monitor| sync::unlock(thread, monitor))?;
    let result = result?;
    debug_assert!(result.may_be(descriptor::return_type(method.descriptor())), "{method} gave {result:?}");
    Ok(leave(thread, result))
}

fn leave(thread: &Thread, result: Value) -> Start {
    let (fp, bits) = (thread.stack.position().1, result.bits());
    let (call, caller) = (fp.call_site(), fp.caller());
    caller.set(call.operand(0).into(), bits);
    thread.stack.set_position(call.plus_cells(2), caller);
    Start { opcode: None, accumulators: [bits, 0] }
}
