//! The old generation's side tables: a mark bit for each word, and where each run of 64 words slides to.
//!
//! Every word of a live object is marked, so an object's new address is its run's destination plus the marked words
//! before it in the run. Headers need no room for forwarding, and dead objects are never read.
//!
//! A third table holds the objects that the mark stack had no room for. It takes memory only where that happens.
//!
//! Only the collecting thread uses the tables, and only for addresses in the old generation.

use std::ops::Range;

use crate::memory::{DEFERRED_BITS, DESTINATIONS, MARK_BITS, OLD, SideTable, fill};
use crate::object::{ALIGNMENT, Address};

/// The bytes of heap that one `u64` of mark bits stands for.
const RUN: usize = 64 * ALIGNMENT;

pub(crate) fn mark_tables() -> [SideTable; 3] {
    [
        SideTable::new(MARK_BITS, |old_end| MARK_BITS + table_size::<u64>(old_end)),
        SideTable::new(DESTINATIONS, |old_end| DESTINATIONS + table_size::<u32>(old_end)),
        SideTable::new(DEFERRED_BITS, |old_end| DEFERRED_BITS + table_size::<u64>(old_end)),
    ]
}

/// The bytes of a table with an entry for each run up to `old_end`.
fn table_size<Entry>(old_end: usize) -> usize {
    (run_of(old_end) + 1) * size_of::<Entry>()
}

#[inline(always)]
fn run_of(address: usize) -> usize {
    (address - OLD) / RUN
}

#[inline(always)]
fn position_in_run(address: usize) -> usize {
    address / ALIGNMENT % 64
}

#[inline(always)]
fn bits<'a>(run: usize) -> &'a mut u64 {
    // SAFETY: the tables are mapped ahead of the old generation, and only the collecting thread uses them.
    unsafe { &mut *(MARK_BITS as *mut u64).add(run) }
}

/// In words, as a compressed reference is.
#[inline(always)]
fn destination<'a>(run: usize) -> &'a mut u32 {
    // SAFETY: as in `bits`.
    unsafe { &mut *(DESTINATIONS as *mut u32).add(run) }
}

fn deferred_bits<'a>(run: usize) -> &'a mut u64 {
    // SAFETY: as in `bits`.
    unsafe { &mut *(DEFERRED_BITS as *mut u64).add(run) }
}

/// Objects that wait to be scanned, in a set that has room for all and needs no search.
///
/// Each has a bit. The runs that have any are linked through their destinations, which marking doesn't need yet.
pub(super) struct Deferred {
    first_run: u32,
}

impl Deferred {
    const NO_RUN: u32 = u32::MAX;

    pub(super) fn new() -> Deferred {
        Deferred { first_run: Deferred::NO_RUN }
    }

    #[cold]
    pub(super) fn add(&mut self, object: Address) {
        let run = run_of(object.start());
        if *deferred_bits(run) == 0 {
            *destination(run) = self.first_run;
            self.first_run = run as u32;
        }
        *deferred_bits(run) |= 1 << position_in_run(object.start());
    }

    pub(super) fn take(&mut self) -> Option<Address> {
        if self.first_run == Deferred::NO_RUN {
            return None;
        }
        let run = self.first_run as usize;
        let position = deferred_bits(run).trailing_zeros() as usize;
        *deferred_bits(run) &= !(1 << position);
        if *deferred_bits(run) == 0 {
            self.first_run = *destination(run);
        }
        Some(Address::at(OLD + run * RUN + position * ALIGNMENT))
    }
}

#[inline(always)]
pub(super) fn is_marked(object: Address) -> bool {
    *bits(run_of(object.start())) >> position_in_run(object.start()) & 1 != 0
}

/// Marks an object's first word, which needs no look at the object.
#[inline(always)]
pub(super) fn mark_start(object: Address) {
    *bits(run_of(object.start())) |= 1 << position_in_run(object.start());
}

#[inline(always)]
pub(super) fn mark_whole(object: Address, size: usize) {
    let (first, last) = (object.start(), object.start() + size - ALIGNMENT);
    let (head, tail) = (u64::MAX << position_in_run(first), u64::MAX >> (63 - position_in_run(last)));
    if run_of(first) == run_of(last) {
        *bits(run_of(first)) |= head & tail;
    } else {
        *bits(run_of(first)) |= head;
        (run_of(first) + 1..run_of(last)).for_each(|run| *bits(run) = u64::MAX);
        *bits(run_of(last)) |= tail;
    }
}

/// The first word in `range` whose mark is `marked`, or the range's end.
#[inline(always)]
pub(super) fn find(range: Range<usize>, marked: bool) -> usize {
    let mut address = range.start;
    while address < range.end {
        let word = *bits(run_of(address));
        let matches = if marked { word } else { !word };
        let ahead = matches >> position_in_run(address);
        if ahead != 0 {
            return range.end.min(address + ahead.trailing_zeros() as usize * ALIGNMENT);
        }
        address = (address + 1).next_multiple_of(RUN);
    }
    range.end
}

/// Plans to slide the marked words of `used` together from `bottom` up. Returns where they will end.
pub(super) fn plan(used: Range<usize>, bottom: usize) -> usize {
    let mut next = (bottom / ALIGNMENT) as u32;
    for run in run_of(used.start)..=run_of(used.end) {
        *destination(run) = next;
        next += bits(run).count_ones();
    }
    next as usize * ALIGNMENT
}

/// Where the plan puts a marked object.
#[inline(always)]
pub(super) fn new_address(object: Address) -> Address {
    let run = run_of(object.start());
    let before = *bits(run) & !(u64::MAX << position_in_run(object.start()));
    Address::at((*destination(run) + before.count_ones()) as usize * ALIGNMENT)
}

pub(super) fn clear(used: Range<usize>) {
    // SAFETY: as in `bits`.
    unsafe { fill(MARK_BITS..MARK_BITS + table_size::<u64>(used.end), 0) };
}
