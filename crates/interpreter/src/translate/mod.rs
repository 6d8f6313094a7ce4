//! Stack bytecode to register form, a method at a time, on its first call.
//!
//! The translator follows the operand stack symbolically: a load or a constant only pushes a note of where the value
//! is, and the instruction that pops it reads it from there. Where control merges, the stack is in its own slots.
//! Nothing here resolves a symbolic reference or loads a class.

mod arithmetic;
mod blocks;
mod control;
mod emitter;
mod members;
mod operands;
mod survey;

use std::fmt;

use minijvm_classfile::bytecode::{self, Instruction as Bytecode, Invocation};
use minijvm_classfile::{Kind, Pool};
use minijvm_heap::Mutator;
use minijvm_loader::{Method, Revision};
use smallvec::smallvec;

use crate::code::{Code, FrameLayout, Instruction, Operation, Origin, Parts, Premise, Source, Steps};
use crate::stack::SPARE_SLOTS;
use blocks::Blocks;
use emitter::Emitter;
pub use members::{Access, finals_hold, is_constant};
use operands::Operands;
use survey::Survey;

/// Why a method cannot be translated. Verified code fails only by passing a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Untranslatable(&'static str);

impl fmt::Display for Untranslatable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

const MALFORMED: Untranslatable = Untranslatable("its bytecode is malformed");

/// Bounds the memory that a method's [`Steps`] and reference maps take.
const MOST_STEPS_TIMES_SLOTS: usize = 1 << 22;
/// An observer may keep every local at every step.
const MOST_STEPPED_LOCALS: usize = 1024;

type Translated<T = ()> = Result<T, Untranslatable>;

struct Translator<'a> {
    /// Without one, the values of statics are not read.
    mutator: Option<&'a Mutator>,
    method: Method,
    revision: Revision,
    pool: Pool<'a>,
    body: minijvm_classfile::Code<'a>,
    /// What the code relies on as a whole.
    premises: Vec<Premise>,
    survey: Survey,
    stack: Operands,
    blocks: Blocks,
    out: Emitter,
    /// The offset of the bytecode after the one being translated.
    next: usize,
    /// Set while a loop's test is being copied to the loop's end.
    inverting: bool,
    steps: Option<Box<Steps>>,
}

/// Whom the code tells that it runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reporting {
    None,
    /// The observer, at each call.
    Observed,
    /// The observer, at each call and before each bytecode.
    Stepped,
    /// The optimizer, after this many calls, or turns of one loop.
    Counted(u32),
}

impl Reporting {
    fn is_observed(self) -> bool {
        matches!(self, Reporting::Observed | Reporting::Stepped)
    }
}

/// What to translate after one bytecode.
enum Then {
    Continue,
    /// Goes on at this offset, making a second copy of the code there.
    CopyFrom(usize),
    EndBlock,
}

/// A fresh translation that reports nothing, for people to read.
pub fn plain_translation(mutator: &Mutator, method: Method) -> Translated<Code> {
    translate(Some(mutator), method, Reporting::None)
}

pub(crate) fn translate(mutator: Option<&Mutator>, method: Method, reporting: Reporting) -> Translated<Code> {
    const NO_BYTECODE: Untranslatable = Untranslatable("it has no bytecode");
    let source = Source::of(method).ok_or(NO_BYTECODE)?;
    let (declaration, revision) = (source.declaration, source.declaration.revision);
    let body = declaration.code().ok_or(NO_BYTECODE)?;
    let mut survey = Survey::of(declaration, &body)?;
    survey.lists_locks |= reporting.is_observed() && !method.class().is_from_jdk();
    let new_steps = || Box::new(Steps { stacks: Vec::new(), locals: survey.slots().collect() });
    let steps = (reporting == Reporting::Stepped).then(new_steps);
    let mut translator = Translator {
        // Each `getstatic` that is shown must resolve and read its field.
        mutator: mutator.filter(|_| steps.is_none()),
        method,
        revision,
        pool: revision.pool(),
        premises: Vec::new(),
        stack: Operands::new(survey.locals, body.max_stack),
        blocks: Blocks::new(body.bytecode.len()),
        out: Emitter::new(body.bytecode.len()),
        body,
        survey,
        next: 0,
        inverting: false,
        steps,
    };
    translator.prologue(reporting);
    translator.jump(0)?;
    while let Some(start) = translator.open_next_block()? {
        if translator.survey.is_loop(start) {
            translator.out.bci = start as u16;
            translator.count(reporting);
        }
        translator.block(start)?;
    }
    let steps = translator.steps.take();
    if steps.is_some() && translator.blocks.mixes_kinds {
        return Err(Untranslatable("the types on its operand stack depend on the way there"));
    }
    let mut code = Code::new(translator.finish(source)?);
    code.steps = steps;
    Ok(code)
}

