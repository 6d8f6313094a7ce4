//! Which slots of a frame hold references, worked out from the register form when a collection first asks.
//!
//! A local counts while every path has left a reference in it, so it keeps its object alive as on HotSpot. A
//! temporary counts while some path will still read it as a reference. Neither can be a slot that was never written.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::{Instruction as Bytecode, Invocation};
use smallvec::SmallVec;

use super::{Code, Operation, Place, Role};
use crate::signature;

/// One row of bits for each cell, a bit for each slot.
pub(super) struct ReferenceMaps {
    words: usize,
    bits: Box<[u64]>,
}

type Row = SmallVec<[u64; 2]>;

fn set(row: &mut [u64], slot: u16, value: bool) {
    let (word, bit) = (&mut row[usize::from(slot / 64)], 1 << (slot % 64));
    *word = if value { *word | bit } else { *word & !bit };
}

impl ReferenceMaps {
    pub(super) fn of(code: &Code) -> Self {
        let (locals, temporaries) = (Self::locals_holding_references(code), Self::live_references(code));
        let mut is_local = locals.empty_row();
        (0..code.frame.locals).for_each(|slot| set(&mut is_local, slot, true));
        let rows = locals.bits.iter().zip(&temporaries.bits).zip(is_local.iter().cycle());
        Self { words: locals.words, bits: rows.map(|((local, live), mask)| local & mask | live & !mask).collect() }
    }

    pub(super) fn slots(&self, code: &Code, index: usize, in_call: bool) -> impl Iterator<Item = usize> {
        // During a call the arguments are the callee's, and the result is not written yet.
        let later = if in_call { code.after(index) } else { index };
        let result = in_call.then(|| usize::from(code.at(index).operand(0)));
        let locals = usize::from(code.frame.locals);
        let temporaries = self.ones(later).filter(move |&slot| slot >= locals && Some(slot) != result);
        self.ones(index).take_while(move |&slot| slot < locals).chain(temporaries)
    }

    fn filled(code: &Code, word: u64) -> Self {
        let words = usize::from(code.frame.size).div_ceil(64);
        Self { words, bits: vec![word; words * code.origins.len()].into() }
    }

    fn empty_row(&self) -> Row {
        Row::from_elem(0, self.words)
    }

    fn row(&self, index: usize) -> &[u64] {
        &self.bits[index * self.words..][..self.words]
    }

    fn ones(&self, index: usize) -> impl Iterator<Item = usize> {
        self.row(index).iter().enumerate().flat_map(|(number, &word)| {
            let remaining = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            remaining.take_while(|&word| word != 0).map(move |word| number * 64 + word.trailing_zeros() as usize)
        })
    }

    /// Combines `row` into the row at `index`, and tells whether that changed it.
    fn merge(&mut self, index: usize, row: &[u64], combine: impl Fn(u64, u64) -> u64) -> bool {
        let mut changed = false;
        for (word, &other) in self.bits[index * self.words..].iter_mut().zip(row) {
            changed |= combine(*word, other) != *word;
            *word = combine(*word, other);
        }
        changed
    }

    /// Forwards: a slot holds a reference if it does on every way here.
    fn locals_holding_references(code: &Code) -> Self {
        let mut maps = Self::filled(code, u64::MAX);
        let mut row = maps.empty_row();
        for (slot, kind) in signature::argument_kinds(&code.method()).enumerate() {
            set(&mut row, slot as u16, kind == Kind::Reference);
        }
        maps.merge(0, &row, |a, b| a & b);
        let mut pending = std::collections::BTreeSet::from([0]);
        while let Some(index) = pending.pop_first() {
            row.copy_from_slice(maps.row(index));
            for handler in code.catchers_at(index).map(|catcher| catcher.target as usize) {
                if maps.merge(handler, &row, |a, b| a & b) {
                    pending.insert(handler);
                }
            }
            if let Some((slot, is_reference)) = output(code, index) {
                set(&mut row, slot, is_reference);
            }
            for next in code.successors(index) {
                if maps.merge(next, &row, |a, b| a & b) {
                    pending.insert(next);
                }
            }
        }
        maps
    }

    /// Backwards: a slot is a live reference if some way from here reads it as one before writing it.
    fn live_references(code: &Code) -> Self {
        let mut maps = Self::filled(code, 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for index in code.instructions().rev() {
                let mut row = maps.empty_row();
                for next in code.successors(index) {
                    row.iter_mut().zip(maps.row(next)).for_each(|(word, other)| *word |= other);
                }
                if code.operation(index).has_result() {
                    set(&mut row, code.at(index).operand(0), false);
                }
                reference_inputs(code, index, |slot| set(&mut row, slot, true));
                changed |= maps.merge(index, &row, |a, b| a | b);
            }
        }
        maps
    }
}

/// The descriptor of the call at `index`, and whether it has a receiver. `multianewarray` has neither.
fn call_signature(code: &Code, index: usize) -> Option<(&str, bool)> {
    let pool = code.position(index).0.declaration.file().pool();
    match code.bytecode(index) {
        Bytecode::Invoke(invocation, entry) => Some((pool.member(entry)?.descriptor, invocation != Invocation::Static)),
        Bytecode::InvokeDynamic(entry) => Some((pool.dynamic(entry)?.descriptor, false)),
        _ => None,
    }
}

/// The slot that the instruction writes, and whether with a reference.
pub(super) fn output(code: &Code, index: usize) -> Option<(u16, bool)> {
    let operation = code.operation(index);
    let is_reference = match operation.roles()[0] {
        Role::OutRef => true,
        Role::Result if operation == Operation::NewMultiArray => true,
        Role::Result => {
            call_signature(code, index).is_some_and(|(it, _)| signature::result_kind(it) == Kind::Reference)
        }
        Role::Out | Role::OutDouble => false,
        _ => return None,
    };
    Some((code.at(index).operand(0), is_reference))
}

fn reference_inputs(code: &Code, index: usize, mut read: impl FnMut(u16)) {
    let (opcode, ip) = (code.origins[index].opcode, code.at(index));
    let roles = opcode.operation().roles();
    if roles[0] == Role::Result {
        let Some((descriptor, has_receiver)) = call_signature(code, index) else { return };
        let arguments = ip.argument_slots(opcode.mode()).zip(signature::passed_kinds(descriptor, has_receiver));
        arguments.filter(|&(_, kind)| kind == Kind::Reference).for_each(|(slot, _)| read(slot));
    } else if let Some(steps) = code.steps.as_ref().filter(|_| opcode.operation() == Operation::Step) {
        for operand in &steps.stacks[ip.fixed_y() as usize] {
            if let (Kind::Reference, Place::Slot(slot)) = (operand.kind, operand.place) {
                read(slot);
            }
        }
    } else {
        opcode
            .slot_inputs()
            .filter(|&operand| roles[operand] == Role::InRef)
            .for_each(|operand| read(ip.operand(operand)));
    }
}
