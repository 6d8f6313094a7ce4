//! Internal: how a crate beside this one adds to the VM, and what it may use of this one.

use std::sync::OnceLock;
use std::time::Duration;

use minijvm_classpath::ClassPath;
use minijvm_interpreter::{NativeFn, Result, Thread};
use minijvm_loader::{Class, Definition, Loader, Method, Transformed};

pub use crate::exit::halt;
pub use crate::flags::{Flag, Setting};
pub use crate::options::HeapDumpOptions;
pub use crate::out_of_memory::with_process_id;
pub use crate::reflection::{array_of, protection_domain, string_array};
pub use crate::stand_ins::note_change;
pub use crate::threads::{module_label, print_thread_dump, start_service, thread_dump};
use crate::{Options, jdk, library, properties, throwables};

/// What the VM asks of the crate that serves agents and tools.
pub trait Extension: Sync {
    /// Its code for a native method of one of the JDK's classes.
    fn find_native(&self, method: Method) -> Option<NativeFn>;

    /// If an agent has put a prefix on the name of a native method: the Java method that now has its old name.
    fn wrapper_of(&self, native: Method) -> Option<Method>;

    /// What agents make of a class that `loader` is about to define.
    fn transform(&self, thread: &Thread, loader: Loader, definition: &Definition) -> Option<Transformed>;

    /// The class library has started, and the program has not.
    fn started(&self, thread: &Thread) -> Result<()>;

    /// Whether this SIGQUIT is a tool's request to attach, which it has taken up. If not, it asks for a thread dump.
    fn takes_quit_signal(&self, thread: &Thread) -> bool;

    /// Writes the heap dump that running out of memory causes, and tells of it through `say`.
    fn dump_heap(&self, thread: &Thread, options: &HeapDumpOptions, say: &mut dyn FnMut(&str));

    /// The process is about to end, without C's exit handlers.
    fn aborting(&self);
}

static INSTALLED: OnceLock<&'static dyn Extension> = OnceLock::new();

/// Call it before boot. Only the first call counts.
pub fn install(extension: &'static dyn Extension) {
    INSTALLED.get_or_init(|| extension);
}

pub(crate) fn installed() -> Option<&'static dyn Extension> {
    INSTALLED.get().copied()
}

pub(crate) fn wrapper_of(native: Method) -> Option<Method> {
    installed()?.wrapper_of(native)
}

/// The options that the VM booted with.
pub fn options() -> &'static Options {
    &jdk().options
}

/// As in `17.0.15`.
pub fn full_version() -> &'static str {
    &jdk().full_version
}

/// What this JDK's tools expect before the result of loading an agent.
pub fn agent_result_label() -> &'static str {
    if jdk().capabilities.labels_agent_result { "return code: " } else { "" }
}

/// The folders and jars that the bootstrap loader searches last.
pub fn appended_boot_path() -> &'static ClassPath {
    &library::boot_classes().appended
}

/// Today's name of one of the JDK's classes, which an old JDK may spell differently.
pub fn current_name(class: &Class) -> &str {
    jdk().capabilities.current_name(class.name())
}

/// The value that a system property had when the VM started, if the VM gave it one.
pub fn initial_property(name: &str) -> Option<String> {
    properties::initial().into_iter().rfind(|(key, _)| key == name).map(|(_, value)| value)
}

/// The time since the VM began to boot.
pub fn uptime() -> Duration {
    jdk().started.elapsed()
}

/// Takes the pending exception, and gives its class and message without running Java.
pub fn take_exception_text(thread: &Thread) -> String {
    let Some(exception) = thread.take_exception() else { return String::new() };
    match throwables::summary(thread, exception) {
        (class, Some(message)) => format!("{class}: {message}"),
        (class, None) => class,
    }
}
