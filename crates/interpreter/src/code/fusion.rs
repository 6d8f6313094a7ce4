//! Fuses common sequences of instructions, to save the dispatch between them.
//!
//! Only the first instruction's opcode changes. Its handler then runs the others where they lie, so a jump into the
//! middle, an exception or a reference map needs to know nothing about fusion.

use super::{Mode, Opcode, Operation, Text, sequences};

macro_rules! list {
    ($($($name:ident $mode:literal),+;)*) => {
        &[$(&[$(Operation::$name.with(Mode($mode))),+]),*]
    };
}

/// The parts of each fused opcode, from [`Opcode::PLAIN`] on. Sorted, so that common prefixes are neighbours.
pub(crate) const FUSED: &[&[Opcode]] = sequences!(list);

const LONGEST: usize = 4;

/// Up to [`LONGEST`] opcodes in a row, the first in the lowest bits.
#[derive(Clone, Copy, Default)]
struct Run(u64);

impl Run {
    fn first(self) -> Opcode {
        Opcode(self.0 as u16)
    }

    const fn preceded_by(self, opcode: Opcode) -> Run {
        Run(self.0 << u16::BITS | opcode.0 as u64)
    }
}

/// Each of [`FUSED`] as a run, and the bits that the run takes.
static PATTERNS: [(Run, u64); FUSED.len()] = {
    let mut patterns = [(Run(0), 0); FUSED.len()];
    let mut index = 0;
    while index < FUSED.len() {
        assert!(FUSED[index].len() <= LONGEST);
        let mut parts = FUSED[index];
        while let [earlier @ .., last] = parts {
            let (run, mask) = patterns[index];
            (patterns[index], parts) = ((run.preceded_by(*last), mask << u16::BITS | u16::MAX as u64), earlier);
        }
        index += 1;
    }
    patterns
};

/// For each plain opcode, the range of [`FUSED`] that starts with it.
static STARTING_WITH: [(u16, u16); Opcode::PLAIN] = {
    let mut ranges = [(0, 0); Opcode::PLAIN];
    let mut index = 0;
    while index < FUSED.len() {
        let range = &mut ranges[FUSED[index][0].0 as usize];
        if range.1 == 0 {
            range.0 = index as u16;
        } else {
            assert!(range.1 == index as u16, "sequences with one start must be neighbours");
        }
        range.1 = index as u16 + 1;
        index += 1;
    }
    ranges
};

/// One of 64 bits, which an opcode shares with few of those that commonly follow the same one.
const fn bit_of(opcode: Opcode) -> u64 {
    1 << (opcode.0.wrapping_mul(0x9e37) >> 10)
}

/// For each plain opcode, the bits of those that follow it in some sequence. Most runs need no search after this.
static FOLLOWERS: [u64; Opcode::PLAIN] = {
    let mut followers = [0; Opcode::PLAIN];
    let mut index = 0;
    while index < FUSED.len() {
        followers[FUSED[index][0].0 as usize] |= bit_of(FUSED[index][1]);
        index += 1;
    }
    followers
};

/// The opcode that the instruction at `index` would have now without fusion.
#[inline]
fn plain(text: Text, index: usize) -> Opcode {
    let opcode = text.cells[index].opcode();
    usize::from(opcode.0).checked_sub(Opcode::PLAIN).map_or(opcode, |fused| PATTERNS[fused].0.first())
}

/// The opcode of the longest sequence that `run` starts with. A sequence is listed after those that it starts with.
#[inline]
fn longest(run: Run) -> Opcode {
    let (first, second) = (run.first(), Run(run.0 >> u16::BITS).first());
    if second == Operation::Unresolved.opcode() || FOLLOWERS[usize::from(first.0)] & bit_of(second) == 0 {
        return first;
    }
    let (start, end) = STARTING_WITH[usize::from(first.0)];
    let (start, end) = (usize::from(start), usize::from(end));
    let found = PATTERNS[start..end].iter().rposition(|&(pattern, mask)| run.0 & mask == pattern.0);
    found.map_or(first, |found| Opcode((Opcode::PLAIN + start + found) as u16))
}

/// Goes backwards over the instructions at `indexes`, and fuses from each but the first `passed`.
fn fuse_backwards(text: Text, indexes: impl Iterator<Item = usize>, passed: usize) {
    // What lies beyond reads as unresolved, which no sequence contains.
    let mut run = Run::default().preceded_by(Operation::Unresolved.opcode());
    for (count, index) in indexes.enumerate() {
        run = run.preceded_by(plain(text, index));
        if count >= passed {
            text.cells[index].publish(longest(run));
        }
    }
}

pub(super) fn fuse_all(text: Text) {
    fuse_backwards(text, (0..text.cells.len()).rev().filter(|&index| text.origins[index].starts_instruction()), 0);
}

/// Fuses again wherever a sequence could include the instruction at `index`, which has changed.
pub(super) fn fuse_around(text: Text, index: usize) {
    let is_start = |&start: &usize| text.origins[start].starts_instruction();
    let later = (index + 1..text.origins.len()).filter(is_start).take(LONGEST - 1);
    let (last, passed) = later.fold((index, 0), |(_, passed), start| (start, passed + 1));
    fuse_backwards(text, (0..=last).rev().filter(is_start).take(passed + LONGEST), passed);
}
