//! Translates stores to locals and the instructions that compute.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::Operator;

use super::operands::emit_move;
use super::{MALFORMED, Then, Translated, Translator};
use crate::code::{Instruction, Mode, Operation, Operation::*, Place};

impl Translator<'_> {
    /// Pops the inputs of `operation` into an instruction: `b`, then `a`, then `c`, deepest first.
    #[inline(always)]
    pub(super) fn take_inputs(&mut self, operation: Operation) -> Translated<Instruction> {
        let (roles, form) = (operation.roles(), operation.form());
        let bottom = self.stack.below(roles.iter().filter(|role| role.is_input()).count())?;
        let mut instruction = Instruction::new(operation);
        let mut position = bottom;
        for (role, operand) in [(roles[1], &mut instruction.b), (roles[0], &mut instruction.a)] {
            if role.is_input() {
                *operand = self.stack.slot_at(&mut self.out, position);
                position += 1;
            }
        }
        if roles[2].is_input() {
            let with_constant = Instruction { opcode: operation.with(Mode::CONSTANT), ..instruction };
            instruction = match self.stack.entries()[position].place {
                Place::Constant(bits) if form.has_wide_constant() => with_constant.with_xy(bits as u64),
                Place::Constant(bits) if form.has_narrow_constant() && i32::try_from(bits).is_ok() => {
                    Instruction { y: bits as u32, ..with_constant }
                }
                _ => Instruction { c: self.stack.slot_at(&mut self.out, position), ..instruction },
            };
        }
        self.stack.truncate(bottom);
        Ok(instruction)
    }

    /// Emits `instruction` and pushes its result, unless that is `Void`.
    #[inline(always)]
    pub(super) fn produce(&mut self, mut instruction: Instruction, result: Kind) -> Translated {
        if result != Kind::Void {
            instruction.a = self.stack.push_result(result)?;
        }
        self.consume(instruction);
        Ok(())
    }

    /// Emits an instruction whose inputs have been popped, and whose result has been pushed.
    pub(super) fn consume(&mut self, instruction: Instruction) {
        let is_result = |slot| instruction.opcode.operation().has_result() && slot == instruction.a;
        self.out.emit_consuming(instruction, |slot| {
            self.stack.is_temporary(slot) && (is_result(slot) || !self.stack.is_read(slot))
        });
    }

    pub(super) fn apply(&mut self, operation: Operation, result: Kind) -> Translated {
        let instruction = self.take_inputs(operation)?;
        self.produce(instruction, result)
    }

    pub(super) fn store(&mut self, local: u16) -> Translated<Then> {
        let value = self.stack.top(0)?;
        if value.place == Place::Slot(local) {
            self.stack.pop()?;
            return Ok(Then::Continue);
        }
        self.stack.evacuate(&mut self.out, local);
        self.stack.pop()?;
        match value.place {
            // The instruction that made the value can as well write it to the local.
            Place::Slot(slot) if self.stack.is_temporary(slot) && self.out.retarget(slot, local) => {
                self.stack.redirect(slot, local);
            }
            _ => emit_move(&mut self.out, local, value),
        }
        if self.survey.has_subroutines { self.track_return_address(local, value.place) } else { Ok(Then::Continue) }
    }

    pub(super) fn increment(&mut self, local: u16, amount: i16) -> Translated {
        self.stack.evacuate(&mut self.out, local);
        let add = Instruction { opcode: AddInt.with(Mode::CONSTANT), a: local, b: local, ..Instruction::new(AddInt) };
        self.out.emit(add.with_xy(i64::from(amount) as u64));
        Ok(())
    }

    pub(super) fn binary(&mut self, kind: Kind, operator: Operator) -> Translated {
        use Operator::*;
        if matches!(operator, Add | Mul | And | Or | Xor) && matches!(self.stack.top(1)?.place, Place::Constant(_)) {
            self.stack.swap_top()?;
        }
        match (kind, operator, self.stack.top(0)?.place) {
            (Kind::Int | Kind::Long, Sub, Place::Constant(amount)) => {
                self.stack.pop()?;
                self.stack.push_constant(kind, amount.wrapping_neg())?;
                self.apply(operation(kind, Add), kind)
            }
            (Kind::Int, Div, Place::Constant(divisor @ 2..=0x7fff_ffff)) => self.divide_by(DivIntBy, divisor as u64),
            (Kind::Int, Rem, Place::Constant(divisor @ 2..=0x7fff_ffff)) => self.divide_by(RemIntBy, divisor as u64),
            _ => self.apply(operation(kind, operator), kind),
        }
    }

    /// Granlund and Montgomery's method: the reciprocal, rounded up, has enough bits to be exact for every int.
    fn divide_by(&mut self, operation: Operation, divisor: u64) -> Translated {
        self.stack.pop()?;
        let shift = 31 + divisor.next_power_of_two().ilog2();
        let reciprocal = (1 << shift) / divisor + 1;
        let inputs = self.take_inputs(operation)?;
        self.produce(Instruction { c: shift as u16, x: reciprocal as u32, y: divisor as u32, ..inputs }, Kind::Int)
    }

    pub(super) fn negate(&mut self, kind: Kind) -> Translated {
        self.apply(by_kind(kind, [NegInt, NegLong, NegFloat, NegDouble]), kind)
    }

    pub(super) fn convert(&mut self, from: Kind, to: Kind) -> Translated {
        let operation = match (from, to) {
            (Kind::Long, Kind::Int) => {
                // An int is the low half of its slot.
                return match self.stack.pop()?.place {
                    Place::Slot(slot) => self.stack.push_slot(Kind::Int, slot),
                    Place::Constant(bits) => self.stack.push_constant(Kind::Int, (bits as i32).into()),
                    Place::ReturnAddress(_) => Err(MALFORMED),
                };
            }
            (_, Kind::Byte) => IntToByte,
            (_, Kind::Char) => IntToChar,
            (_, Kind::Short) => IntToShort,
            (Kind::Int, Kind::Long) => IntToLong,
            (Kind::Int, Kind::Float) => IntToFloat,
            (Kind::Int, _) => IntToDouble,
            (Kind::Long, Kind::Float) => LongToFloat,
            (Kind::Long, _) => LongToDouble,
            (Kind::Float, Kind::Int) => FloatToInt,
            (Kind::Float, Kind::Long) => FloatToLong,
            (Kind::Float, _) => FloatToDouble,
            (_, Kind::Int) => DoubleToInt,
            (_, Kind::Long) => DoubleToLong,
            _ => DoubleToFloat,
        };
        self.apply(operation, to)
    }
}

