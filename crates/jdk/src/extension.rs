//! Internal: how a crate beside this one adds to the VM, and what it may use of this one.

use std::sync::OnceLock;

use minijvm_interpreter::{NativeFn, Result, Thread};
use minijvm_loader::Method;

/// What the VM asks of the crate that serves agents and tools.
pub trait Extension: Sync {
    /// Its code for a native method of one of the JDK's classes.
    fn find_native(&self, method: Method) -> Option<NativeFn>;

    /// The class library has started, and the program has not.
    fn started(&self, thread: &Thread) -> Result<()>;
}

static INSTALLED: OnceLock<&'static dyn Extension> = OnceLock::new();

/// Call it before boot. Only the first call counts.
pub fn install(extension: &'static dyn Extension) {
    INSTALLED.get_or_init(|| extension);
}

pub(crate) fn installed() -> Option<&'static dyn Extension> {
    INSTALLED.get().copied()
}
