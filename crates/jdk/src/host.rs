//! Hands each of the interpreter's questions to the module that answers it. Only `boot` imports this.

use std::sync::Arc;

use minijvm_heap::Handle;
use minijvm_interpreter::{
    Args, Host, Intrinsic, Kinds, Linked, MemberLayout, NativeFn, Peer, Result, Thread, Value, sync,
};
use minijvm_loader::{Class, Definition, Loader, Method, Revision, Transformed};

use crate::fields::methods;
use crate::foreign::downcall;
use crate::threads::preemption;
use crate::{ahead, extension_point, intrinsics, invoke, natives, package_access, stand_ins, threads, throwables};

methods! {
    "java/lang/ClassLoader" { LOAD_CLASS = "loadClass" "(Ljava/lang/String;)Ljava/lang/Class;" }
}

pub(crate) struct JdkHost;

// SAFETY: `natives!` compares each native with its descriptor. Intrinsics are found by class, name and descriptor,
// calls are linked by the JDK or by `invoke` for their own type, and the offsets come from typed fields.
unsafe impl Host for JdkHost {
    fn bind_native(&self, method: Method) -> Option<NativeFn> {
        let method = extension_point::wrapper_of(method).unwrap_or(method);
        natives::find(method).or_else(|| invoke::find_native(method)).or_else(|| downcall::find_native(method))
    }

    unsafe fn call_jni<'t>(
        &self,
        thread: &'t Thread,
        method: Method,
        args: Args<'t>,
        kinds: Kinds,
    ) -> Result<Value<'t>> {
        // SAFETY: the caller's promise.
        unsafe { minijvm_jni::call_native(thread, method, args, kinds) }
    }

    fn intrinsic(&self, method: Method) -> Option<Intrinsic> {
        let found = invoke::find_intrinsic(method).or_else(|| intrinsics::find(method));
        found.filter(|_| stand_ins::may_replace(method))
    }

    fn load_with<'t>(&self, thread: &'t Thread, loader: Handle, name: &str) -> Result<Option<Handle<'t>>> {
        let arguments = [loader.into(), thread.new_string(&name.replace('/', "."))?.into()];
        LOAD_CLASS.call(thread, &arguments).map(Value::object)
    }

    fn transform(&self, thread: &Thread, loader: Loader, definition: &Definition) -> Option<Transformed> {
        extension_point::installed()?.transform(thread, loader, definition)
    }

    fn defined(&self, class: Class) {
        ahead::note_definition(class);
    }

    fn check_package_access(&self, thread: &Thread, user: Class, named: Class) -> Result<()> {
        package_access::check(thread, user, named)
    }

    /// JDK 25's cycle between these two fails if it is entered at the first. Under HotSpot, any lambda that has been
    /// linked has entered it at the second, but call sites that are linked directly use neither.
    fn initialized_before(&self, class: Class) -> Option<&'static str> {
        (class.name() == "jdk/internal/constant/PrimitiveClassDescImpl" && class.is_from_jdk())
            .then_some("java/lang/constant/ConstantDescs")
    }

    fn new_throwable<'t>(
        &self,
        thread: &'t Thread,
        class: &str,
        message: &str,
        cause: Option<Handle>,
    ) -> Result<Handle<'t>> {
        throwables::new(thread, class, message, cause)
    }

    fn out_of_memory_error<'t>(&self, thread: &'t Thread) -> Handle<'t> {
        throwables::out_of_memory(thread)
    }

    fn stack_overflow_error<'t>(&self, thread: &'t Thread) -> Result<Handle<'t>> {
        throwables::stack_overflow(thread)
    }

    fn register_finalizer(&self, thread: &Thread, object: Handle) -> Result<()> {
        natives::finalizer::register(thread, object)
    }

    fn set_thread_status(&self, _: &Thread, object: Handle, status: sync::Status) {
        threads::time_status(object, status);
        threads::set_status(object, status);
    }

    fn take_interrupt(&self, thread: &Thread, clear: bool) -> bool {
        threads::take_interrupt(thread, clear)
    }

    fn lock_or_suspend(&self, thread: &Thread, object: Handle) -> bool {
        // SAFETY: this is that method.
        unsafe { preemption::lock_or_suspend(thread, object) }
    }

    fn notify_suspended(&self, virtual_thread: Handle) {
        preemption::notify(virtual_thread);
    }

    fn wake_suspended(&self, waiter: Arc<Peer>) {
        preemption::wake(waiter);
    }

    fn link_call_site<'t>(&self, thread: &'t Thread, caller: Revision, index: u16) -> Result<Linked<'t>> {
        invoke::link_call_site(thread, caller, index)
    }

    fn link_polymorphic<'t>(
        &self,
        thread: &'t Thread,
        caller: Revision,
        index: u16,
        declared: Method,
    ) -> Result<Linked<'t>> {
        invoke::link_polymorphic(thread, caller, index, declared)
    }

    fn link_constant<'t>(&self, thread: &'t Thread, caller: Revision, index: u16) -> Result<Value<'t>> {
        invoke::link_constant(thread, caller, index)
    }

    fn member_layout(&self, thread: &Thread) -> Result<MemberLayout> {
        invoke::member_layout(thread)
    }
}
