//! The operand stack as the translator sees it: where each value is, not what it is.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::Shuffle;

use super::emitter::Emitter;
use super::{MALFORMED, Translated, Untranslatable};
use crate::code::{Instruction, Mode, Operand, Operation, Place};

/// Slot numbers are 16 bits, and a callee's frame starts a little past the last.
const MOST_SLOTS: usize = 65_000;

/// One entry for each value, of either width. Entry `n` has the home slot `locals + n`.
pub(super) struct Operands {
    entries: Vec<Operand>,
    /// For each slot, how many entries read it.
    readers: Vec<u16>,
    locals: usize,
    max_stack: usize,
    slots_used: usize,
}

/// Emits `destination = operand`.
pub(super) fn emit_move(out: &mut Emitter, destination: u16, operand: Operand) {
    let operation = match operand.kind {
        Kind::Reference => Operation::MoveRef,
        Kind::Double => Operation::MoveDouble,
        _ => Operation::Move,
    };
    let instruction = Instruction { a: destination, ..Instruction::new(operation) };
    match operand.place {
        Place::Slot(source) => out.emit(Instruction { c: source, ..instruction }),
        Place::Constant(bits) => {
            out.emit(Instruction { opcode: operation.with(Mode::CONSTANT), ..instruction }.with_xy(bits as u64))
        }
        Place::ReturnAddress(_) => {}
    }
}

impl Operands {
    pub(super) fn new(locals: u16, max_stack: u16) -> Self {
        // One more than declared: comparing with zero pushes the zero.
        let (locals, max_stack) = (usize::from(locals), usize::from(max_stack) + 1);
        // Every entry may be away from home, in a slot above all the homes.
        let readers = vec![0; locals + 2 * max_stack + 1];
        Self { entries: Vec::with_capacity(max_stack), readers, locals, max_stack, slots_used: locals + 1 }
    }

    pub(super) fn most_slots(&self) -> usize {
        self.readers.len() + 1
    }

    pub(super) fn slots_used(&self) -> Translated<u16> {
        let fits = self.slots_used <= MOST_SLOTS;
        fits.then_some(self.slots_used as u16).ok_or(Untranslatable("its frame needs more than 65,000 slots"))
    }

    pub(super) fn entries(&self) -> &[Operand] {
        &self.entries
    }

    pub(super) fn home(&self, position: usize) -> u16 {
        (self.locals + position) as u16
    }

    pub(super) fn is_read(&self, slot: u16) -> bool {
        self.readers[usize::from(slot)] != 0
    }

    pub(super) fn is_temporary(&self, slot: u16) -> bool {
        usize::from(slot) >= self.locals
    }

    /// The position of the lowest of the top `count` entries.
    pub(super) fn below(&self, count: usize) -> Translated<usize> {
        self.entries.len().checked_sub(count).ok_or(MALFORMED)
    }

    pub(super) fn top(&self, depth: usize) -> Translated<Operand> {
        Ok(self.entries[self.below(depth + 1)?])
    }

    #[inline(always)]
    fn count(&mut self, place: Place, change: i16) {
        if let Place::Slot(slot) = place {
            let readers = &mut self.readers[usize::from(slot)];
            *readers = readers.wrapping_add_signed(change);
        }
    }

