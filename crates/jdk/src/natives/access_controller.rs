//! `java.security.AccessController` and `SecurityManager`, which have natives before JDK 24.

use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Value};
use minijvm_loader::Class;

use super::{Natives, nothing};
use crate::fields::{classes, fields};
use crate::reflection::{class_argument, mirror_array, protection_domain};
use crate::stack_trace;

pub(super) const NATIVES: Natives = &[
    ("getStackAccessControlContext", "()Ljava/security/AccessControlContext;", stack_context),
    ("getInheritedAccessControlContext", "()Ljava/security/AccessControlContext;", |t, _| {
        Ok(t.object().and_then(|thread| INHERITED.object(t, thread)).into())
    }),
    ("getProtectionDomain", "(Ljava/lang/Class;)Ljava/security/ProtectionDomain;", |t, a| {
        Ok(protection_domain(t, class_argument(t, a.object(0))?).into())
    }),
    ("ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", nothing),
    ("getClassContext", "()[Ljava/lang/Class;", |t, _| {
        let callers = stack_trace::callers(t).filter(|method| !method.is_native());
        Ok(mirror_array(t, callers.map(|method| method.class()))?.into())
    }),
];

classes! {
    CONTEXT = "java/security/AccessControlContext",
    PROTECTION_DOMAIN = "java/security/ProtectionDomain",
}

fields! {
    "java/lang/Thread" { INHERITED = "inheritedAccessControlContext" }
    "java/security/AccessControlContext" {
        DOMAINS = "context",
        PRIVILEGED_CONTEXT = "privilegedContext",
        IS_PRIVILEGED = "isPrivileged",
        IS_AUTHORIZED = "isAuthorized",
    }
}

/// The protection domains on the stack, down to the caller of the innermost `doPrivileged`.
fn stack_context(thread: &Thread, _: Args) -> Result<Value> {
    let mut domains: Vec<Option<Handle>> = Vec::new();
    let mut privileged = None;
    for frame in thread.frames() {
        let mut class = frame.method().class();
        if class.name() == "java/security/AccessController" && frame.method().name() == "executePrivileged" {
            // Its parameters are the action, the context and the caller, and it keeps the last two live for us.
            privileged = Some(frame.object_parameter(thread, 1));
            class = frame.object_parameter(thread, 2).map_or(class, Class::from_mirror);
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
        return Ok(Value::Ref(None));
    }
    let context = CONTEXT.allocate(thread)?;
    if !domains.is_empty() {
        DOMAINS.set_object(context, thread.new_object_array(PROTECTION_DOMAIN.get(thread)?, &domains)?);
    }
    PRIVILEGED_CONTEXT.set_object(context, privileged.flatten());
    IS_PRIVILEGED.set(context, u8::from(privileged.is_some()));
    IS_AUTHORIZED.set(context, u8::from(true));
    Ok(context.into())
}
