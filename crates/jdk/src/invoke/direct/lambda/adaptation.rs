//! The conversions between a functional interface's types and those of the method that implements it.

use minijvm_classfile::{Kind, descriptor};

use crate::boxing::{primitive_of, wrapper_name};
use crate::invoke::direct::assembler::{Assembler, op};

impl Assembler<'_> {
    /// Converts the value on the stack, of type `from`, to `to`. A reference is first cast to `checked`.
    pub(super) fn adapt(&mut self, from: &str, checked: &str, to: &str) {
        match (Kind::of(from), Kind::of(to)) {
            (_, Kind::Void) => {}
            // Validation has shown that `checked` is a subtype of `to`.
            (Kind::Reference, Kind::Reference) => self.cast(from, checked),
            (Kind::Reference, to) => {
                let checked = if Kind::of(checked) == Kind::Reference { checked } else { from };
                self.cast(from, checked);
                self.unbox(checked, to);
            }
            (from, Kind::Reference) => self.box_primitive(from),
            (from, to) => self.widen(from, to),
        }
    }

    fn cast(&mut self, from: &str, to: &str) {
        if from != to && to != Kind::Reference.descriptor() {
            self.emit_with_class(op::CHECKCAST, descriptor::class_name(to));
        }
    }

    pub(super) fn box_primitive(&mut self, kind: Kind) {
        let wrapper = wrapper_name(kind);
        self.call(op::INVOKESTATIC, wrapper, "valueOf", &format!("({})L{wrapper};", kind.descriptor()));
    }

    fn unbox(&mut self, from: &str, to: Kind) {
        let (class, kind) = match primitive_of(descriptor::class_name(from)) {
            Some(kind) => (wrapper_name(kind), kind),
            None if matches!(to, Kind::Boolean | Kind::Char) => (wrapper_name(to), to),
            None => ("java/lang/Number", to),
        };
        self.cast(from, &format!("L{class};"));
        self.call(op::INVOKEVIRTUAL, class, &format!("{}Value", kind.name()), &format!("(){}", kind.descriptor()));
        self.widen(kind, to);
    }

    fn widen(&mut self, from: Kind, to: Kind) {
        match (from.widened(), to) {
            (Kind::Int, Kind::Long) => self.emit(op::I2L),
            (Kind::Int, Kind::Float) => self.emit(op::I2F),
            (Kind::Int, Kind::Double) => self.emit(op::I2D),
            (Kind::Long, Kind::Float) => self.emit(op::L2F),
            (Kind::Long, Kind::Double) => self.emit(op::L2D),
            (Kind::Float, Kind::Double) => self.emit(op::F2D),
            _ => {}
        }
    }
}
