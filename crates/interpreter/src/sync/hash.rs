//! Identity hashes: drawn on first request and kept in the header, since addresses change.

use std::cell::Cell;

use minijvm_heap::{Handle, Ref};

use crate::monitor_table::MonitorTable;
use crate::thread::Thread;

/// A thread's own xorshift generator, so that threads share nothing.
pub(super) struct HashSource(Cell<u32>);

/// Spreads neighbouring numbers apart. The seed is odd, because a generator that starts at zero stays there.
fn seed(number: u32) -> u32 {
    (number << 1 | 1).wrapping_mul(0x9e37_79b9)
}

impl Default for HashSource {
    fn default() -> HashSource {
        HashSource(Cell::new(seed(0)))
    }
}

impl HashSource {
    /// A positive `int`.
    fn next(&self) -> u32 {
        let mut state = self.0.get();
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        self.0.set(state);
        (state >> 1).max(1)
    }
}

/// Seeds the thread's hashes by its `Thread.getId`. The order in which threads attach would not do: it is a race, and
/// the VM's own helpers take part in it, so a run could not be repeated.
pub fn seed_hashes(thread: &Thread, java_id: i64) {
    thread.sync.hashes.0.set(seed(java_id as u32));
}

/// `System.identityHashCode`. Never a safepoint.
#[inline]
pub fn identity_hash(thread: &Thread, object: Handle) -> i32 {
    // SAFETY: hashing is no safepoint.
    hash_of(thread, unsafe { object.raw() })
}

#[inline]
pub(crate) fn hash_of(thread: &Thread, object: Ref) -> i32 {
    MonitorTable::lock_of(object).hash(|| thread.sync.hashes.next()) as i32
}
