//! From the class names that people type to the VM's, and the loaders that find them.

use minijvm_interpreter::{Thread, Thrown, Value};

/// The internal names that a typed class name can stand for: source code writes `Map.Entry` for `Map$Entry`.
pub fn spellings(typed: &str) -> impl Iterator<Item = String> {
    let first = internal(typed.strip_suffix(".class").unwrap_or(typed));
    std::iter::successors(Some(first), |name| name.rsplit_once('/').map(|(outer, inner)| format!("{outer}${inner}")))
}

/// An internal name as `Class.getName` gives it.
pub(crate) fn dotted(name: &str) -> String {
    name.replace('/', ".")
}

/// A name with dots as class files spell it.
pub(crate) fn internal(name: &str) -> String {
    name.replace('.', "/")
}

/// A name with dots, less its package.
pub(crate) fn simple_name(class: &str) -> &str {
    class.rsplit_once('.').map_or(class, |(_, name)| name)
}

/// The package in a name with dots. It is empty for the unnamed package.
pub(crate) fn package(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

pub fn system_loader(thread: &Thread) -> Result<Value<'_>, Thrown> {
    thread.call_static("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", &[])
}
