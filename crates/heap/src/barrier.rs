//! The write barrier, and the remembered set that it feeds: the slots outside the young generation that point into it.
//!
//! The set has one bit for each slot. Two levels of summary bytes lead a young collection to the bits that are set,
//! so its cost follows the entries and not the old generation's size. Adding takes no lock, no thread and no call.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use crate::StartError;
use crate::memory::{MIB, REMEMBERED_BITS, REMEMBERED_SUMMARIES, Region, SideTable, YOUNG};
use crate::object::{REFERENCE_SIZE, Ref, Slot};

/// The bytes of heap that a word of bits, a fine summary byte and a coarse one stand for.
const WORD_SPAN: usize = 64 * REFERENCE_SIZE;
const FINE_SPAN: usize = 8 * WORD_SPAN;
const COARSE_SPAN: usize = 64 * FINE_SPAN;
const COARSE: usize = REMEMBERED_SUMMARIES;
const FINE: usize = REMEMBERED_SUMMARIES + MIB;
const SUMMARIES_END: usize = FINE + YOUNG / FINE_SPAN;

/// Maps both tables of summary bytes whole. They last as long as the result.
pub(crate) fn map_summaries() -> Result<Region, StartError> {
    let mut summaries = Region::sparse(REMEMBERED_SUMMARIES);
    summaries.reserve_to(SUMMARIES_END)?;
    summaries.grow_to(SUMMARIES_END)?;
    Ok(summaries)
}

/// The bits for the slots of one space.
pub(crate) const fn remembered_bits(space_start: usize) -> SideTable {
    SideTable::new(word_address(space_start), |space_end| word_address(space_end.next_multiple_of(COARSE_SPAN)))
}

#[inline(always)]
const fn word_address(address: usize) -> usize {
    REMEMBERED_BITS + address / WORD_SPAN * 8
}

#[inline(always)]
fn word(address: usize) -> &'static AtomicU64 {
    // SAFETY: a space grows its `remembered_bits` over an address before any slot is placed there.
    unsafe { AtomicU64::from_ptr(word_address(address) as *mut u64) }
}

#[inline(always)]
fn bit(slot: Slot) -> u64 {
    1 << (slot.0 / REFERENCE_SIZE % 64)
}

#[inline(always)]
fn summary(table: usize, index: usize) -> &'static AtomicU8 {
    // SAFETY: `map_summaries` maps both tables whole, before the first object exists.
    unsafe { AtomicU8::from_ptr((table + index) as *mut u8) }
}

/// The barrier: every store of a reference ends here.
#[inline(always)]
pub(crate) fn record(slot: Slot, value: Option<Ref>) {
    if slot.0 < YOUNG && value.is_some_and(Ref::is_young) && !is_remembered(slot) {
        minijvm_sys::sync::set_bits(word(slot.0), bit(slot));
        summarize(slot);
    }
}

/// The barrier for old slots that were written in bulk. Unless they are few, it adds them unseen. So however often an
/// array is shifted, only the next young collection reads it.
pub(crate) fn record_all(first: Slot, count: usize) {
    const FEW: usize = 16;
    let slot = |index: usize| Slot(first.0 + index * REFERENCE_SIZE);
    if count <= FEW {
        return (0..count).for_each(|index| record(slot(index), slot(index).get()));
    }
    let mut done = 0;
    while done < count {
        done += record_run(slot(done), count - done);
    }
}

/// Adds as many of `count` slots as share a word of bits with the first, and gives their number.
#[inline(always)]
fn record_run(first: Slot, count: usize) -> usize {
    let skipped = bit(first).trailing_zeros() as usize;
    let count = count.min(64 - skipped);
    let bits = u64::MAX >> (64 - count) << skipped;
    if word(first.0).load(Relaxed) & bits != bits {
        word(first.0).fetch_or(bits, Relaxed);
        summarize(first);
    }
    count
}

/// Adds a slot while the world is stopped, which saves the atomic instruction.
#[inline(always)]
pub(crate) fn remember_alone(slot: Slot) {
    word(slot.0).store(word(slot.0).load(Relaxed) | bit(slot), Relaxed);
    summarize(slot);
}

#[inline(always)]
fn summarize(slot: Slot) {
    summary(FINE, slot.0 / FINE_SPAN).store(1, Relaxed);
    summary(COARSE, slot.0 / COARSE_SPAN).store(1, Relaxed);
}

#[inline(always)]
pub(crate) fn is_remembered(slot: Slot) -> bool {
    word(slot.0).load(Relaxed) & bit(slot) != 0
}

/// Removes the slots of a space from the set and visits each. The visitor may put its slot back.
pub(crate) fn drain(space: Range<usize>, mut visit: impl FnMut(Slot)) {
    let take = |flag: &AtomicU8| {
        let was_set = flag.load(Relaxed) != 0;
        if was_set {
            flag.store(0, Relaxed);
        }
        was_set
    };
    let coarse_indexes = space.start / COARSE_SPAN..space.end.div_ceil(COARSE_SPAN);
    for coarse in coarse_indexes.filter(|&index| take(summary(COARSE, index))) {
        for fine in (coarse * 64..(coarse + 1) * 64).filter(|&index| take(summary(FINE, index))) {
            for first in (fine * FINE_SPAN..(fine + 1) * FINE_SPAN).step_by(WORD_SPAN) {
                let mut bits = word(first).load(Relaxed);
                word(first).store(0, Relaxed);
                while bits != 0 {
                    visit(Slot(first + bits.trailing_zeros() as usize * REFERENCE_SIZE));
                    bits &= bits - 1;
                }
            }
        }
    }
}
