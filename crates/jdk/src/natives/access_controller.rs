//! `java.security.AccessController` and `SecurityManager`, which have natives before JDK 24.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::{Class, Method};

use crate::fields::{classes, fields};
use crate::reflection::{mirror_array, protection_domain};
use crate::stack_trace;
use crate::typed_natives::{Natives, natives, nothing};

pub(super) const NATIVES: Natives = natives! {
    static "getStackAccessControlContext" "()Ljava/security/AccessControlContext;" => stack_context,
    static "getInheritedAccessControlContext" "()Ljava/security/AccessControlContext;" => inherited_context,
    static "getProtectionDomain" "(Ljava/lang/Class;)Ljava/security/ProtectionDomain;" => protection_domain,
    static "ensureMaterializedForStackWalk" "(Ljava/lang/Object;)V" => nothing,
    instance "getClassContext" "()[Ljava/lang/Class;" => class_context,
};

classes! {
    CONTEXT = "java/security/AccessControlContext",
    PROTECTION_DOMAIN = "java/security/ProtectionDomain",
}

fields! {
    "java/lang/Thread" { INHERITED: Object = "inheritedAccessControlContext" }
    "java/security/AccessControlContext" {
        DOMAINS: Object = "context",
        PRIVILEGED_CONTEXT: Object = "privilegedContext",
        IS_PRIVILEGED: u8 = "isPrivileged",
        IS_AUTHORIZED: u8 = "isAuthorized",
    }
}

fn inherited_context(thread: &Thread) -> Option<Handle<'_>> {
    INHERITED.object(thread, thread.object()?)
}

fn class_context<'t>(thread: &'t Thread, _this: Handle<'t>) -> Result<Handle<'t>> {
    let callers = stack_trace::callers(thread).filter(|method| !method.is_native());
    mirror_array(thread, callers.map(|method| method.class()))
}

/// Whether `method` runs a privileged action: the Java method that is also told its caller, or else the older native.
pub(super) fn is_privileged_call(method: Method) -> bool {
    method.class().name() == "java/security/AccessController"
        && method.name() == if method.is_native() { "doPrivileged" } else { "executePrivileged" }
}

/// The protection domains on the stack, down to the caller of the innermost `doPrivileged`.
fn stack_context(thread: &Thread) -> Result<Option<Handle<'_>>> {
    let mut domains: Vec<Option<Handle>> = Vec::new();
    let mut privileged = None;
    for (depth, frame) in thread.frames().enumerate() {
        let mut class = frame.method().class();
        if is_privileged_call(frame.method()) {
            // Its parameters are the action and any context, which it keeps live for us.
            privileged = Some(frame.object_parameter(thread.mutator(), 1));
            let caller = if frame.method().is_native() {
                let mut outer = thread.frames().skip(depth + 1).map(|frame| frame.method());
                outer.find(|&method| !stack_trace::is_call_plumbing(method)).map(|method| method.class())
            } else {
                frame.object_parameter(thread.mutator(), 2).map(Class::from_mirror)
            };
            class = caller.unwrap_or(class);
        }
        if let Some(domain) = protection_domain(thread, class)
            && !domains.iter().flatten().any(|known| known.same(domain))
        {
            domains.push(Some(domain));
        }
        if privileged.is_some() {
            break;
        }
    }
    if domains.is_empty() && matches!(privileged, Some(None)) {
        return Ok(None);
    }
    let context = CONTEXT.allocate(thread)?;
    if !domains.is_empty() {
        DOMAINS.set_object(context, thread.new_object_array(PROTECTION_DOMAIN.get(thread)?, &domains)?);
    }
    PRIVILEGED_CONTEXT.set_object(context, privileged.flatten());
    IS_PRIVILEGED.set(context, u8::from(privileged.is_some()));
    IS_AUTHORIZED.set(context, u8::from(true));
    Ok(Some(context))
}