/// Picks among the forms for int, long, float and double.
fn by_kind(kind: Kind, [int, long, float, double]: [Operation; 4]) -> Operation {
    match kind {
        Kind::Long => long,
        Kind::Float => float,
        Kind::Double => double,
        _ => int,
    }
}

fn operation(kind: Kind, operator: Operator) -> Operation {
    let integral = |int, long| if kind == Kind::Long { long } else { int };
    match operator {
        Operator::Add => by_kind(kind, [AddInt, AddLong, AddFloat, AddDouble]),
        Operator::Sub => by_kind(kind, [SubInt, SubLong, SubFloat, SubDouble]),
        Operator::Mul => by_kind(kind, [MulInt, MulLong, MulFloat, MulDouble]),
        Operator::Div => by_kind(kind, [DivInt, DivLong, DivFloat, DivDouble]),
        Operator::Rem => by_kind(kind, [RemInt, RemLong, RemFloat, RemDouble]),
        Operator::Shl => integral(ShlInt, ShlLong),
        Operator::Shr => integral(ShrInt, ShrLong),
        Operator::Ushr => integral(UshrInt, UshrLong),
        Operator::And => integral(AndInt, AndLong),
        Operator::Or => integral(OrInt, OrLong),
        Operator::Xor => integral(XorInt, XorLong),
    }
}
