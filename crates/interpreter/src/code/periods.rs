//! Tells which code a suspended frame may be in. Such frames lie in the heap, where no walk of the stacks finds them.
//!
//! Each search for unused code ends a *period*. Frames that are suspended in a period hold an object, that period's
//! *token*, and their code notes the period. Once the collector has found a token dead, none of those frames is left.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use minijvm_heap::{Handle, Weak, push_pruning};
use parking_lot::Mutex;

#[derive(Default)]
pub struct Periods {
    /// It changes only while the world is stopped.
    current: AtomicU64,
    tokens: Mutex<Vec<(u64, Weak)>>,
}

impl Periods {
    pub fn current(&self) -> u64 {
        self.current.load(Relaxed)
    }

    pub fn add_token(&self, period: u64, token: Handle) {
        push_pruning(&mut self.tokens.lock(), (period, Weak::new(token)), |(_, token)| token.is_cleared());
    }

    /// Starts the next period, and gives those that still have a token.
    pub(crate) fn advance(&self) -> BTreeSet<u64> {
        self.current.fetch_add(1, Relaxed);
        self.tokens.lock().iter().filter(|(_, token)| !token.is_cleared()).map(|&(period, _)| period).collect()
    }
}

/// The first and the last period in which a frame was suspended in some code. A stop of the world orders the accesses.
pub(crate) struct Suspensions {
    first: AtomicU64,
    last: AtomicU64,
}

impl Suspensions {
    pub(crate) fn none() -> Self {
        Suspensions { first: AtomicU64::new(u64::MAX), last: AtomicU64::new(0) }
    }

    /// Most calls write nothing, so that processors go on sharing the cache line.
    pub(crate) fn note(&self, period: u64) {
        if period < self.first.load(Relaxed) || period > self.last.load(Relaxed) {
            self.first.fetch_min(period, Relaxed);
            self.last.fetch_max(period, Relaxed);
        }
    }

    pub(crate) fn may_be_in(&self, periods: &BTreeSet<u64>) -> bool {
        periods.range(self.first.load(Relaxed)..).next().is_some_and(|&period| period <= self.last.load(Relaxed))
    }
}
