//! Collects instructions, lets them use the accumulators, and fills in jumps and frame offsets at the end.

use super::blocks::BlockId;
use super::{Translated, Untranslatable};
use crate::code::{Form, FrameLayout, Instruction, Opcode, Operation, Origin, Role};
use crate::stack::HEADER_SLOTS;

/// Inlining nested subroutines can multiply a method's size.
const MOST_CELLS: usize = 1 << 20;

/// Stands for no slot: in an accumulator that holds nothing known, and as the result of a void call.
pub(super) const NO_SLOT: u16 = u16::MAX;

/// A jump whose offset is still unknown.
struct Fixup {
    instruction: usize,
    /// Which of a switch's numbers; a branch has just `x`.
    case: Option<usize>,
    target: BlockId,
}

pub(super) struct Emitter {
    pub cells: Vec<Instruction>,
    pub origins: Vec<Origin>,
    pub bci: u16,
    pub context: u16,
    fixups: Vec<Fixup>,
    accumulated: [u16; 2],
    /// The last instruction, unless a jump may land after it.
    last: Option<usize>,
}

/// Which accumulator an operand uses.
fn bank(role: Role) -> usize {
    matches!(role, Role::InDouble | Role::OutDouble).into()
}

impl Emitter {
    pub(super) fn new(bytecode_length: usize) -> Self {
        let capacity = bytecode_length * 3 / 4 + 4;
        Self {
            cells: Vec::with_capacity(capacity),
            origins: Vec::with_capacity(capacity),
            bci: 0,
            context: Origin::OUTSIDE,
            fixups: Vec::new(),
            // A call leaves its first argument in the accumulator.
            accumulated: [0, NO_SLOT],
            last: None,
        }
    }

    pub(super) fn emit(&mut self, mut instruction: Instruction) {
        let (operation, mode) = (instruction.opcode.operation(), instruction.opcode.mode());
        let (roles, slots) = (operation.roles(), instruction.operands());
        let is_slot = |operand: usize| roles[operand].is_input() && !(operand == 2 && mode.has_constant());
        let at_hand = |&operand: &usize| is_slot(operand) && self.accumulated[bank(roles[operand])] == slots[operand];
        if let Some(operand) = [2, 1, 0].into_iter().find(at_hand) {
            instruction.opcode = operation.with(mode.with_accumulator(operand));
        }
        self.last = Some(self.cells.len());
        self.push(instruction, self.context);
        if operation.form() == Form::Call {
            self.accumulated = [NO_SLOT; 2];
        }
        if roles[0].is_output() {
            self.wrote(roles[0], instruction.a);
        }
    }

    fn push(&mut self, cell: Instruction, context: u16) {
        self.origins.push(Origin { opcode: cell.opcode, bci: self.bci, context, accumulated: self.accumulated });
        self.cells.push(cell);
    }

    fn wrote(&mut self, role: Role, slot: u16) {
        self.accumulated = self.accumulated.map(|held| if held == slot { NO_SLOT } else { held });
        self.accumulated[bank(role)] = slot;
    }

    /// Adds a cell to the last instruction.
    pub(super) fn continue_with(&mut self, cell: Instruction) {
        self.push(cell, Origin::CONTINUATION);
    }

    /// Makes the last instruction resolve itself when it first runs.
    pub(super) fn defer(&mut self) {
        self.last.inspect(|&last| self.cells[last].opcode = Operation::Unresolved.opcode());
    }

    /// If the last instruction wrote slot `from`, makes it write `to` instead.
    pub(super) fn retarget(&mut self, from: u16, to: u16) -> bool {
        let Some(last) = self.last else { return false };
        let role = self.origins[last].opcode.operation().roles()[0];
        let wrote_it = role.is_output() && self.cells[last].a == from;
        if wrote_it {
            self.cells[last].a = to;
            self.wrote(role, to);
        }
        wrote_it
    }

    /// Makes the last instruction, or one `case` of it, jump to `target`.
    pub(super) fn aim(&mut self, case: Option<usize>, target: BlockId) {
        self.fixups.extend(self.last.map(|instruction| Fixup { instruction, case, target }));
    }

    /// Starts `block` here, and gives its position. A jump to it from just before is dropped.
    pub(super) fn open(&mut self, block: BlockId, is_shared: bool) -> u32 {
        let is_last = |fixup: &mut Fixup| fixup.target == block && Some(fixup.instruction) == self.last;
        let ends_in_jump = self.last.is_some_and(|last| self.cells[last].opcode == Operation::Jump.opcode());
        let falls_in = ends_in_jump && self.fixups.pop_if(is_last).is_some();
        if falls_in {
            self.cells.pop();
            self.origins.pop();
        }
        if is_shared || !falls_in {
            self.accumulated = [NO_SLOT; 2];
        }
        self.last = None;
        self.cells.len() as u32
    }

    pub(super) fn check_size(&self) -> Translated {
        let too_large = Untranslatable("it has more than a million instructions once its subroutines are inlined");
        (self.cells.len() <= MOST_CELLS).then_some(()).ok_or(too_large)
    }

    pub(super) fn finish(&mut self, frame: FrameLayout, position: impl Fn(BlockId) -> u32) {
        for Fixup { instruction, case, target } in self.fixups.drain(..) {
            let offset = (position(target) as i32 - instruction as i32) * Instruction::SIZE as i32;
            match case {
                None => self.cells[instruction].x = offset as u32,
                Some(case) => self.cells[instruction + 1 + case / 4].set_number(case % 4, offset),
            }
        }
        let is_call = |opcode: Opcode| opcode.operation().form() == Form::Call;
        for (cell, origin) in self.cells.iter_mut().zip(&self.origins) {
            if origin.context != Origin::CONTINUATION && is_call(origin.opcode) {
                cell.a = cell.a.min(frame.size - 1);
                cell.b = frame.size + HEADER_SLOTS as u16;
            }
        }
    }
}
