//! `AccessController.doPrivileged`, where it is native. Its frame is the mark at which a search of the stack ends.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};

use crate::fields::{JdkMethod, classes, fields, methods};
use crate::package_access::has_security_manager;
use crate::reflection::protection_domain;
use crate::typed_natives::{Natives, natives};
use crate::{stack_trace, throwables};

pub(super) const NATIVES: Natives = natives! {
    static "doPrivileged" "(Ljava/security/PrivilegedAction;)Ljava/lang/Object;" => perform::<false>,
    static "doPrivileged" "(Ljava/security/PrivilegedExceptionAction;)Ljava/lang/Object;" => perform::<true>,
    static "doPrivileged" "(Ljava/security/PrivilegedAction;Ljava/security/AccessControlContext;)Ljava/lang/Object;"
        => perform_in_context::<false>,
    static "doPrivileged"
        "(Ljava/security/PrivilegedExceptionAction;Ljava/security/AccessControlContext;)Ljava/lang/Object;"
        => perform_in_context::<true>,
};

classes! { PROTECTION_DOMAIN = "java/security/ProtectionDomain" }

fields! { "java/security/AccessControlContext" { IS_AUTHORIZED: u8 = "isAuthorized" } }

methods! {
    "java/security/PrivilegedAction" { RUN = "run" "()Ljava/lang/Object;" }
    "java/security/PrivilegedExceptionAction" { RUN_THROWING = "run" "()Ljava/lang/Object;" }
    "java/security/PrivilegedActionException" { NEW_WRAPPER = "<init>" "(Ljava/lang/Exception;)V" }
    "java/security/AccessControlContext" { NEW_CONTEXT = "<init>" "([Ljava/security/ProtectionDomain;)V" }
    "java/security/ProtectionDomain" {
        NEW_DOMAIN = "<init>" "(Ljava/security/CodeSource;Ljava/security/PermissionCollection;)V",
        MAY_MAKE_CONTEXTS = "impliesCreateAccessControlContext" "()Z",
    }
}

fn perform<'t, const MAY_THROW: bool>(thread: &'t Thread, action: Handle<'t>) -> Result<Option<Handle<'t>>> {
    let method: &JdkMethod = if MAY_THROW { &RUN_THROWING } else { &RUN };
    method.call(thread, &[action.into()]).map(Value::object).map_err(|thrown| {
        let is_checked = throwables::is_pending(thread, "java/lang/Exception")
            && !throwables::is_pending(thread, "java/lang/RuntimeException");
        if is_checked { throwables::wrap_pending(thread, &NEW_WRAPPER) } else { thrown }
    })
}

/// A caller that has no right to its context runs the action with no permissions at all.
fn perform_in_context<'t, const MAY_THROW: bool>(
    thread: &'t Thread,
    action: Handle<'t>,
    context: Option<Handle<'t>>,
) -> Result<Option<Handle<'t>>> {
    if context.map_or(Ok(true), |context| may_use(thread, context))? {
        return perform::<MAY_THROW>(thread, action);
    }
    let powerless = NEW_DOMAIN.construct(thread, &[Value::Ref(None); 2])?;
    let domains = thread.new_object_array(PROTECTION_DOMAIN.get(thread)?, &[Some(powerless)])?;
    let context = NEW_CONTEXT.construct(thread, &[domains.into()])?;
    IS_AUTHORIZED.set(context, u8::from(true));
    let this_method = thread.frames().next().expect("a native has a frame").method();
    thread.call(this_method, &[action.into(), context.into()]).map(Value::object)
}

fn may_use(thread: &Thread, context: Handle) -> Result<bool> {
    if !has_security_manager(thread)? || IS_AUTHORIZED.get(context) != 0 {
        return Ok(true);
    }
    let domain = stack_trace::callers(thread).nth(1).and_then(|caller| protection_domain(thread, caller.class()));
    domain.map_or(Ok(true), |domain| Ok(MAY_MAKE_CONTEXTS.call(thread, &[domain.into()])?.boolean()))
}
