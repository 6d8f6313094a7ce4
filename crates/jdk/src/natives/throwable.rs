//! `java.lang.Throwable`, `NullPointerException` and `StackTraceElement`.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, null_pointer_message};

use super::stack_walker;
use crate::typed_natives::{Natives, natives};
use crate::{jdk, stack_trace};

pub(super) const NATIVES: Natives = natives! {
    instance "fillInStackTrace" "(I)Ljava/lang/Throwable;" => fill_in_stack_trace,
    instance "getExtendedNPEMessage" "()Ljava/lang/String;" => extended_message,
    static "initStackTraceElements" "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V" => fill_from_throwable,
    static "initStackTraceElements" "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V" => fill_from_backtrace,
    static "initStackTraceElement" "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V" => fill_from_frame,
};

fn fill_in_stack_trace(thread: &Thread, this: Handle, _unused: i32) -> Result<Handle> {
    stack_trace::record(thread, this).map(|()| this)
}

fn extended_message(thread: &Thread, this: Handle) -> Option<String> {
    let origin = stack_trace::origin(thread, this).filter(|_| !jdk().options.no_null_messages)?;
    null_pointer_message(origin.method, origin.bci?)
}

fn fill_from_throwable(thread: &Thread, elements: Handle, throwable: Handle) -> Result<()> {
    fill_elements(thread, elements, stack_trace::BACKTRACE.object(thread, throwable))
}

fn fill_from_backtrace(thread: &Thread, elements: Handle, backtrace: Option<Handle>, _depth: i32) -> Result<()> {
    fill_elements(thread, elements, backtrace)
}

fn fill_from_frame(thread: &Thread, element: Handle, info: Handle) -> Result<()> {
    stack_trace::fill_element(thread, element, stack_walker::place_of(thread, info)?)
}

fn fill_elements(thread: &Thread, elements: Handle, backtrace: Option<Handle>) -> Result<()> {
    for (index, place) in (0..elements.length()).zip(stack_trace::decode(thread, backtrace)) {
        let _scope = thread.mutator().scope();
        stack_trace::fill_element(thread, thread.non_null(elements.element(thread.mutator(), index))?, place)?;
    }
    Ok(())
}
