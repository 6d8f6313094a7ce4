//! The one check that the VM makes for a security manager: whether code may name a class in a package.

use std::cell::Cell;

use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

use crate::fields::{classes, fields, methods};
use crate::jdk;
use crate::reflection::protection_domain;

classes! { SYSTEM = "java/lang/System" }
fields! { "java/lang/System" { SECURITY_MANAGER: Object = "security" } }
methods! {
    "java/lang/ClassLoader" { CHECK = "checkPackageAccess" "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V" }
}

thread_local! {
    /// The question that the security manager is answering on this thread. Its own code may raise that one again.
    static OPEN_QUESTION: Cell<Option<(Class, Class)>> = const { Cell::new(None) };
}

pub(crate) fn has_security_manager(thread: &Thread) -> Result<bool> {
    let statics = SYSTEM.get(thread)?.mirror(thread.mutator());
    Ok(SECURITY_MANAGER.object(thread, statics).is_some())
}

/// Throws `SecurityException` if a security manager denies the protection domain of `user` the package of `named`.
pub(crate) fn check(thread: &Thread, user: Class, named: Class) -> Result<()> {
    let named = named.element();
    let is_jdk_code = user.loader().is_boot() || user.is_known_well_formed();
    if is_jdk_code || named.is_primitive() || !jdk().capabilities.security_manager {
        return Ok(());
    }
    let thread = &*thread.scope();
    let Some(domain) = protection_domain(thread, user) else { return Ok(()) };
    let (loader, mutator) = (user.loader(), thread.mutator());
    if has_security_manager(thread)? {
        let question = Some((user, named));
        if OPEN_QUESTION.get() == question || loader.has_granted(mutator, domain, named) {
            return Ok(());
        }
        let outer = OPEN_QUESTION.replace(question);
        let answer = CHECK.call(thread, &[loader.object(mutator).into(), named.mirror(mutator).into(), domain.into()]);
        OPEN_QUESTION.set(outer);
        answer?;
    }
    loader.grant(mutator, domain, named);
    Ok(())
}
