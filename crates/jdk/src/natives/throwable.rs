//! `java.lang.Throwable`, `NullPointerException` and `StackTraceElement`.

use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Value, null_pointer_message};

use super::{Natives, stack_walker};
use crate::jdk;
use crate::stack_trace::{self, BACKTRACE};

pub(super) const NATIVES: Natives = &[
    ("fillInStackTrace", "(I)Ljava/lang/Throwable;", |t, a| stack_trace::record(t, a.this()).map(|()| a.this().into())),
    ("getExtendedNPEMessage", "()Ljava/lang/String;", extended_message),
    ("initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V", |t, a| {
        fill_elements(t, a.object(0), BACKTRACE.object(t, t.non_null(a.object(1))?))
    }),
    ("initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V", |t, a| {
        fill_elements(t, a.object(0), a.object(1))
    }),
    ("initStackTraceElement", "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V", |t, a| {
        let place = stack_walker::place_of(t, t.non_null(a.object(1))?)?;
        stack_trace::fill_element(t, t.non_null(a.object(0))?, place).map(Value::from)
    }),
];

fn extended_message(thread: &Thread, args: Args) -> Result<Value> {
    let origin = stack_trace::origin(thread, args.this()).filter(|_| !jdk().options.no_null_messages);
    let message = origin.and_then(|place| null_pointer_message(place.method, place.bci?));
    Ok(message.map(|message| thread.new_string(&message)).transpose()?.into())
}

fn fill_elements(thread: &Thread, elements: Option<Handle>, backtrace: Option<Handle>) -> Result<Value> {
    let elements = thread.non_null(elements)?;
    for (index, place) in (0..elements.length()).zip(stack_trace::decode(thread, backtrace)) {
        let _scope = thread.mutator().scope();
        stack_trace::fill_element(thread, thread.non_null(elements.element(thread.mutator(), index))?, place)?;
    }
    Ok(Value::Void)
}
