//! Identity hashes: drawn on first request and kept in the header, since addresses change.

use std::cell::Cell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use minijvm_heap::Ref;

use super::lock_word::{self, LockWord, NEUTRAL};
use crate::Thread;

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
pub fn identity_hash(thread: &Thread, object: Ref) -> i32 {
    match lock_word::decode(object.lock_word().load(Acquire)) {
        LockWord::Hashed(hash) => hash as i32,
        _ => find_or_assign(thread, object) as i32,
    }
}

fn find_or_assign(thread: &Thread, object: Ref) -> u32 {
    let fresh = || thread.sync.hashes.next();
    loop {
        match lock_word::decode(object.lock_word().load(Acquire)) {
            LockWord::Hashed(hash) => return hash,
            LockWord::Neutral => {
                _ = object.lock_word().compare_exchange(NEUTRAL, lock_word::hashed(fresh()), Relaxed, Relaxed);
            }
            LockWord::Thin(_) => _ = thread.runtime().monitors.inflate(object),
            LockWord::Inflated(monitor) => match monitor.hash.load(Relaxed) {
                0 => _ = monitor.hash.compare_exchange(0, fresh(), Relaxed, Relaxed),
                hash => return hash,
            },
        }
    }
}
