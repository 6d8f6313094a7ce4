//! Where the crate that serves agents and tools plugs in. What it may use in return is in `extension`.

use std::sync::OnceLock;

use minijvm_interpreter::{NativeFn, Result, Thread};
use minijvm_loader::{Definition, Loader, Method, Transformed};

use crate::options::HeapDumpOptions;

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
