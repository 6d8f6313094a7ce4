//! Fuses common sequences of instructions, to save the dispatch between them.
//!
//! Only the first instruction's opcode changes. Its handler then runs the others where they lie, so a jump into the
//! middle, an exception or a reference map needs to know nothing about fusion.

use super::{Code, Mode, Opcode, Operation, Origin, sequences};

macro_rules! list {
    ($($($name:ident $mode:literal),+;)*) => {
        &[$(&[$(Operation::$name.with(Mode($mode))),+]),*]
    };
}

/// The parts of each fused opcode, from [`Opcode::PLAIN`] on. Sorted, so that common prefixes are neighbours.
pub(crate) const FUSED: &[&[Opcode]] = sequences!(list);

const LONGEST: usize = 4;

/// For each plain opcode, the range of [`FUSED`] that starts with it.
static STARTING_WITH: [(u16, u16); Opcode::PLAIN] = {
    let mut ranges = [(0, 0); Opcode::PLAIN];
    let mut index = 0;
    while index < FUSED.len() {
        assert!(FUSED[index].len() <= LONGEST);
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

/// The opcode that the instruction at `index` would have now without fusion.
fn plain(code: &Code, index: usize) -> Opcode {
    let opcode = code.at(index).opcode();
    usize::from(opcode.0).checked_sub(Opcode::PLAIN).map_or(opcode, |fused| FUSED[fused][0])
}

/// Gives the instruction at `index` the longest fused opcode that fits there.
pub(super) fn fuse_from(code: &Code, index: usize) {
    let first = plain(code, index);
    let (start, end) = STARTING_WITH[usize::from(first.0)];
    if start == end {
        return;
    }
    let mut run = [first; LONGEST];
    let (mut length, mut at) = (1, index);
    while length < LONGEST && run[length - 1].operation().form().falls_through() {
        at = code.after(at);
        run[length] = plain(code, at);
        length += 1;
    }
    let parts = |fused: &u16| FUSED[usize::from(*fused)];
    let fits =
        |fused: &u16| parts(fused)[1] == run[1] && run[..length].iter().take(parts(fused).len()).eq(parts(fused));
    let longest = (start..end).filter(fits).max_by_key(|fused| parts(fused).len());
    code.at(index).publish(longest.map_or(first, |fused| Opcode(Opcode::PLAIN as u16 + fused)));
}

/// Fuses again wherever a sequence could include the instruction at `index`, which has changed.
pub(super) fn fuse_around(code: &Code, index: usize) {
    let starts = (0..=index).rev().filter(|&start| code.origins[start].context != Origin::CONTINUATION);
    starts.take(LONGEST).for_each(|start| fuse_from(code, start));
}
