//! Collects instructions, lets them use the accumulators, and fills in jumps and frame offsets at the end.

use super::blocks::BlockId;
use super::{Translated, Untranslatable};
use crate::code::{Fixup, Form, FrameLayout, Instruction, Operation, Origin, Role};
use crate::stack::HEADER_SLOTS;

/// Inlining nested subroutines can multiply a method's size.
const MOST_CELLS: usize = 1 << 20;

pub(super) struct Emitter {
    pub cells: Vec<Instruction>,
    pub origins: Vec<Origin>,
    pub bci: u16,
    pub context: u16,
    fixups: Vec<Fixup<BlockId>>,
    accumulated: [u16; 2],
    /// The instruction that filled each accumulator, while its store to the slot may yet prove needless.
    producers: [Option<usize>; 2],
    /// The last instruction, unless a jump may land after it.
    last: Option<usize>,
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
            accumulated: [0, Origin::NO_SLOT],
            producers: [None; 2],
            last: None,
        }
    }

    pub(super) fn emit(&mut self, instruction: Instruction) {
        self.emit_consuming(instruction, |_| false);
    }

    /// `is_last_use` tells whether nothing after this instruction needs the value that it reads from a slot.
    #[inline]
    pub(super) fn emit_consuming(&mut self, mut instruction: Instruction, is_last_use: impl Fn(u16) -> bool) {
        let (operation, mode) = (instruction.opcode.operation(), instruction.opcode.mode());
        let (roles, slots) = (operation.roles(), instruction.operands());
        let mut taken = None;
        for operand in instruction.opcode.slot_inputs().rev() {
            let Some(held) = self.accumulated.iter().position(|&slot| slot == slots[operand]) else { continue };
            if taken.is_none() && held == roles[operand].bank() {
                instruction.opcode = operation.with(mode.with_accumulator(operand));
                taken = Some(held);
            } else {
                self.producers[held] = None;
            }
        }
        self.last = Some(self.cells.len());
        self.push(instruction, self.context);
        if let Some(bank) = taken.filter(|&bank| is_last_use(self.accumulated[bank])) {
            self.drop_store(bank);
        }
        if operation.form() == Form::Call {
            self.accumulated = [Origin::NO_SLOT; 2];
        }
        if roles[0].is_output() {
            self.wrote(roles[0], instruction.a);
            self.producers[roles[0].bank()] = self.last;
        }
        // The code at a jump's target reads slots, and a callee's return always writes one.
        if operation.form() == Form::Call || operation.form().jumps() {
            self.producers = [None; 2];
        }
    }

    /// Lets the instruction that filled an accumulator skip its store.
    fn drop_store(&mut self, bank: usize) {
        let Some(producer) = self.producers[bank].take() else { return };
        let stored = self.origins[producer].opcode;
        let unstored = stored.operation().with(stored.mode().without_store());
        self.origins[producer].opcode = unstored;
        if self.cells[producer].opcode == stored {
            self.cells[producer].opcode = unstored;
        }
        self.origins[producer + 1..].iter_mut().for_each(|origin| origin.unstored[bank] = true);
    }

    #[inline(always)]
    fn push(&mut self, cell: Instruction, context: u16) {
        self.origins.push(Origin {
            opcode: cell.opcode,
            source: 0,
            bci: self.bci,
            context,
            accumulated: self.accumulated,
            unstored: [false; 2],
        });
        self.cells.push(cell);
    }

    fn wrote(&mut self, role: Role, slot: u16) {
        self.accumulated = self.accumulated.map(|held| if held == slot { Origin::NO_SLOT } else { held });
        self.accumulated[role.bank()] = slot;
    }

    /// Adds a cell to the last instruction.
    pub(super) fn continue_with(&mut self, cell: Instruction) {
        self.push(cell, Origin::CONTINUATION);
    }

    /// Makes the last instruction resolve itself when it first runs.
    pub(super) fn defer(&mut self) {
        if let Some(last) = self.last {
            self.cells[last].opcode = Operation::Unresolved.opcode();
        }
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
        let is_last = |fixup: &mut Fixup<BlockId>| fixup.target == block && Some(fixup.instruction) == self.last;
        let ends_in_jump = self.last.is_some_and(|last| self.cells[last].opcode == Operation::Jump.opcode());
        let falls_in = ends_in_jump && self.fixups.pop_if(is_last).is_some();
        if falls_in {
            self.cells.pop();
            self.origins.pop();
        }
        if is_shared || !falls_in {
            self.accumulated = [Origin::NO_SLOT; 2];
        }
        (self.last, self.producers) = (None, [None; 2]);
        self.cells.len() as u32
    }

    /// Each instruction counts `weight` times.
    pub(super) fn check_size(&self, weight: usize) -> Translated {
        let too_large = Untranslatable("it is too large once its subroutines are inlined");
        if self.cells.len() * weight > MOST_CELLS { Err(too_large) } else { Ok(()) }
    }

    pub(super) fn finish(&mut self, frame: FrameLayout, position: impl Fn(BlockId) -> u32) {
        for fixup in &self.fixups {
            fixup.apply(&mut self.cells, position(fixup.target));
        }
        for (cell, origin) in self.cells.iter_mut().zip(&self.origins) {
            if origin.starts_instruction() && origin.opcode.operation().form() == Form::Call {
                cell.a = cell.a.min(frame.size - 1);
                cell.b = frame.size + HEADER_SLOTS as u16;
            }
        }
    }
}
