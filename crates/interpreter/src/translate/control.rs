//! Translates comparisons, jumps, switches, subroutines and returns.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::{Condition, Condition::*, Instruction as Bytecode, Switch};

use super::survey::loop_body;
use super::{MALFORMED, Then, Translated, Translator};
use crate::code::{Instruction, Operand, Operation, Operation::*, Place, switch_cells};
use crate::signature;

impl Translator<'_> {
    /// Sends home all but the top `kept` entries of the stack.
    fn settle(&mut self, kept: usize) -> Translated {
        let settled = self.stack.below(kept)?;
        self.stack.send_home(&mut self.out, 0..settled);
        Ok(())
    }

    fn emit_to(&mut self, instruction: Instruction, target: usize) -> Translated {
        let block = self.block_at(target)?;
        self.consume(instruction);
        self.out.aim(None, block);
        Ok(())
    }

    pub(super) fn jump(&mut self, target: usize) -> Translated<Then> {
        self.settle(0)?;
        self.emit_to(Instruction::new(Jump), target).map(|()| Then::EndBlock)
    }

    /// Saves the jump where the code at `target` is short enough to copy: a return, a loop's step, or a loop's test.
    pub(super) fn go_to(&mut self, target: usize) -> Translated<Then> {
        let here = usize::from(self.out.bci);
        let (first, second) = self.decode(target)?;
        let steps_loop = || matches!(self.decode(second), Ok((Bytecode::Goto(head), _)) if head <= here);
        let copies = match first {
            _ if self.survey.has_subroutines => false,
            Bytecode::Return(_) => true,
            Bytecode::Increment(..) if target > self.next && steps_loop() => true,
            _ => {
                let body = loop_body(self.body.bytecode, target, here);
                self.inverting = body.is_some_and(|body| self.survey.is_label(body));
                self.inverting
            }
        };
        if copies { Ok(Then::CopyFrom(target)) } else { self.jump(target) }
    }

    /// A comparison that is only branched on becomes part of the branch.
    pub(super) fn compare(&mut self, kind: Kind, unordered: i32) -> Translated<Then> {
        if kind != Kind::Float
            && self.steps.is_none()
            && !self.survey.is_label(self.next)
            && let (Bytecode::If(condition, target), next) = self.decode(self.next)?
        {
            self.next = next;
            return self.branch(kind, unordered, condition, target);
        }
        let operation = match kind {
            Kind::Long => CompareLong,
            Kind::Float => CompareFloat,
            _ => CompareDouble,
        };
        let inputs = self.take_inputs(operation)?;
        self.produce(Instruction { y: unordered as u32, ..inputs }, Kind::Int).map(|()| Then::Continue)
    }

    pub(super) fn branch_on_zero(&mut self, kind: Kind, condition: Condition, target: usize) -> Translated<Then> {
        self.stack.push_constant(kind, 0)?;
        self.branch(kind, 0, condition, target)
    }

    /// Jumps if comparing the top two values meets `condition`. A NaN compares as `unordered`.
    pub(super) fn branch(
        &mut self,
        kind: Kind,
        unordered: i32,
        condition: Condition,
        target: usize,
    ) -> Translated<Then> {
        // At the end of a loop, the copy of its test jumps back into the body, or else leaves.
        let inverted = std::mem::take(&mut self.inverting);
        let (condition, taken) = if inverted { (opposite(condition), self.next) } else { (condition, target) };
        if let (Kind::Int, Place::Constant(left), Place::Constant(right)) =
            (kind, self.stack.top(1)?.place, self.stack.top(0)?.place)
        {
            // Such as the test of `$assertionsDisabled`. The way that is never taken isn't translated.
            self.stack.truncate(self.stack.below(2)?);
            return match holds(condition, left, right) {
                true => self.jump(taken),
                false if inverted => self.jump(target),
                false => Ok(Then::Continue),
            };
        }
        let (operation, swapped) = match kind {
            Kind::Double => test_of_doubles(condition, unordered),
            _ if matches!(self.stack.top(1)?.place, Place::Constant(_)) => (test(kind, mirrored(condition)), true),
            _ => (test(kind, condition), false),
        };
        if swapped {
            self.stack.swap_top()?;
        }
        self.settle(2)?;
        let instruction = self.take_inputs(operation)?;
        self.emit_to(instruction, taken)?;
        if inverted { self.jump(target) } else { Ok(Then::Continue) }
    }

    pub(super) fn switch(&mut self, operation: Operation, switch: Switch) -> Translated<Then> {
        let keys: Vec<i32> = switch.cases().map(|(key, _)| key).collect();
        let Some(&first_key) = keys.first() else {
            self.stack.pop()?;
            return self.jump(switch.default());
        };
        self.settle(1)?;
        let inputs = self.take_inputs(operation)?;
        self.consume(Instruction { x: first_key as u32, y: keys.len() as u32, ..inputs });
        for cell in switch_cells(operation, &keys) {
            self.out.continue_with(cell);
        }
        let targets = std::iter::once(switch.default()).chain(switch.cases().map(|(_, target)| target));
        for (case, target) in targets.enumerate() {
            let block = self.block_at(target)?;
            self.out.aim(Some(case), block);
        }
        Ok(Then::EndBlock)
    }

    pub(super) fn call_subroutine(&mut self, target: usize) -> Translated<Then> {
        self.stack.push(Operand { kind: Kind::Void, place: Place::ReturnAddress(self.next as u16) })?;
        self.jump(target)
    }

    /// A store that adds or overwrites a return address changes the context, and so ends the block.
    pub(super) fn track_return_address(&mut self, local: u16, stored: Place) -> Translated<Then> {
        let mut addresses = self.blocks.addresses(self.out.context);
        match stored {
            Place::ReturnAddress(address) => addresses.insert(local, address),
            _ => addresses.remove(&local),
        };
        let before = self.out.context;
        self.out.context = self.blocks.context(addresses)?;
        if self.out.context == before { Ok(Then::Continue) } else { self.jump(self.next) }
    }

    pub(super) fn return_from_subroutine(&mut self, local: u16) -> Translated<Then> {
        let mut addresses = self.blocks.addresses(self.out.context);
        let address = *addresses.get(&local).ok_or(MALFORMED)?;
        // A return address is used at most once (JVMS 4.9.2).
        addresses.retain(|_, held| *held != address);
        self.out.context = self.blocks.context(addresses)?;
        self.jump(address.into())
    }

    pub(super) fn leave_method(&mut self, kind: Kind) -> Translated<Then> {
        // `ireturn` narrows to the declared type, which the JDK's compiler has already done.
        let narrows = kind == Kind::Int && !self.revision.is_unchanged_jdk_code();
        let operation = match if narrows { signature::result_kind(self.method.descriptor()) } else { kind } {
            Kind::Void => ReturnVoid,
            Kind::Reference => ReturnRef,
            Kind::Boolean if !matches!(self.stack.top(0)?.place, Place::Constant(0 | 1)) => ReturnBoolean,
            narrow @ (Kind::Byte | Kind::Char | Kind::Short) => self.convert(Kind::Int, narrow).map(|()| Return)?,
            _ => Return,
        };
        let instruction = self.take_inputs(operation)?;
        if self.survey.lists_locks {
            self.out.emit(Instruction::new(CheckUnlocked));
        }
        if let Some(monitor) = self.survey.monitor {
            self.outside_body(Instruction { b: monitor, ..Instruction::new(Unlock) });
        }
        self.consume(instruction);
        Ok(Then::EndBlock)
    }
}

