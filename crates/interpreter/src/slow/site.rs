//! The instruction that a slow path serves, and the ways to go on from it.

use minijvm_classfile::bytecode::Instruction as Bytecode;
use minijvm_classfile::{Constant, Kind};
use minijvm_heap::Handle;
use minijvm_loader::{Class, Declaration, Method, Revision};

use crate::code::{Code, Form, Ip, Opcode, Operation, Premise, Rewrite};
use crate::execute::Start;
use crate::stack::{Fp, HEADER_SLOTS};
use crate::{Result, Thread, Value};

/// The thread's innermost frame, and an instruction of its code.
#[derive(Clone, Copy)]
pub struct Site<'thread> {
    pub(crate) thread: &'thread Thread,
    pub(crate) code: &'thread Code,
    pub(crate) index: usize,
    pub(crate) fp: Fp,
}

impl<'t> Site<'t> {
    pub(crate) fn ip(self) -> Ip {
        self.code.at(self.index)
    }

    /// The opcode as translated.
    pub(super) fn opcode(self) -> Opcode {
        self.code.origins[self.index].opcode
    }

    pub(super) fn operation(self) -> Operation {
        self.code.operation(self.index)
    }

    /// For an access to a field, a static or an element.
    pub(super) fn is_store(self) -> bool {
        !self.operation().has_result()
    }

    pub(super) fn bytecode(self) -> Bytecode<'t> {
        self.code.bytecode(self.index)
    }

    /// The method whose bytecode the instruction is.
    pub(super) fn declaration(self) -> Declaration {
        self.code.position(self.index).0.declaration
    }

    pub(super) fn method(self) -> Method {
        self.declaration().method
    }

    /// What the instruction's pool index refers to.
    pub(super) fn revision(self) -> Revision {
        self.declaration().revision
    }

    pub(super) fn class(self) -> Class {
        self.method().class()
    }

    /// If so, the observer has heard of the use of `class` that started this method, and another is no news.
    pub(super) fn is_in_static_method_of(self, class: Class) -> bool {
        self.class() == class && self.method().is_static()
    }

    /// The class that the method reference at `index` names.
    pub(super) fn named_class(self, index: u16) -> Result<Class> {
        let class = match self.revision().pool().get(index) {
            Some(Constant::Method { class, .. } | Constant::InterfaceMethod { class, .. }) => class,
            _ => 0,
        };
        minijvm_linker::resolve_class(self.thread, self.revision(), class)
    }

    /// Writes to their slots the results that are only in accumulators, so that all else can work with slots.
    pub(super) fn store_accumulators(self) {
        let (origin, accumulators) = (&self.code.origins[self.index], self.thread.stack.accumulators.get());
        for bank in (0..2).filter(|&bank| origin.unstored[bank]) {
            self.fp.set(origin.accumulated[bank].into(), accumulators[bank]);
        }
    }

    /// The bits of input `a`, `b` or `c`, by number.
    pub fn input(self, operand: usize) -> u64 {
        if operand != 2 || !self.opcode().mode().has_constant() {
            self.fp.get(self.ip().operand(operand).into())
        } else if self.operation().form().has_narrow_constant() {
            self.ip().fixed_y() as i32 as u64
        } else {
            self.ip().fixed_xy()
        }
    }

    /// What an operand that was just read holds, given the kind that the instruction takes there.
    pub(super) fn value(self, kind: Kind, bits: u64) -> Value<'t> {
        // SAFETY: verification proved that kind.
        unsafe { Value::from_bits(self.thread.mutator(), kind, bits) }
    }

    pub(super) fn object(self, operand: usize) -> Option<Handle<'t>> {
        self.value(Kind::Reference, self.input(operand)).object()
    }

    pub(super) fn non_null(self, operand: usize) -> Result<Handle<'t>> {
        self.thread.non_null(self.object(operand))
    }

    /// What a synchronized method has locked.
    pub(super) fn monitor(self) -> Option<Handle<'t>> {
        if !self.code.method().is_synchronized() {
            return None;
        }
        self.value(Kind::Reference, self.fp.get(usize::from(self.code.frame.locals) - 1)).object()
    }

    /// The bits of a call's arguments.
    pub(super) fn arguments(self) -> impl Iterator<Item = u64> {
        self.ip().argument_slots(self.opcode().mode()).map(move |slot| self.fp.get(slot.into()))
    }

    /// Where a callee's frame would start.
    pub(crate) fn callee_frame(self) -> Fp {
        match self.operation().form() {
            Form::Call => self.fp.plus(self.ip().operand(1).into()),
            _ => self.fp.plus(usize::from(self.code.frame.size) + HEADER_SLOTS),
        }
    }

    /// Goes on at this instruction. The accumulators are filled again, since objects may have moved.
    pub fn retry(self) -> Start {
        self.thread.stack.set_position(self.ip(), self.fp);
        let reload = |slot: u16| if slot < self.code.frame.size { self.fp.get(slot.into()) } else { 0 };
        Start { opcode: None, accumulators: self.code.origins[self.index].accumulated.map(reload) }
    }

    /// Goes on at the next instruction.
    pub fn proceed(self) -> Start {
        Site { index: self.code.after(self.index), ..self }.retry()
    }

    /// Writes the instruction's result, and goes on.
    pub(super) fn complete(self, result: impl Into<Value<'t>>) -> Start {
        self.fp.set(self.ip().operand(0).into(), result.into().bits());
        self.proceed()
    }

    /// A rewrite to `operation`, in the mode that the instruction has.
    pub(super) fn rewrite_to(self, operation: Operation) -> Rewrite {
        Rewrite::to(operation.with(self.opcode().mode()))
    }

    /// Gives the instruction its resolved form, and runs that.
    pub(super) fn resolved(self, rewrite: Rewrite) -> Start {
        self.thread.runtime().patcher.resolve(self.code.view(), self.index, rewrite);
        self.retry()
    }

    /// The same, for a form that is right only while `premise` holds.
    pub(super) fn resolved_assuming(self, premise: Premise, rewrite: Rewrite) -> Start {
        // The premise comes first, so that an optimizer that sees the form finds it.
        self.code.assume(premise, matches!(premise, Premise::Behaviour(_)).then_some(self.index));
        self.resolved(rewrite)
    }

    pub(super) fn revise(self, rewrite: Rewrite) {
        self.thread.runtime().patcher.revise(self.code.view(), self.index, rewrite);
    }

    /// Whether an access to a static was given its operands while its class was being initialized.
    pub(super) fn was_resolved_for_initializer(self) -> bool {
        self.ip().cell().number() != 0
    }

    /// Runs `rewrite` while this thread is initializing `class`. Other threads must still come here, and wait.
    pub(super) fn resolved_for_initializer(self, class: Class, rewrite: Rewrite) -> Start {
        let is_told = self.thread.is_watching(class) && !self.is_in_static_method_of(class);
        let stand_in = if is_told { Operation::Unresolved } else { Operation::Guarded };
        self.thread.runtime().patcher.resolve_behind(stand_in, self.code.view(), self.index, rewrite);
        Start { opcode: Some(rewrite.opcode), ..self.retry() }
    }
}
