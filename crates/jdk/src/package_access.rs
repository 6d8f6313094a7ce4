//! The one check that the VM makes for a security manager: whether code may name a class in a package.

use std::cell::RefCell;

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
    /// The questions that this thread's security manager is answering. Its own code may raise one of them again.
    static OPEN_QUESTIONS: RefCell<Vec<(Class, Class)>> = const { RefCell::new(Vec::new()) };
}

/// Throws `SecurityException` if a security manager denies the protection domain of `user` the package of `named`.
pub(crate) fn check(thread: &Thread, user: Class, named: Class) -> Result<()> {
    let (named, is_jdk_code) = (named.element(), user.loader().is_boot() || user.is_known_well_formed());
    if is_jdk_code || named.is_primitive() || !jdk().capabilities.security_manager {
        return Ok(());
    }
    let (thread, question) = (&*thread.scope(), (user, named));
    let manager = SECURITY_MANAGER.object(thread, SYSTEM.get(thread)?.mirror(thread.mutator()));
    if manager.is_none() || OPEN_QUESTIONS.with_borrow(|open| open.contains(&question)) {
        return Ok(());
    }
    let Some(domain) = protection_domain(thread, user) else { return Ok(()) };
    let arguments =
        [user.loader().object(thread.mutator()).into(), named.mirror(thread.mutator()).into(), domain.into()];
    OPEN_QUESTIONS.with_borrow_mut(|open| open.push(question));
    let answer = CHECK.call(thread, &arguments);
    OPEN_QUESTIONS.with_borrow_mut(Vec::pop);
    answer.map(drop)
}
