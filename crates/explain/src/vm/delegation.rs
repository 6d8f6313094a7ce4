//! The calls by which class loaders are asked for a class.

use minijvm_heap::Handle;
use minijvm_interpreter::Args;
use minijvm_loader::{Class, Method};

pub const CLASS_LOADER: &str = "java/lang/ClassLoader";
/// The object through which the JDK's own loaders ask the bootstrap loader.
pub const BOOTSTRAP_STAND_IN: &str = "jdk/internal/loader/ClassLoaders$BootClassLoader";

/// What reports call the JDK's own loaders where those have no names.
pub fn name_of_built_in(class: Class) -> Option<&'static str> {
    match class.name() {
        _ if !class.is_from_jdk() => None,
        "sun/misc/Launcher$ExtClassLoader" => Some("extension"),
        "sun/misc/Launcher$AppClassLoader" => Some("app"),
        _ => None,
    }
}

pub fn is_loaders(method: Method) -> bool {
    method.class().ancestry().any(|class| class.name() == CLASS_LOADER)
}

/// Which of the two public steps of delegation `method` is. The JDK's own loaders take them under other names.
pub fn delegation_step(method: Method) -> Option<&'static str> {
    let is_jdks = method.class().is_from_jdk();
    let step = match method.name() {
        "loadClass" if !method.is_static() => "loadClass",
        "findClass" if !method.is_static() => "findClass",
        "loadClassOrNull" | "findBootstrapClassOrNull" if is_jdks => "loadClass",
        "findClassOnClassPathOrNull" if is_jdks => "findClass",
        _ => return None,
    };
    let takes_name = method.descriptor().starts_with("(Ljava/lang/String;");
    (takes_name && is_loaders(method)).then_some(step)
}

/// The loader that a call of a [`delegation_step`] asks, which is `None` for the bootstrap loader, and the name.
pub fn request(method: Method, arguments: Args<'_>) -> Option<(Option<Handle<'_>>, Handle<'_>)> {
    let arguments = arguments.values();
    // The other `findClass` takes a module's name first.
    let follows_module =
        method.name() == "findClass" && method.descriptor().starts_with("(Ljava/lang/String;Ljava/lang/String;");
    let parameters = if method.is_static() { &arguments[..] } else { &arguments[1..] };
    let name = parameters[if follows_module { 1 } else { 0 }].object()?;
    let is_bootstrap = method.name() == "findBootstrapClassOrNull";
    Some((if is_bootstrap { None } else { arguments[0].object() }, name))
}
