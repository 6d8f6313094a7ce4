//! The inflated form of a lock: for an object that is contended, waited on, or both locked and hashed.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use minijvm_sys::futex;
use minijvm_sys::sync::AtomicU32;

/// The state of a lock that nobody holds. Any other has the thin form: an owner, and a count of re-entries.
pub(super) const NEUTRAL: u32 = 0;
/// One re-entry.
pub(super) const REENTRY: u32 = 1 << 2;
pub(super) const REENTRIES: u32 = 0xff * REENTRY;
const OWNER_SHIFT: u32 = 10;
/// The id of every owner is below this.
pub const OWNER_LIMIT: u32 = 1 << (u32::BITS - OWNER_SHIFT);

/// The state of a lock that the thread with this id has entered once.
#[inline(always)]
pub(super) fn locked_by(thread: u32) -> u32 {
    thread << OWNER_SHIFT
}

pub(super) fn owner(state: u32) -> Option<u32> {
    Some(state >> OWNER_SHIFT).filter(|&id| id != 0)
}

/// In a monitor's state: a thread may be asleep or queued, waiting to enter. The fast path never matches a state that has it.
const CONTENDED: u32 = 1;
/// In a monitor's state: the owner has notified threads, and wakes them when it lets go. Nor does it match this.
const NOTIFYING: u32 = 2;

/// Valid when all zero, which is how a free one is kept.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Monitor {
    /// A thin lock word, or neutral.
    pub(super) state: AtomicU32,
    /// Zero until the object's hash is asked for.
    pub(super) hash: AtomicU32,
    /// The threads that are entering or waiting. While there are any, the monitor stays inflated.
    users: AtomicU32,
    /// Re-entries that did not fit the state. While there are any, the state counts the most that it can.
    extra_reentries: AtomicU32,
}

/// How often a thread had entered a monitor, kept while it waits.
pub struct Reentries {
    counted: u32,
    extra: u32,
}

impl Monitor {
    pub(crate) fn owner(&self) -> Option<u32> {
        owner(self.state.load(Relaxed))
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.state.load(Relaxed) == NEUTRAL && self.users.load(Relaxed) == 0
    }

    pub(crate) fn add_user(&self) {
        self.users.fetch_add(1, Relaxed);
    }

    pub(crate) fn remove_user(&self) {
        self.users.fetch_sub(1, Relaxed);
    }

    pub(crate) fn try_acquire(&self, thread: u32) -> bool {
        self.try_take(locked_by(thread))
    }

    fn try_take(&self, locked: u32) -> bool {
        self.state.load(Relaxed) == NEUTRAL && self.state.compare_exchange(NEUTRAL, locked, Acquire, Relaxed).is_ok()
    }

    /// Takes the monitor, or gives the state in which its owner holds it. Either way it is then marked as contended,
    /// since others may be waiting too.
    pub(crate) fn acquire_or_mark(&self, thread: u32) -> Result<(), u32> {
        while !self.try_take(locked_by(thread) | CONTENDED) {
            let state = self.state.load(Relaxed);
            if state != NEUTRAL && self.state.compare_exchange(state, state | CONTENDED, Relaxed, Relaxed).is_ok() {
                return Err(state | CONTENDED);
            }
        }
        Ok(())
    }

    /// Sleeps until the monitor is ours.
    pub(crate) fn acquire(&self, thread: u32) {
        while let Err(state) = self.acquire_or_mark(thread) {
            futex::wait(&self.state, state, None);
        }
    }

    // The methods below are for the owner.

    pub(crate) fn reenter(&self) {
        if self.state.load(Relaxed) & REENTRIES == REENTRIES {
            self.extra_reentries.fetch_add(1, Relaxed);
        } else {
            self.state.fetch_add(REENTRY, Relaxed);
        }
    }

    /// Keeps the owner from letting go by the fast path.
    pub(crate) fn note_notification(&self) {
        self.state.fetch_or(NOTIFYING, Relaxed);
    }

    /// Undoes one entry. The last is a [`Monitor::release`].
    pub(crate) fn exit(&self, wake_queued: impl FnOnce()) {
        if self.extra_reentries.load(Relaxed) != 0 {
            self.extra_reentries.fetch_sub(1, Relaxed);
        } else if self.state.load(Relaxed) & REENTRIES != 0 {
            self.state.fetch_sub(REENTRY, Relaxed);
        } else {
            self.release(wake_queued);
        }
    }

    /// Lets go however often the owner has entered. It wakes one thread that sleeps, and `wake_queued` one that is
    /// suspended: that one may have to wait for the very carrier that sleeps here.
    pub(crate) fn release(&self, wake_queued: impl FnOnce()) -> Reentries {
        let extra = self.extra_reentries.load(Relaxed);
        self.extra_reentries.store(0, Relaxed);
        let state = self.state.swap(NEUTRAL, Release);
        if state & CONTENDED != 0 {
            futex::wake_one(&self.state);
            wake_queued();
        }
        Reentries { counted: state & REENTRIES, extra }
    }

    pub(crate) fn restore(&self, reentries: Reentries) {
        self.state.fetch_add(reentries.counted, Relaxed);
        self.extra_reentries.store(reentries.extra, Relaxed);
    }

    /// Returns to all zero, once no object names the monitor.
    pub(crate) fn reset(&self) {
        for word in [&self.state, &self.hash, &self.extra_reentries] {
            word.store(0, Relaxed);
        }
    }
}
