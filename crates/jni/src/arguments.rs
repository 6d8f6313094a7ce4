//! The three ways in which C passes a Java method's arguments: `...`, a `va_list` and an array of `jvalue`.

use minijvm_classfile::{Kind, descriptor};
use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::Method;
use minijvm_sys::c_call::VaList;
use smallvec::SmallVec;

use crate::types::{JavaType, value_from_bits};

/// A source of arguments. C is trusted to pass those that the method declares.
pub(crate) trait Arguments: Sized {
    /// Yields the bits of each argument in turn, given its kind.
    fn reader(self) -> impl FnMut(Kind) -> u64;

    fn collect<'t>(self, thread: &'t Thread, receiver: Option<Handle<'t>>, method: Method) -> SmallVec<[Value<'t>; 8]> {
        let mut read = self.reader();
        let kinds = descriptor::parameters(method.descriptor()).map(Kind::of);
        let parameters = kinds.map(|kind| value_from_bits(thread, kind, read(kind)));
        receiver.map(Value::from).into_iter().chain(parameters).collect()
    }
}

/// `const jvalue *`
#[repr(transparent)]
pub(crate) struct ValueArray(*const u64);

impl Arguments for ValueArray {
    fn reader(mut self) -> impl FnMut(Kind) -> u64 {
        move |_| {
            // SAFETY: the array has one eight-byte union for each parameter.
            let bits = unsafe { self.0.read() };
            self.0 = self.0.wrapping_add(1);
            bits
        }
    }
}

impl Arguments for &VaList {
    /// Reads from a copy, so that C can pass the same list again.
    fn reader(self) -> impl FnMut(Kind) -> u64 {
        let mut list = *self;
        // SAFETY: the list has an argument of each parameter's kind.
        move |kind| unsafe {
            match kind {
                Kind::Float => (list.next_double() as f32).bits(),
                Kind::Double => list.next_double().bits(),
                _ => list.next_integer(),
            }
        }
    }
}
