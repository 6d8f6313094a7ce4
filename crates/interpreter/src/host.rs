//! What the interpreter leaves to the crate that knows the JDK.

use minijvm_heap::Handle;
use minijvm_loader::{Class, Method};

use crate::sync::Status;
use crate::{Args, LeafFn, NativeFn, Result, SubstituteFn, Thread, Value};

/// A faster way to do what a method does.
#[derive(Clone, Copy)]
pub enum Intrinsic {
    Leaf(LeafFn),
    Substitute(SubstituteFn),
    SquareRoot,
}

/// What a dynamic or signature-polymorphic call site calls: a static method, with the appendix as its last argument.
#[derive(Clone, Copy)]
pub struct Linked {
    pub method: Method,
    pub appendix: Option<Handle>,
}

/// The offsets of `MethodHandle.form`, of `LambdaForm.vmentry`, and of the [`Method::bits`] in a `MemberName`.
#[derive(Clone, Copy)]
pub struct MemberLayout {
    pub form: usize,
    pub vmentry: usize,
    pub target: usize,
}

pub trait Host: Sync {
    /// The VM's own code for a native method. `None` leaves it to JNI.
    fn bind_native(&self, method: Method) -> Option<NativeFn>;
    fn call_jni(&self, thread: &Thread, method: Method, arguments: Args) -> Result<Value>;
    fn intrinsic(&self, method: Method) -> Option<Intrinsic>;

    /// Calls `loader.loadClass`, and gives the mirror.
    fn load_with(&self, thread: &Thread, loader: Handle, name: &str) -> Result<Option<Handle>>;

    /// A bootstrap class that must start to initialize before `class` does.
    fn initialized_before(&self, class: Class) -> Option<&'static str>;

    /// An empty message means none.
    fn new_throwable(&self, thread: &Thread, class: &str, message: &str, cause: Option<Handle>) -> Result<Handle>;
    /// Needs no free memory and no stack.
    fn out_of_memory_error(&self, thread: &Thread) -> Handle;
    fn stack_overflow_error(&self, thread: &Thread) -> Result<Handle>;
    fn register_finalizer(&self, thread: &Thread, object: Handle) -> Result<()>;

    fn set_thread_status(&self, thread: &Thread, status: Status);
    /// Whether the thread has been interrupted.
    fn take_interrupt(&self, thread: &Thread, clear: bool) -> bool;

    /// Runs the bootstrap method of the `invokedynamic` entry at `index`.
    fn link_call_site(&self, thread: &Thread, caller: Class, index: u16) -> Result<Linked>;
    /// Links a call of `invoke`, `invokeExact` or a `VarHandle` accessor.
    fn link_polymorphic(&self, thread: &Thread, caller: Class, index: u16, declared: Method) -> Result<Linked>;
    /// Makes a method type, a method handle or a dynamic constant.
    fn link_constant(&self, thread: &Thread, caller: Class, index: u16) -> Result<Value>;
    fn member_layout(&self) -> MemberLayout;
}
