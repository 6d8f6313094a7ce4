//! Internal: what the crate that serves agents and tools may use of this one. No module here imports it.

use std::time::Duration;

use minijvm_classpath::ClassPath;
use minijvm_interpreter::Thread;
use minijvm_loader::Class;

pub use crate::exit::halt;
pub use crate::extension_point::{Extension, install};
pub use crate::flags::{Flag, Setting};
pub use crate::options::HeapDumpOptions;
pub use crate::out_of_memory::with_process_id;
pub use crate::reflection::{array_of, protection_domain, string_array};
pub use crate::stand_ins::note_change;
pub use crate::threads::{module_label, print_thread_dump, start_service, thread_dump};
use crate::{Options, jdk, library, properties, throwables};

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
