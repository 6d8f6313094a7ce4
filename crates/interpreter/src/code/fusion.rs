//! Fuses common sequences of instructions, to save the dispatch between them.
//!
//! Only the first instruction's opcode changes. Its handler then runs the others where they lie, so a jump into the
//! middle, an exception or a reference map needs to know nothing about fusion.

use super::operation::mode;
use super::{CodeView, Mode, Opcode, Operation, sequences};

macro_rules! list {
    ($($($name:ident($($mode:tt)+)),+;)*) => {
        &[$(&[$(Operation::$name.with(mode!($($mode)+))),+]),*]
    };
}

/// The parts of each fused opcode, from [`Opcode::PLAIN`] on.
pub(crate) const FUSED: &[&[Opcode]] = sequences!(list);

const LONGEST: usize = 4;

/// Up to [`LONGEST`] opcodes in a row, the first in the lowest bits.
#[derive(Clone, Copy)]
struct Run(u64);

impl Run {
    /// What lies beyond the code reads as unresolved, which no sequence contains.
    const END: Run = Run(0).preceded_by(Operation::Unresolved.opcode());

    fn first(self) -> Opcode {
        Opcode(self.0 as u16)
    }

    const fn preceded_by(self, opcode: Opcode) -> Run {
        Run(self.0 << u16::BITS | opcode.0 as u64)
    }

    /// Its first opcodes, filled up with ones.
    fn cut_to(self, length: usize) -> Run {
        Run(self.0 | u64::MAX.unbounded_shl(length as u32 * u16::BITS))
    }

    const fn first_bucket(self) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - BUCKET_COUNT.ilog2())) as usize
    }
}

/// Each of [`FUSED`] as a run, filled up with ones.
static PATTERNS: [Run; FUSED.len()] = {
    let mut patterns = [Run(u64::MAX); FUSED.len()];
    let mut index = 0;
    while index < FUSED.len() {
        assert!(FUSED[index].len() <= LONGEST);
        let mut parts = FUSED[index];
        while let [earlier @ .., last] = parts {
            (patterns[index], parts) = (patterns[index].preceded_by(*last), earlier);
        }
        index += 1;
    }
    patterns
};

const BUCKET_COUNT: usize = (4 * FUSED.len()).next_power_of_two();
const EMPTY: u16 = u16::MAX;

/// An open-addressed table of positions in [`PATTERNS`].
static BUCKETS: [u16; BUCKET_COUNT] = {
    let mut buckets = [EMPTY; BUCKET_COUNT];
    let mut index = 0;
    while index < FUSED.len() {
        let mut bucket = PATTERNS[index].first_bucket();
        while buckets[bucket] != EMPTY {
            bucket = (bucket + 1) % BUCKET_COUNT;
        }
        buckets[bucket] = index as u16;
        index += 1;
    }
    buckets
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
pub(super) fn plain(code: CodeView, index: usize) -> Opcode {
    let opcode = code.cells[index].opcode();
    usize::from(opcode.0).checked_sub(Opcode::PLAIN).map_or(opcode, |fused| PATTERNS[fused].first())
}

/// The opcode of the longest sequence that `run` starts with.
#[inline]
fn longest(run: Run) -> Opcode {
    let (first, second) = (run.first(), Run(run.0 >> u16::BITS).first());
    if second == Operation::Unresolved.opcode() || FOLLOWERS[usize::from(first.0)] & bit_of(second) == 0 {
        return first;
    }
    (2..=LONGEST).rev().find_map(|length| fused(run.cut_to(length))).unwrap_or(first)
}

#[inline]
fn fused(run: Run) -> Option<Opcode> {
    let mut bucket = run.first_bucket();
    loop {
        let position = usize::from(BUCKETS[bucket]);
        if PATTERNS.get(position)?.0 == run.0 {
            return Some(Opcode((Opcode::PLAIN + position) as u16));
        }
        bucket = (bucket + 1) % BUCKET_COUNT;
    }
}

pub(super) fn fuse_all(code: CodeView) {
    let mut run = Run::END;
    for index in (0..code.cells.len()).rev().filter(|&index| code.origins[index].starts_instruction()) {
        run = run.preceded_by(plain(code, index));
        code.cells[index].publish(longest(run));
    }
}

/// Fuses again wherever a sequence could include the instruction at `index`, which has changed.
pub(super) fn fuse_around(code: CodeView, index: usize) {
    let is_start = |&start: &usize| code.origins[start].starts_instruction();
    let mut later = [Operation::Unresolved.opcode(); LONGEST - 1];
    for (opcode, start) in later.iter_mut().zip((index + 1..code.origins.len()).filter(is_start)) {
        *opcode = plain(code, start);
        if *opcode == Operation::Unresolved.opcode() {
            break;
        }
    }
    let mut run = later.into_iter().rfold(Run::END, Run::preceded_by);
    for start in (0..=index).rev().filter(is_start).take(LONGEST) {
        run = run.preceded_by(plain(code, start));
        code.cells[start].publish(longest(run));
    }
}
