//! The Java Native Interface: calls from Java into C, and the functions through which C calls back.
//!
//! - [`call_native`] finds a native method's symbol and calls it (`symbol`, `downcall`).
//! - C reaches the VM through a thread's `Env`, which points at the function table (`table`, `functions`).
//! - Threads that C started join through the invocation interface (`invocation`).
//!
//! Whatever depends on the class library is behind [`ClassLibrary`]. This crate is internal to minijvm.

mod arguments;
mod downcall;
mod env;
mod functions;
mod invocation;
mod modified_utf8;
mod reference;
mod symbol;
mod table;
mod types;

use std::sync::OnceLock;

use minijvm_heap::Handle;
use minijvm_interpreter::{Attached, Result, Thread};
use minijvm_loader::{Class, Field, Method};

pub use downcall::call_native;
pub use env::{run_from_c, throw_from_c};
pub use invocation::{announce_destroyed, announce_halt, is_supported_version};

/// What JNI needs from the class library.
pub trait ClassLibrary: Sync {
    /// The newest JNI version that the library knows.
    fn jni_version(&self) -> i32;
    /// The address of `symbol` in the libraries that `method`'s class loader has loaded.
    fn find_symbol(&self, thread: &Thread, method: Method, symbol: &str) -> Result<Option<usize>>;
    /// If an agent has put a prefix on the name of a native method: the Java method that now has its old name.
    fn wrapper_of(&self, native: Method) -> Option<Method>;
    /// The class loader that `FindClass` asks.
    fn current_loader<'t>(&self, thread: &'t Thread) -> Result<Option<Handle<'t>>>;
    fn define_class(&self, thread: &Thread, name: Option<&str>, loader: Option<Handle>, bytes: &[u8]) -> Result<Class>;

    /// False for a string from `AllocObject`, which has no characters yet.
    fn is_constructed_string(&self, thread: &Thread, string: Handle) -> bool;

    fn reflect_method<'t>(&self, thread: &'t Thread, method: Method) -> Result<Handle<'t>>;
    fn reflect_field<'t>(&self, thread: &'t Thread, field: Field) -> Result<Handle<'t>>;
    fn unreflect_method(&self, thread: &Thread, executable: Handle) -> Result<Method>;
    fn unreflect_field(&self, thread: &Thread, field: Handle) -> Result<Field>;

    /// # Safety
    /// That memory stays usable for as long as Java has the buffer.
    unsafe fn new_direct_buffer<'t>(&self, thread: &'t Thread, address: usize, capacity: i64) -> Result<Handle<'t>>;
    /// The address and capacity of `buffer`, if it is a direct buffer.
    fn direct_buffer(&self, thread: &Thread, buffer: Handle) -> Result<Option<(usize, i64)>>;

    /// Makes the calling OS thread a running Java thread. `group` yields its thread group once it can hold handles.
    fn attach_thread(
        &self,
        name: Option<&str>,
        group: &dyn Fn(&Thread) -> Option<Handle<'_>>,
        daemon: bool,
    ) -> Option<Attached>;
    fn detach_thread(&self, thread: Attached);
    fn is_virtual_thread(&self, object: Handle) -> bool;
    /// The lines of the thread's stack trace.
    fn stack_trace(&self, thread: &Thread) -> Vec<String>;
    /// In bytes.
    fn default_stack_size(&self) -> usize;
}

static LIBRARY: OnceLock<&'static dyn ClassLibrary> = OnceLock::new();

/// Connects JNI to the class library, before the first native call. A process has one VM, so the first call wins.
pub fn install(library: &'static dyn ClassLibrary) {
    LIBRARY.get_or_init(|| library);
}

fn library() -> &'static dyn ClassLibrary {
    *LIBRARY.get().expect("JNI is installed before any native method runs")
}
