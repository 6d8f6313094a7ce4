//! Whether the VM may still do the work of the JDK's Java code, once agents have changed some of that.
//!
//! Intrinsics and directly linked call sites skip not only a method, but all that it would call.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_loader::Method;

/// The classes, with their nested ones, that are skipped on behalf of others.
const SKIPPED: &[&str] = &[
    "com/sun/crypto/provider/AESCrypt",
    "java/lang/AbstractStringBuilder",
    "java/lang/Character",
    "java/lang/CharacterDataLatin1",
    "java/lang/Double",
    "java/lang/FdLibm",
    "java/lang/Float",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Math",
    "java/lang/Number",
    "java/lang/Short",
    "java/lang/StrictMath",
    "java/lang/String",
    "java/lang/StringCoding",
    "java/lang/StringConcatHelper",
    "java/lang/StringLatin1",
    "java/lang/StringUTF16",
    "java/lang/invoke/InnerClassLambdaMetafactory",
    "java/lang/invoke/LambdaMetafactory",
    "java/lang/invoke/StringConcatFactory",
    "java/lang/reflect/Array",
    "java/lang/runtime/ObjectMethods",
    "java/lang/runtime/SwitchBootstraps",
    "java/nio/Buffer",
    "java/nio/ByteBuffer",
    "java/util/Arrays",
    "java/util/Locale",
    "java/util/Objects",
    "jdk/internal/misc/ScopedMemoryAccess",
    "jdk/internal/misc/Unsafe",
    "jdk/internal/util/ArraysSupport",
    "jdk/internal/util/DecimalDigits",
    "jdk/internal/util/Preconditions",
    "sun/security/provider/ByteArrayAccess",
    "sun/security/provider/MD5",
    "sun/security/provider/SHA",
    "sun/security/provider/SHA2",
    "sun/security/provider/SHA5",
];

/// A redefinition sets it before it stops the world, which tells every thread.
static IS_ANY_CHANGED: AtomicBool = AtomicBool::new(false);

/// Internal: an agent is about to change the bootstrap loader's class of this name.
pub fn note_change(name: &str) {
    if SKIPPED.contains(&name.split_once('$').map_or(name, |(outer, _)| outer)) {
        IS_ANY_CHANGED.store(true, Relaxed);
    }
}

pub(crate) fn are_allowed() -> bool {
    !IS_ANY_CHANGED.load(Relaxed)
}

/// Whether an intrinsic may run in place of `method`.
pub(crate) fn may_replace(method: Method) -> bool {
    method.is_native() || are_allowed() && !method.declaration().revision.edition().is_changed
}
