//! The kinds of the values that a call passes.

use minijvm_classfile::{Kind, descriptor};
use minijvm_loader::Method;

/// The kind of each argument of a call, the receiver first.
pub(crate) fn passed_kinds(method_descriptor: &str, has_receiver: bool) -> impl Iterator<Item = Kind> {
    let receiver = has_receiver.then_some(Kind::Reference);
    receiver.into_iter().chain(descriptor::parameters(method_descriptor).map(Kind::of))
}

/// The same for a call of `method`.
pub(crate) fn argument_kinds(method: &Method) -> impl Iterator<Item = Kind> {
    passed_kinds(method.descriptor(), !method.is_static())
}

pub(crate) fn result_kind(method_descriptor: &str) -> Kind {
    Kind::of(descriptor::return_type(method_descriptor))
}
