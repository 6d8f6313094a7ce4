//! Hands each of the interpreter's questions to the module that answers it. Only `boot` imports this.

use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Host, Intrinsic, Linked, MemberLayout, NativeFn, Result, Thread, Value, sync};
use minijvm_loader::{Class, Method};

use crate::fields::methods;
use crate::foreign::downcall;
use crate::{intrinsics, invoke, natives, threads, throwables};

methods! {
    "java/lang/ClassLoader" { LOAD_CLASS = "loadClass" "(Ljava/lang/String;)Ljava/lang/Class;" }
}

pub(crate) struct JdkHost;

impl Host for JdkHost {
    fn bind_native(&self, method: Method) -> Option<NativeFn> {
        natives::find(method).or_else(|| invoke::find_native(method)).or_else(|| downcall::find_native(method))
    }

    fn call_jni(&self, thread: &Thread, method: Method, args: Args) -> Result<Value> {
        minijvm_jni::call_native(thread, method, args)
    }

    fn intrinsic(&self, method: Method) -> Option<Intrinsic> {
        invoke::find_intrinsic(method).or_else(|| intrinsics::find(method))
    }

    fn load_with(&self, thread: &Thread, loader: Handle, name: &str) -> Result<Option<Handle>> {
        let arguments = [loader.into(), thread.new_string(&name.replace('/', "."))?.into()];
        LOAD_CLASS.call(thread, &arguments).map(Value::object)
    }

    /// JDK 25's cycle between these two fails if it is entered at the first. Under HotSpot, any lambda that has been
    /// linked has entered it at the second, but call sites that are linked directly use neither.
    fn initialized_before(&self, class: Class) -> Option<&'static str> {
        (class.name() == "jdk/internal/constant/PrimitiveClassDescImpl" && class.is_trusted())
            .then_some("java/lang/constant/ConstantDescs")
    }

    fn new_throwable(&self, thread: &Thread, class: &str, message: &str, cause: Option<Handle>) -> Result<Handle> {
        throwables::new(thread, class, message, cause)
    }

    fn out_of_memory_error(&self, thread: &Thread) -> Handle {
        throwables::out_of_memory(thread)
    }

    fn stack_overflow_error(&self, thread: &Thread) -> Result<Handle> {
        throwables::stack_overflow(thread)
    }

    fn register_finalizer(&self, thread: &Thread, object: Handle) -> Result<()> {
        natives::finalizer::register(thread, object)
    }

    fn set_thread_status(&self, thread: &Thread, status: sync::Status) {
        threads::set_status(thread, status);
    }

    fn take_interrupt(&self, thread: &Thread, clear: bool) -> bool {
        threads::take_interrupt(thread, clear)
    }

    fn link_call_site(&self, thread: &Thread, caller: Class, index: u16) -> Result<Linked> {
        invoke::link_call_site(thread, caller, index)
    }

    fn link_polymorphic(&self, thread: &Thread, caller: Class, index: u16, declared: Method) -> Result<Linked> {
        invoke::link_polymorphic(thread, caller, index, declared)
    }

    fn link_constant(&self, thread: &Thread, caller: Class, index: u16) -> Result<Value> {
        invoke::link_constant(thread, caller, index)
    }

    fn member_layout(&self) -> MemberLayout {
        invoke::member_layout()
    }
}
