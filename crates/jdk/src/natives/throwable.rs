//! `java.lang.Throwable`, `NullPointerException` and `StackTraceElement`.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use super::stack_walker;
use crate::null_message::null_pointer_message;
use crate::stack_trace::Place;
use crate::typed_natives::{Natives, Trusted, natives};
use crate::{jdk, stack_trace};

pub(super) const NATIVES: Natives = natives! {
    instance "fillInStackTrace" "(I)Ljava/lang/Throwable;" => fill_in_stack_trace,
    instance "getExtendedNPEMessage" "()Ljava/lang/String;" => extended_message,
    static "initStackTraceElements" "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V" => fill_from_throwable,
    static "initStackTraceElements" "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V" => fill_from_backtrace,
    static "initStackTraceElement" "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V" => fill_from_frame,
};

fn fill_in_stack_trace<'t>(thread: &'t Thread, this: Handle<'t>, _unused: i32) -> Result<Handle<'t>> {
    stack_trace::record(thread, this).map(|()| this)
}

fn extended_message(thread: &Thread, this: Handle) -> Option<String> {
    let origin = stack_trace::origin(thread, this).filter(|_| !jdk().options.no_null_messages)?;
    null_pointer_message(origin.declaration, origin.bci?)
}

fn fill_from_throwable(thread: &Thread, elements: Handle, throwable: Handle) -> Result<()> {
    fill_elements(thread, elements, stack_trace::recorded(thread, throwable))
}

fn fill_from_backtrace(
    thread: &Thread,
    elements: Handle,
    backtrace: Trusted<Option<Handle>>,
    _depth: i32,
) -> Result<()> {
    // SAFETY: `Throwable` passes what is in its field.
    fill_elements(thread, elements, unsafe { stack_trace::decode(thread, backtrace.get()) })
}

fn fill_from_frame(thread: &Thread, element: Handle, info: Handle) -> Result<()> {
    stack_trace::fill_element(thread, element, stack_walker::place_of(thread, info)?)
}

fn fill_elements(thread: &Thread, elements: Handle, places: Vec<Place>) -> Result<()> {
    for (index, place) in (0..elements.length()).zip(places) {
        let thread = &*thread.scope();
        stack_trace::fill_element(thread, thread.non_null(elements.element(thread.mutator(), index))?, place)?;
    }
    Ok(())
}
