//! Calling Java from Rust.

use minijvm_heap::Handle;
use minijvm_loader::{Class, Dispatch, Method};
use smallvec::SmallVec;

use crate::code::{Instruction, Ip, Operation};
use crate::stack::{Fp, HEADER_SLOTS};
use crate::{Result, Thread, Trigger, Value, signature, slow, state};

/// The call that a callee of Rust code returns to. Its result goes to slot 0 of the boundary.
static BOUNDARY_CALL: [Instruction; 3] = {
    let call = Instruction::new(Operation::CallStatic);
    [call, call, Instruction::new(Operation::Finish)]
};

/// How many slots the frame at `fp` may be using.
fn frame_size(ip: Ip, fp: Fp) -> usize {
    let Some(method) = fp.method() else { return 1 };
    state::place(method, ip).map_or(method.argument_count(), |(code, _)| code.frame.size.into())
}

impl Thread {
    /// Calls that very method, receiver first. Its class is not initialized by this.
    pub fn call(&self, method: Method, arguments: &[Value]) -> Result<Value> {
        debug_assert_eq!(arguments.len(), method.argument_count(), "arguments of {method}");
        self.check_stack()?;
        let (ip, fp) = self.stack().position();
        let boundary = fp.plus(frame_size(ip, fp) + HEADER_SLOTS);
        let callee = boundary.plus(1 + HEADER_SLOTS);
        if callee.address() >= self.stack().limit.get() {
            return Err(self.throw_stack_overflow());
        }
        boundary.link(ip, fp, None);
        // SAFETY: the static is never rewritten.
        callee.link(unsafe { Ip::from_address(BOUNDARY_CALL.as_ptr().cast_mut().cast()) }, boundary, Some(method));
        arguments.iter().enumerate().for_each(|(slot, argument)| callee.set(slot, argument.bits()));
        self.stack().set_position(state::entry(method), callee);
        // The callee may be unloaded once it has returned.
        let result_kind = signature::result_kind(method.descriptor());
        let outcome = slow::run_to_boundary(self);
        self.stack().set_position(ip, fp);
        outcome.map(|()| Value::from_bits(self.mutator(), result_kind, boundary.get(0)))
    }

    /// Calls the method that the receiver's class selects for `method`.
    pub fn call_virtual(&self, method: Method, arguments: &[Value]) -> Result<Value> {
        let receiver = Class::of_handle(self.non_null(arguments[0].object())?);
        let known = match method.dispatch() {
            Dispatch::Direct => Some(method),
            Dispatch::Virtual(index) => receiver.ty().virtual_method(index),
            Dispatch::Interface(index) => receiver.ty().interface_method(method.class().ty(), index),
        };
        self.call(known.map_or_else(|| minijvm_linker::select(self, receiver, method), Ok)?, arguments)
    }

    pub fn boot_class(&self, name: &str) -> Result<Class> {
        self.registry().boot().load(self, name)
    }

    fn method_named(&self, class: Class, name: &str, descriptor: &str) -> Result<Method> {
        class.find_method(name, descriptor).ok_or_else(|| minijvm_linker::missing_method(self, class, name, descriptor))
    }

    /// Initializes a bootstrap class and calls one of its static methods. Like the next two, it looks up by name.
    pub fn call_static(&self, class: &str, name: &str, descriptor: &str, arguments: &[Value]) -> Result<Value> {
        let class = self.boot_class(class)?;
        self.initialize(class, Trigger::Vm)?;
        self.call(self.method_named(class, name, descriptor)?, arguments)
    }

    pub fn call_method(&self, receiver: Handle, name: &str, descriptor: &str, arguments: &[Value]) -> Result<Value> {
        let method = self.method_named(Class::of_handle(receiver), name, descriptor)?;
        let arguments: SmallVec<[Value; 8]> =
            std::iter::once(receiver.into()).chain(arguments.iter().copied()).collect();
        self.call(method, &arguments)
    }

    /// Makes an instance of a bootstrap class with the constructor of that descriptor.
    pub fn construct(&self, class: &str, descriptor: &str, arguments: &[Value]) -> Result<Handle> {
        let class = self.boot_class(class)?;
        self.initialize(class, Trigger::Vm)?;
        let object = self.new_object(class)?;
        self.call_method(object, "<init>", descriptor, arguments).map(|_| object)
    }
}
