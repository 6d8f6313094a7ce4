//! Running Java from Rust.

use minijvm_classfile::descriptor;
use minijvm_heap::Handle;
use minijvm_loader::{Class, Method, Result};
use smallvec::SmallVec;

use super::Thread;
use crate::code::boundary_call;
use crate::initialization::{self, Trigger};
use crate::probing::Activity;
use crate::stack::{BOUNDARY_SLOTS, Fp, HEADER_SLOTS};
use crate::value::Value;
use crate::{method_state, signature, slow};

/// Whether `arguments` could have come from verified code. False is certain.
fn may_be_arguments(arguments: &[Value], method: Method) -> bool {
    let (receiver, parameters) = arguments.split_at(usize::from(!method.is_static()));
    let fits = |object: Handle| method.class().is_interface() || Class::of_handle(object).is_subtype_of(method.class());
    receiver.iter().all(|receiver| matches!(*receiver, Value::Ref(Some(object)) if fits(object)))
        && parameters.iter().zip(descriptor::parameters(method.descriptor())).all(|(value, ty)| value.may_be(ty))
}

impl Thread {
    /// Calls that very method, receiver first. Its class is not initialized by this. Debug builds check the types.
    pub fn call(&self, method: Method, arguments: &[Value]) -> Result<Value<'_>> {
        assert_eq!(arguments.len(), method.argument_count(), "arguments of {method}");
        debug_assert!(may_be_arguments(arguments, method), "{arguments:?} do not fit {method}");
        self.mutator().allow_safepoint();
        self.check_stack()?;
        self.probe(Activity::Upcall(method));
        let ((ip, fp), boundary) = (self.stack.position(), self.next_boundary());
        let callee = boundary.plus(BOUNDARY_SLOTS);
        self.check_room(callee)?;
        boundary.link(ip, fp, None);
        callee.link(boundary_call(), boundary, Some(method));
        arguments.iter().enumerate().for_each(|(slot, argument)| callee.set(slot, argument.bits()));
        self.stack.set_position(method_state::entry(method), callee);
        // The callee may be unloaded once it has returned.
        let result_kind = signature::result_kind(method.descriptor());
        let outcome = slow::run_to_boundary(self, slow::at_entry(self));
        self.stack.set_position(ip, fp);
        // SAFETY: the callee has just put its result there.
        outcome.map(|()| unsafe { Value::from_bits(self.mutator(), result_kind, boundary.get(0)) })
    }

    /// Where Rust code would push a boundary now.
    #[inline]
    pub(crate) fn next_boundary(&self) -> Fp {
        let (ip, fp) = self.stack.position();
        let Some(method) = fp.method() else { return fp.plus(BOUNDARY_SLOTS) };
        // SAFETY: the frame stands there.
        let place = unsafe { method_state::place(method, ip) };
        fp.plus(place.map_or_else(|| method.argument_count(), |(code, _)| code.frame.size.into()) + HEADER_SLOTS)
    }

    /// Initializes `class` if no thread has yet. On success it is initialized, or this thread is in the middle of that.
    #[inline]
    pub fn initialize(&self, class: Class, trigger: Trigger) -> Result<()> {
        if class.is_initialized() { Ok(()) } else { initialization::initialize(self, class, trigger) }
    }

    /// Calls the method that the receiver's class selects for `method`.
    pub fn call_virtual(&self, method: Method, arguments: &[Value]) -> Result<Value<'_>> {
        let receiver = Class::of_handle(self.non_null(arguments[0].object())?);
        let known = receiver.ty().selected(method);
        self.call(known.map_or_else(|| minijvm_linker::select(self, receiver, method), Ok)?, arguments)
    }

    pub fn boot_class(&self, name: &str) -> Result<Class> {
        self.registry().boot().load(self, name)
    }

    fn method_named(&self, class: Class, name: &str, descriptor: &str) -> Result<Method> {
        class.find_method(name, descriptor).ok_or_else(|| minijvm_linker::missing_method(self, class, name, descriptor))
    }

    /// Initializes a bootstrap class and calls one of its static methods. Like the next two, it looks up by name.
    pub fn call_static(&self, class: &str, name: &str, descriptor: &str, arguments: &[Value]) -> Result<Value<'_>> {
        let class = self.boot_class(class)?;
        self.initialize(class, Trigger::Vm)?;
        self.call(self.method_named(class, name, descriptor)?, arguments)
    }

    pub fn call_method(
        &self,
        receiver: Handle,
        name: &str,
        descriptor: &str,
        arguments: &[Value],
    ) -> Result<Value<'_>> {
        let method = self.method_named(Class::of_handle(receiver), name, descriptor)?;
        let arguments: SmallVec<[Value; 8]> =
            std::iter::once(receiver.into()).chain(arguments.iter().copied()).collect();
        self.call(method, &arguments)
    }

    /// Makes an instance of a bootstrap class with the constructor of that descriptor.
    pub fn construct(&self, class: &str, descriptor: &str, arguments: &[Value]) -> Result<Handle<'_>> {
        let class = self.boot_class(class)?;
        self.initialize(class, Trigger::Vm)?;
        let object = self.new_object(class)?;
        self.call_method(object, "<init>", descriptor, arguments).map(|_| object)
    }
}
