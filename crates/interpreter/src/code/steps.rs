//! Where the bytecode's operands and locals are, in code that shows each bytecode to the observer.

use minijvm_classfile::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Slot(u16),
    /// Ints and floats are sign-extended.
    Constant(i64),
    /// What a `jsr` pushed. Subroutines are inlined, so it never exists at run time.
    ReturnAddress(u16),
}

/// A value on the operand stack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub kind: Kind,
    pub place: Place,
}

pub(crate) struct Steps {
    /// The operand stack at each `Step`, by its `y`.
    pub stacks: Vec<Box<[Operand]>>,
    /// The slot of each local that has one.
    pub locals: Box<[Option<u16>]>,
}