impl<'a> Translator<'a> {
    fn prologue(&mut self, reporting: Reporting) {
        if self.stack.most_slots() > SPARE_SLOTS {
            self.out.emit(Instruction::new(Operation::CheckStack));
        }
        self.count(reporting);
        if reporting.is_observed() {
            self.out.emit(Instruction::new(Operation::Observe));
        }
        let class = self.method.class();
        if self.method.is_constructor() && class.superclass().is_none() {
            self.out.emit(Instruction::new(Operation::RegisterFinalizer));
        }
        if let Some(monitor) = self.survey.monitor {
            let operation = if self.method.is_static() { Operation::LoadRoot } else { Operation::MoveRef };
            self.out.emit(Instruction { a: monitor, x: class.mirror_root().bits(), ..Instruction::new(operation) });
            self.out.emit(Instruction { b: monitor, ..Instruction::new(Operation::Lock) });
        }
        self.out.context = 0;
    }

    /// `x` is there for the optimizer, which makes a jump of a count that it no longer wants.
    fn count(&mut self, reporting: Reporting) {
        if let Reporting::Counted(passes) = reporting {
            let (x, y) = (Instruction::SIZE as u32, passes);
            self.outside_body(Instruction { x, y, ..Instruction::new(Operation::Count) });
        }
    }

    /// As a count's, its `x` lets it become a jump.
    #[cold]
    fn step(&mut self) -> Translated {
        let Some(steps) = &mut self.steps else { return Ok(()) };
        let size = steps.stacks.len() * self.stack.most_slots();
        if size > MOST_STEPS_TIMES_SLOTS || steps.locals.len() > MOST_STEPPED_LOCALS {
            return Err(Untranslatable("it is too large"));
        }
        let (x, y) = (Instruction::SIZE as u32, steps.stacks.len() as u32);
        steps.stacks.push(self.stack.entries().into());
        self.out.emit(Instruction { x, y, ..Instruction::new(Operation::Step) });
        Ok(())
    }

    fn decode(&self, bci: usize) -> Translated<(Bytecode<'a>, usize)> {
        bytecode::decode(self.body.bytecode, bci).map_err(|_| MALFORMED)
    }

    /// Translates from `start` until control leaves or reaches another block.
    fn block(&mut self, mut start: usize) -> Translated {
        let mut bci = start;
        loop {
            let context = self.out.context;
            self.out.bci = bci as u16;
            if self.steps.is_some() {
                self.step()?;
            }
            let bytecode;
            (bytecode, self.next) = bytecode::decode_inline(self.body.bytecode, bci).map_err(|_| MALFORMED)?;
            let mut then = self.instruction(bytecode)?;
            if matches!(then, Then::Continue) && self.survey.is_label(self.next) && !self.inverting {
                // The way to the next block comes after any store, so this bytecode's handlers must not cover it.
                self.out.bci = self.next as u16;
                then = self.go_to(self.next)?;
            }
            if !matches!(then, Then::Continue) {
                self.queue_handlers(context, start..self.next)?;
            }
            match then {
                Then::Continue => bci = self.next,
                Then::CopyFrom(target) => (start, bci) = (target, target),
                Then::EndBlock => {
                    // An instruction's reference map takes a word for every 64 slots.
                    let weight = if self.survey.has_subroutines { self.stack.slots_used()?.div_ceil(64) } else { 1 };
                    return self.out.check_size(weight.into());
                }
            }
        }
    }