    fn relocate(&mut self, position: usize, place: Place) {
        self.count(self.entries[position].place, -1);
        self.count(place, 1);
        self.entries[position].place = place;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, operand: Operand) -> Translated {
        if self.entries.len() == self.max_stack {
            return Err(MALFORMED);
        }
        self.count(operand.place, 1);
        self.entries.push(operand);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push_slot(&mut self, kind: Kind, slot: u16) -> Translated {
        self.push(Operand { kind: kind.widened(), place: Place::Slot(slot) })
    }

    #[inline(always)]
    pub(super) fn push_constant(&mut self, kind: Kind, bits: i64) -> Translated {
        self.push(Operand { kind, place: Place::Constant(bits) })
    }

    /// Pushes a result, and gives the slot to write it to.
    #[inline(always)]
    pub(super) fn push_result(&mut self, kind: Kind) -> Translated<u16> {
        let slot = self.free_slot(self.entries.len());
        self.push_slot(kind, slot).map(|()| slot)
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Translated<Operand> {
        let operand = self.entries.pop().ok_or(MALFORMED)?;
        self.count(operand.place, -1);
        Ok(operand)
    }

    pub(super) fn truncate(&mut self, length: usize) {
        while self.entries.len() > length {
            _ = self.pop();
        }
    }

    /// The first slot that no entry reads, from the home of `position` on.
    #[inline(always)]
    fn free_slot(&mut self, position: usize) -> u16 {
        let mut slot = self.locals + position;
        while self.readers[slot] != 0 {
            slot += 1;
        }
        self.slots_used = self.slots_used.max(slot + 1);
        slot as u16
    }

    /// The slot of the entry at `position`. A constant is first put in one.
    #[inline(always)]
    pub(super) fn slot_at(&mut self, out: &mut Emitter, position: usize) -> u16 {
        if let Place::Slot(slot) = self.entries[position].place { slot } else { self.materialize(out, position) }
    }

    fn materialize(&mut self, out: &mut Emitter, position: usize) -> u16 {
        let slot = self.free_slot(position);
        emit_move(out, slot, self.entries[position]);
        self.relocate(position, Place::Slot(slot));
        slot
    }

    /// Makes the entries that read `from` read `to`.
    pub(super) fn redirect(&mut self, from: u16, to: u16) {
        let mut positions = (0..self.entries.len()).rev();
        while self.is_read(from)
            && let Some(position) = positions.find(|&position| self.entries[position].place == Place::Slot(from))
        {
            self.relocate(position, Place::Slot(to));
        }
    }

    /// Copies `slot` elsewhere if entries still need the value that is about to be overwritten.
    pub(super) fn evacuate(&mut self, out: &mut Emitter, slot: u16) {
        if !self.is_read(slot) {
            return;
        }
        let Some(position) = self.entries.iter().position(|entry| entry.place == Place::Slot(slot)) else { return };
        let home_is_free = !self.is_read(self.home(position));
        let refuge = self.free_slot(if home_is_free { position } else { self.entries.len() });
        emit_move(out, refuge, self.entries[position]);
        self.redirect(slot, refuge);
    }

    /// Moves the entries at `positions` to their home slots, where a jump's target expects them.
    pub(super) fn send_home(&mut self, out: &mut Emitter, positions: std::ops::Range<usize>) {
        for position in positions {
            let home = self.home(position);
            self.slots_used = self.slots_used.max(self.locals + position + 1);
            if self.entries[position].place == Place::Slot(home) || self.entries[position].kind == Kind::Void {
                continue;
            }
            self.evacuate(out, home);
            emit_move(out, home, self.entries[position]);
            self.relocate(position, Place::Slot(home));
        }
    }

    pub(super) fn swap_top(&mut self) -> Translated {
        let lower = self.below(2)?;
        self.entries.swap(lower, lower + 1);
        Ok(())
    }

    /// `dup`, `pop` and `swap` in all their forms only rearrange entries.
    pub(super) fn shuffle(&mut self, shuffle: Shuffle) -> Translated {
        // The bytecode counts a long or a double as two words; the upper one is left empty here.
        let (mut remaining, pushed) = shuffle.effect();
        let mut words = [None; 4];
        while remaining > 0 {
            let operand = self.pop()?;
            remaining = remaining.checked_sub(operand.kind.slots().max(1)).ok_or(MALFORMED)?;
            words[remaining] = Some(operand);
        }
        pushed.iter().filter_map(|&word| words[word]).try_for_each(|operand| self.push(operand))
    }
}
