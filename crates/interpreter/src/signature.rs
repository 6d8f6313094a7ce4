//! The kinds of the values that a call passes.

use minijvm_classfile::bytecode::{Instruction as Bytecode, Invocation};
use minijvm_classfile::{Kind, Pool, descriptor};
use minijvm_loader::Method;

/// What an `invoke` instruction says of its arguments and result.
#[derive(Clone, Copy)]
pub(crate) struct CallSite<'a> {
    pub descriptor: &'a str,
    pub has_receiver: bool,
}

impl<'a> CallSite<'a> {
    pub(crate) fn of(pool: Pool<'a>, bytecode: &Bytecode) -> Option<Self> {
        let (descriptor, has_receiver) = match *bytecode {
            Bytecode::Invoke(invocation, index) => (pool.member(index)?.descriptor, invocation != Invocation::Static),
            Bytecode::InvokeDynamic(index) => (pool.dynamic(index)?.descriptor, false),
            _ => return None,
        };
        Some(Self { descriptor, has_receiver })
    }

    pub(crate) fn argument_kinds(self) -> impl Iterator<Item = Kind> {
        let receiver = self.has_receiver.then_some(Kind::Reference);
        receiver.into_iter().chain(descriptor::parameters(self.descriptor).map(Kind::of))
    }
}

/// The kind of each argument of `method`, the receiver first.
pub(crate) fn argument_kinds(method: &Method) -> impl Iterator<Item = Kind> {
    CallSite { descriptor: method.descriptor(), has_receiver: !method.is_static() }.argument_kinds()
}

pub(crate) fn result_kind(method_descriptor: &str) -> Kind {
    Kind::of(descriptor::return_type(method_descriptor))
}