fn holds(condition: Condition, left: i64, right: i64) -> bool {
    match condition {
        Equal => left == right,
        NotEqual => left != right,
        Less => left < right,
        GreaterOrEqual => left >= right,
        Greater => left > right,
        LessOrEqual => left <= right,
    }
}

fn opposite(condition: Condition) -> Condition {
    match condition {
        Equal => NotEqual,
        NotEqual => Equal,
        Less => GreaterOrEqual,
        GreaterOrEqual => Less,
        Greater => LessOrEqual,
        LessOrEqual => Greater,
    }
}

/// The condition that holds with the operands exchanged.
fn mirrored(condition: Condition) -> Condition {
    match condition {
        Equal | NotEqual => condition,
        Less => Greater,
        GreaterOrEqual => LessOrEqual,
        Greater => Less,
        LessOrEqual => GreaterOrEqual,
    }
}

fn test(kind: Kind, condition: Condition) -> Operation {
    let (int, long) = match condition {
        Equal if kind == Kind::Reference => return IfEqRef,
        NotEqual if kind == Kind::Reference => return IfNeRef,
        Equal => (IfEqInt, IfEqLong),
        NotEqual => (IfNeInt, IfNeLong),
        Less => (IfLtInt, IfLtLong),
        GreaterOrEqual => (IfGeInt, IfGeLong),
        Greater => (IfGtInt, IfGtLong),
        LessOrEqual => (IfLeInt, IfLeLong),
    };
    if kind == Kind::Long { long } else { int }
}

/// The branch for a `dcmp` and an `if`, and whether it takes the operands exchanged.
fn test_of_doubles(condition: Condition, unordered: i32) -> (Operation, bool) {
    let swapped = unordered < 0;
    let operation = match if swapped { mirrored(condition) } else { condition } {
        Equal => return (IfEqDouble, false),
        NotEqual => return (IfNeDouble, false),
        Less => IfLtDouble,
        GreaterOrEqual => IfNotLtDouble,
        Greater => IfNotLeDouble,
        LessOrEqual => IfLeDouble,
    };
    (operation, swapped)
}
