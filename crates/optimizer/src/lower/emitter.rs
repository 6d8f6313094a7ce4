//! Collects instructions, and lets them use the accumulators.

use minijvm_interpreter::optimizing::{Form, Instruction, Opcode, Origin};

use crate::bits::{Slots, bit};
use crate::graph::Place;

/// The slots whose values the integer and the floating-point accumulator hold.
pub(super) type Accumulated = [u16; 2];
pub(super) const NOTHING: Accumulated = [Origin::NO_SLOT; 2];
/// A method starts with its first argument in the accumulator.
pub(super) const AT_ENTRY: Accumulated = [0, Origin::NO_SLOT];

pub(super) struct Emitter {
    pub cells: Vec<Instruction>,
    pub origins: Vec<Origin>,
    /// The number of each cell's stop.
    pub stops: Vec<Option<usize>>,
    pub accumulated: Accumulated,
    pub place: Place,
    /// The stop of a loop's start, for its first instruction if that has none.
    pub poll: Option<usize>,
    /// The instruction that filled each accumulator, while nothing has needed the slot.
    producers: [Option<usize>; 2],
}

impl Emitter {
    pub(super) fn new(capacity: usize) -> Self {
        let (cells, origins, stops) =
            (Vec::with_capacity(capacity), Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { cells, origins, stops, accumulated: AT_ENTRY, place: Place::default(), poll: None, producers: [None; 2] }
    }

    /// Control may come here by a jump.
    pub(super) fn start_label(&mut self, accumulated: Accumulated) {
        (self.accumulated, self.producers) = (accumulated, [None; 2]);
    }

    /// Nothing later needs the values in the slots that are `last_read`.
    pub(super) fn emit(&mut self, mut instruction: Instruction, last_read: Slots, stop: Option<usize>) {
        let (operation, mut mode) = (instruction.opcode.operation(), instruction.opcode.mode());
        let (roles, slots, form) = (operation.roles(), instruction.operands(), operation.form());
        for operand in instruction.opcode.slot_inputs().rev() {
            match self.accumulated.iter().position(|&slot| slot == slots[operand]) {
                Some(held) if held == roles[operand].bank() && mode.accumulator().is_none() => {
                    mode = mode.with_accumulator(operand);
                }
                Some(held) => self.producers[held] = None,
                None => {}
            }
        }
        instruction.opcode = operation.with(mode);
        let stop = stop.or(self.poll.take());
        self.push(instruction, instruction.opcode, 0, stop);
        if form == Form::Call {
            self.start_label(NOTHING);
        }
        for bank in 0..2 {
            if self.accumulated[bank] < Slots::BITS as u16 && last_read & bit(self.accumulated[bank]) != 0 {
                self.drop_store(bank);
            }
        }
        if form.jumps() {
            self.producers = [None; 2];
        }
        if roles[0].is_output() {
            if let Some(stale) = self.accumulated.iter().position(|&slot| slot == instruction.a) {
                (self.accumulated[stale], self.producers[stale]) = (Origin::NO_SLOT, None);
            }
            self.accumulated[roles[0].bank()] = instruction.a;
            self.producers[roles[0].bank()] = (form != Form::Call).then(|| self.cells.len() - 1);
        }
    }

    /// Lets the instruction that filled an accumulator skip its store.
    fn drop_store(&mut self, bank: usize) {
        let Some(producer) = self.producers[bank].take() else { return };
        let stored = self.cells[producer].opcode;
        self.cells[producer].opcode = stored.operation().with(stored.mode().without_store());
        self.origins[producer].opcode = self.cells[producer].opcode;
        self.origins[producer + 1..].iter_mut().for_each(|origin| origin.unstored[bank] = true);
    }

    /// Adds a cell to the last instruction.
    pub(super) fn continue_with(&mut self, cell: Instruction, stop: Option<usize>) {
        self.push(cell, self.origins[self.origins.len() - 1].opcode, Origin::CONTINUATION, stop);
    }

    fn push(&mut self, cell: Instruction, opcode: Opcode, context: u16, stop: Option<usize>) {
        let (Place { scope, bci }, accumulated) = (self.place, self.accumulated);
        self.origins.push(Origin { opcode, source: scope, bci, context, accumulated, unstored: [false; 2] });
        self.cells.push(cell);
        self.stops.push(stop);
    }
}
