//! Throwing, inspecting and clearing the pending exception.

use std::io::{self, Write};

use minijvm_interpreter::{Result, Thread, Trigger, Value};

use super::members;
use super::strings::new_string_from;
use crate::env::Env;
use crate::library;
use crate::modified_utf8::Text;
use crate::reference::Object;
use crate::types::Boolean;

pub(crate) extern "C" fn throw(env: &Env, exception: Object) -> i32 {
    env.run_status(|thread| {
        let _pending = thread.throw_object(exception.non_null(thread)?);
        Ok(())
    })
}

pub(crate) extern "C" fn throw_new(env: &Env, class: Object, message: Text) -> i32 {
    env.run_status(|thread| {
        let class = class.class(thread)?;
        let message = new_string_from(thread, message)?;
        let descriptor = if message.is_some() { "(Ljava/lang/String;)V" } else { "()V" };
        let constructor = members::find_method(thread, class, "<init>", descriptor, false)?;
        let exception = thread.instantiate(class, Trigger::Jni)?;
        let arguments: Vec<Value> = [exception].into_iter().chain(message).map(Value::from).collect();
        thread.call(constructor, &arguments)?;
        let _pending = thread.throw_object(exception);
        Ok(())
    })
}

pub(crate) extern "C" fn occurred(env: &Env) -> Object {
    env.value_for_c(|thread| Ok(thread.pending_exception().into()))
}

pub(crate) extern "C" fn check(env: &Env) -> Boolean {
    env.in_vm(|thread| thread.scope().pending_exception().is_some().into())
}

pub(crate) extern "C" fn clear(env: &Env) {
    env.in_vm(|thread| _ = thread.scope().take_exception());
}

/// Prints the pending exception and clears it.
pub(crate) extern "C" fn describe(env: &Env) {
    env.in_vm(|thread| _ = print_pending(&thread.scope()));
    clear(env);
}

fn print_pending(thread: &Thread) -> Result<()> {
    let Some(exception) = thread.take_exception() else { return Ok(()) };
    let name = thread.call_method(thread.non_null(thread.object())?, "getName", "()Ljava/lang/String;", &[])?;
    _ = write!(io::stderr(), "Exception in thread \"{}\" ", thread.string(thread.non_null(name.object())?));
    thread.call_method(exception, "printStackTrace", "()V", &[]).map(drop)
}

/// As in HotSpot, this goes to standard output.
pub(crate) extern "C" fn fatal_error(env: &Env, message: Text) -> ! {
    _ = writeln!(io::stdout(), "FATAL ERROR in native method: {}", message.decoded().unwrap_or_default());
    for place in env.in_vm(|thread| library().stack_trace(thread)) {
        _ = writeln!(io::stdout(), "\tat {place}");
    }
    std::process::abort()
}