    #[inline(always)]
    fn instruction(&mut self, bytecode: Bytecode) -> Translated<Then> {
        use Bytecode::*;
        match bytecode {
            Nop => {}
            Null => self.stack.push_constant(Kind::Reference, 0)?,
            Int(value) => self.push_number(value.into())?,
            Long(value) => self.push_number(value.into())?,
            Float(value) => self.push_number(value.into())?,
            Double(value) => self.push_number(value.into())?,
            Ldc(index) | Ldc2(index) => self.load_constant(index)?,
            Load(kind, local) => self.stack.push_slot(kind, self.survey.slot(local))?,
            Store(_, local) => return self.store(self.survey.slot(local)),
            Increment(local, amount) => self.increment(self.survey.slot(local), amount)?,
            Stack(shuffle) => self.stack.shuffle(shuffle)?,

            Binary(kind, operator) => self.binary(kind, operator)?,
            Negate(kind) => self.negate(kind)?,
            Convert(from, to) => self.convert(from, to)?,
            Compare(kind, unordered) => return self.compare(kind, unordered),

            If(condition, target) => return self.branch_on_zero(Kind::Int, condition, target),
            IfNull(condition, target) => return self.branch_on_zero(Kind::Reference, condition, target),
            IfInts(condition, target) => return self.branch(Kind::Int, 0, condition, target),
            IfReferences(condition, target) => return self.branch(Kind::Reference, 0, condition, target),
            Goto(target) => return self.go_to(target),
            Jsr(target) => return self.call_subroutine(target),
            Ret(local) => return self.return_from_subroutine(self.survey.slot(local)),
            TableSwitch(switch) => return self.switch(Operation::TableSwitch, switch),
            LookupSwitch(switch) => return self.switch(Operation::LookupSwitch, switch),
            Return(kind) => return self.leave_method(kind),
            Throw => return self.apply(Operation::Throw, Kind::Void).map(|()| Then::EndBlock),

            ArrayLoad(kind) => self.apply(Access::LoadElement.to(kind)?, kind)?,
            ArrayStore(kind) => self.store_element(kind)?,
            ArrayLength => self.apply(Operation::Length, Kind::Int)?,
            GetField(index) => self.access_field(index, Access::GetField)?,
            GetStatic(index) => match self.known_static(index) {
                Some(number) => self.push_number(number)?,
                None => self.access_field(index, Access::GetStatic)?,
            },
            PutField(index) => self.access_field(index, Access::PutField)?,
            PutStatic(index) => self.access_field(index, Access::PutStatic)?,
            Invoke(invocation, index) => self.invoke(index, invocation != Invocation::Static)?,
            InvokeDynamic(index) => self.invoke(index, false)?,
            New(_) => self.apply_unresolved(Operation::New, Kind::Reference)?,
            NewArray(_) | NewReferenceArray(_) => self.apply_unresolved(Operation::NewArray, Kind::Reference)?,
            NewMultiArray(_, lengths) => self.call(Operation::NewMultiArray, lengths.into(), Kind::Reference)?,
            CheckCast(_) => self.check_cast()?,
            InstanceOf(_) => self.apply_unresolved(Operation::InstanceOf, Kind::Int)?,
            MonitorEnter if self.survey.lists_locks => self.apply(Operation::LockListed, Kind::Void)?,
            MonitorExit if self.survey.lists_locks => self.apply(Operation::UnlockListed, Kind::Void)?,
            MonitorEnter => self.apply(Operation::Lock, Kind::Void)?,
            MonitorExit => self.apply(Operation::Unlock, Kind::Void)?,
        }
        Ok(Then::Continue)
    }

    /// Emits with no handler in effect and the method's monitor not counted as held.
    fn outside_body(&mut self, instruction: Instruction) {
        let context = std::mem::replace(&mut self.out.context, Origin::OUTSIDE);
        self.out.emit(instruction);
        self.out.context = context;
    }

    fn finish(mut self, source: Source) -> Translated<Parts> {
        // The last slot takes the results that nobody reads.
        let frame = FrameLayout { locals: self.survey.locals, size: self.stack.slots_used()? + 1 };
        let catchers = self.catchers();
        self.out.finish(frame, |block| self.blocks.position(block));
        let Emitter { cells: instructions, origins, .. } = self.out;
        Ok(Parts { sources: smallvec![source], instructions, origins, catchers, frame, premises: self.premises })
    }
}
