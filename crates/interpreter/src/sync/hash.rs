//! Identity hashes: drawn on first request and kept in the header, since addresses change.

use std::cell::Cell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::{Handle, Ref};

use crate::monitor_table::MonitorTable;
use crate::thread::Thread;

/// A thread's own xorshift generator, so that threads share nothing and a run can be repeated.
pub(super) struct HashSource(Cell<u32>);

impl Default for HashSource {
    fn default() -> HashSource {
        static SEEDS: AtomicU32 = AtomicU32::new(1);
        HashSource(Cell::new(SEEDS.fetch_add(2, Relaxed).wrapping_mul(0x9e37_79b9)))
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
