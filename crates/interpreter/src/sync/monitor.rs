//! The inflated form of a lock: for an object that is contended, waited on, or both locked and hashed.

use std::cell::UnsafeCell;
use std::collections::VecDeque;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use minijvm_sys::futex;

use super::lock_word::{self, NEUTRAL, REENTRIES, REENTRY};
use super::parker::Parker;

/// In a monitor's state: a thread may be asleep, waiting to enter. The fast path never matches a state that has it.
const CONTENDED: u32 = 1;

/// Valid when all zero, which is how a free one is kept.
#[repr(C, align(32))]
pub(super) struct Monitor {
    /// A thin lock word, or neutral.
    pub(super) state: AtomicU32,
    /// Zero until the object's hash is asked for.
    pub(super) hash: AtomicU32,
    /// The threads that are entering or waiting. While there are any, the monitor stays inflated.
    users: AtomicU32,
    /// Re-entries that did not fit the state. While there are any, the state counts the most that it can.
    extra_reentries: AtomicU32,
    wait_set: UnsafeCell<Option<Box<WaitSet>>>,
}

/// Oldest first. A thread leaves it before it leaves `wait`, so the pointers are good.
type WaitSet = VecDeque<*const Parker>;

// SAFETY: only the monitor's owner uses the wait set.
unsafe impl Sync for Monitor {}

/// How often a thread had entered a monitor, kept while it waits.
pub(super) struct Reentries {
    counted: u32,
    extra: u32,
}

impl Monitor {
    pub(super) fn owner(&self) -> Option<u32> {
        lock_word::owner(self.state.load(Relaxed))
    }

    pub(super) fn is_idle(&self) -> bool {
        self.state.load(Relaxed) == NEUTRAL && self.users.load(Relaxed) == 0
    }

    /// Keeps the monitor inflated through any safepoint in `work`.
    pub(super) fn pinned<T>(&self, work: impl FnOnce() -> T) -> T {
        self.users.fetch_add(1, Relaxed);
        let result = work();
        self.users.fetch_sub(1, Relaxed);
        result
    }

    pub(super) fn try_acquire(&self, locked: u32) -> bool {
        self.state.load(Relaxed) == NEUTRAL && self.state.compare_exchange(NEUTRAL, locked, Acquire, Relaxed).is_ok()
    }

    /// Sleeps until the monitor is ours. Others may still be asleep then, so it stays marked as contended.
    pub(super) fn acquire(&self, locked: u32) {
        while !self.try_acquire(locked | CONTENDED) {
            let state = self.state.load(Relaxed);
            if state != NEUTRAL && self.state.compare_exchange(state, state | CONTENDED, Relaxed, Relaxed).is_ok() {
                futex::wait(&self.state, state | CONTENDED, None);
            }
        }
    }

    // The methods below are for the owner.

    pub(super) fn reenter(&self) {
        if self.state.load(Relaxed) & REENTRIES == REENTRIES {
            self.extra_reentries.fetch_add(1, Relaxed);
        } else {
            self.state.fetch_add(REENTRY, Relaxed);
        }
    }

    pub(super) fn exit(&self) {
        if self.extra_reentries.load(Relaxed) != 0 {
            self.extra_reentries.fetch_sub(1, Relaxed);
        } else if self.state.load(Relaxed) & REENTRIES != 0 {
            self.state.fetch_sub(REENTRY, Relaxed);
        } else {
            self.release();
        }
    }

    /// Lets go however often the owner has entered.
    pub(super) fn release(&self) -> Reentries {
        let extra = self.extra_reentries.load(Relaxed);
        self.extra_reentries.store(0, Relaxed);
        let state = self.state.swap(NEUTRAL, Release);
        if state & CONTENDED != 0 {
            futex::wake_one(&self.state);
        }
        Reentries { counted: state & REENTRIES, extra }
    }

    pub(super) fn restore(&self, reentries: Reentries) {
        self.state.fetch_add(reentries.counted, Relaxed);
        self.extra_reentries.store(reentries.extra, Relaxed);
    }

    pub(super) fn with_wait_set<T>(&self, work: impl FnOnce(&mut WaitSet) -> T) -> T {
        // SAFETY: the caller owns the monitor.
        work(unsafe { &mut *self.wait_set.get() }.get_or_insert_default())
    }

    /// Returns to all zero, once no object names the monitor.
    pub(super) fn reset(&self) {
        for word in [&self.state, &self.hash, &self.extra_reentries] {
            word.store(0, Relaxed);
        }
        // SAFETY: no other thread can reach the monitor.
        unsafe { *self.wait_set.get() = None };
    }
}
