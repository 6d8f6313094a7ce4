//! What the interpreter leaves to the crate that knows the JDK.

use std::sync::Arc;

use minijvm_heap::Handle;
use minijvm_loader::{Class, Definition, Loader, Method, Revision, Transformed};

use crate::sync::Status;
use crate::{Args, Kinds, LeafFn, NativeFn, Peer, Result, SubstituteFn, Thread, Value};

/// A faster way to do what a method does.
#[derive(Clone, Copy)]
pub enum Intrinsic {
    Leaf(LeafFn),
    Substitute(SubstituteFn),
    SquareRoot,
}

/// What a dynamic or signature-polymorphic call site calls: a static method, with the appendix as its last argument.
#[derive(Clone, Copy)]
pub struct Linked<'t> {
    pub method: Method,
    pub appendix: Option<Handle<'t>>,
}

/// The offsets of `MethodHandle.form`, of `LambdaForm.vmentry`, and of the [`Method::bits`] in a `MemberName`.
#[derive(Clone, Copy)]
pub struct MemberLayout {
    pub form: usize,
    pub vmentry: usize,
    pub target: usize,
}

/// # Safety
/// The interpreter trusts these answers as it trusts verified code. A native or an intrinsic is right for its method,
/// and gives a value of its result type. A linked method takes the call's arguments. The offsets are those fields'.
pub unsafe trait Host: Sync {
    /// The VM's own code for a native method. `None` leaves it to JNI.
    fn bind_native(&self, method: Method) -> Option<NativeFn>;
    /// # Safety
    /// `args` and `kinds` are those of `method`.
    unsafe fn call_jni<'t>(
        &self,
        thread: &'t Thread,
        method: Method,
        args: Args<'t>,
        kinds: Kinds,
    ) -> Result<Value<'t>>;
    fn intrinsic(&self, method: Method) -> Option<Intrinsic>;

    /// Calls `loader.loadClass`, and gives the mirror.
    fn load_with<'t>(&self, thread: &'t Thread, loader: Handle, name: &str) -> Result<Option<Handle<'t>>>;
    /// Lets agents change a class that `loader` is about to define.
    fn transform(&self, thread: &Thread, loader: Loader, definition: &Definition) -> Option<Transformed>;
    /// A class has been defined from a file. Never a safepoint.
    fn defined(&self, _class: Class) {}
    /// Lets a security manager forbid `user` the package of a class that it names.
    fn check_package_access(&self, thread: &Thread, user: Class, named: Class) -> Result<()>;

    /// A bootstrap class that must start to initialize before `class` does.
    fn initialized_before(&self, class: Class) -> Option<&'static str>;

    /// An empty message means none.
    fn new_throwable<'t>(
        &self,
        thread: &'t Thread,
        class: &str,
        message: &str,
        cause: Option<Handle>,
    ) -> Result<Handle<'t>>;
    /// Needs no free memory and no stack.
    fn out_of_memory_error<'t>(&self, thread: &'t Thread) -> Handle<'t>;
    fn stack_overflow_error<'t>(&self, thread: &'t Thread) -> Result<Handle<'t>>;
    fn register_finalizer(&self, thread: &Thread, object: Handle) -> Result<()>;

    /// Sets the status in a `java.lang.Thread`, which may be another thread's. Never a safepoint.
    fn set_thread_status(&self, thread: &Thread, object: Handle, status: Status);
    /// Whether the thread has been interrupted.
    fn take_interrupt(&self, thread: &Thread, clear: bool) -> bool;

    /// Locks `object` for the virtual thread that `thread` carries, or suspends its frames and returns false.
    fn lock_or_suspend(&self, thread: &Thread, object: Handle) -> bool;
    /// Takes the place of `set_thread_status` when a suspended virtual thread is notified.
    fn notify_suspended(&self, virtual_thread: Handle);
    /// Has a suspended virtual thread run again, to try for a monitor. Never a safepoint.
    fn wake_suspended(&self, waiter: Arc<Peer>);

    /// Runs the bootstrap method of the `invokedynamic` entry at `index`.
    fn link_call_site<'t>(&self, thread: &'t Thread, caller: Revision, index: u16) -> Result<Linked<'t>>;
    /// Links a call of `invoke`, `invokeExact` or a `VarHandle` accessor.
    fn link_polymorphic<'t>(
        &self,
        thread: &'t Thread,
        caller: Revision,
        index: u16,
        declared: Method,
    ) -> Result<Linked<'t>>;
    /// Makes a method type, a method handle or a dynamic constant.
    fn link_constant<'t>(&self, thread: &'t Thread, caller: Revision, index: u16) -> Result<Value<'t>>;
    fn member_layout(&self, thread: &Thread) -> Result<MemberLayout>;
}
