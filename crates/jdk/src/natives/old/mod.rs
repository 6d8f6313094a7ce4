//! The natives that only JDK 8 or 11 has, or that mean more there than they do today.

mod access_controller;
mod anonymous_class;
mod class_loader;
mod java_lang;
mod security_manager;
mod unsafe_access;

use crate::typed_natives::Natives;

/// `class` has today's name.
pub(super) fn table_of(class: &str) -> Option<Natives> {
    Some(match class {
        "java/lang/Class" => java_lang::CLASS,
        "java/lang/ClassLoader" | "java/lang/Package" | "sun/misc/URLClassPath" => class_loader::NATIVES,
        "java/lang/Compiler" => java_lang::COMPILER,
        "java/lang/Module" => java_lang::MODULE,
        "java/lang/Runtime" => java_lang::RUNTIME,
        "java/lang/SecurityManager" | "jdk/internal/reflect/Reflection" => security_manager::NATIVES,
        "java/lang/Thread" => java_lang::THREAD,
        "java/lang/Throwable" => java_lang::THROWABLE,
        "java/lang/invoke/MethodHandleNatives" => java_lang::METHOD_HANDLES,
        "java/security/AccessController" => access_controller::NATIVES,
        "jdk/internal/misc/Signal" | "jdk/internal/misc/VM" => java_lang::MISCELLANEOUS,
        "jdk/internal/misc/Unsafe" | "java/nio/Bits" => unsafe_access::NATIVES,
        "sun/misc/Version" => java_lang::VERSION,
        _ => return None,
    })
}
