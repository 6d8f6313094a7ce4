//! `java.lang.invoke`: call sites, signature-polymorphic calls and the constants that go with them.
//!
//! There are two ways to link. The `general` one hands the work to the JDK's Java code, which builds method
//! handles and lambda forms and asks the VM about members (`member_name`). That costs a short program more than
//! everything else it does, so the sites that `javac` emits are linked without it where possible (`direct`).

mod direct;
mod general;
pub(crate) mod member_name;
mod reference_kind;

pub(crate) use direct::{DOWNCALL, find_intrinsic, find_native};
pub(crate) use general::link_constant;
use minijvm_heap::Handle;
use minijvm_interpreter::{Linked, MemberLayout, Result, Thread};
use minijvm_loader::{Method, Revision};

use crate::fields::{classes, fields};

classes! { HANDLE = "java/lang/invoke/MethodHandle", LAMBDA_FORM = "java/lang/invoke/LambdaForm" }

fields! {
    "java/lang/invoke/MethodHandle" { FORM: Object = "form" }
    "java/lang/invoke/LambdaForm" { ENTRY: Object = "vmentry" }
}

/// Links an `invokedynamic` instruction (JVMS 5.4.3.6).
pub(crate) fn link_call_site(thread: &Thread, caller: Revision, index: u16) -> Result<Linked<'_>> {
    let as_error = |_| general::as_error(thread);
    match direct::link_call_site(thread, caller, index).map_err(as_error)? {
        Some(linked) => Ok(linked),
        None => general::link_call_site(thread, caller, index).map_err(as_error),
    }
}

/// Links a call of `MethodHandle.invoke`, `invokeExact` or an access mode of `VarHandle` (JVMS 2.9.3).
pub(crate) fn link_polymorphic(thread: &Thread, caller: Revision, index: u16, declared: Method) -> Result<Linked<'_>> {
    if declared.name() == "linkToNative" {
        return direct::link_to_native(thread, caller, index);
    }
    match direct::link_polymorphic(thread, caller, index)? {
        Some(linked) => Ok(linked),
        None => general::link_polymorphic(thread, caller, index, declared),
    }
}

/// How the interpreter gets from a method handle to the method that runs it.
pub(crate) fn member_layout(thread: &Thread) -> Result<MemberLayout> {
    // A var handle's call may reach `linkToStatic` before any method handle exists.
    HANDLE.get(thread)?;
    LAMBDA_FORM.get(thread)?;
    Ok(MemberLayout {
        form: FORM.token().offset(),
        vmentry: ENTRY.token().offset(),
        target: member_name::TARGET.token().offset(),
    })
}

/// The method that `invokeBasic` runs for `handle`.
pub(crate) fn entry_of(thread: &Thread, handle: Handle) -> Result<Method> {
    let form = thread.non_null(FORM.object(thread, handle))?;
    member_name::method(thread, thread.non_null(ENTRY.object(thread, form))?)
}
