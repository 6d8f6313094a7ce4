//! Waiting for a monitor, in steps that a virtual thread can be suspended between.

use std::hint::spin_loop;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use minijvm_heap::Handle;

use super::locking::inflate;
use super::state::{Wait, show, wake, wake_notified};
use crate::locks::{Monitor, NOTIFIED, Reentries};
use crate::monitor_table::MonitorTable;
use crate::peer::Peer;
use crate::thread::Thread;

/// Most critical sections are short, so a thread retries this often, each time after twice the delay, before it sleeps.
const SPIN_ROUNDS: u32 = 7;

/// A monitor that a thread is entering or waiting on. It stays inflated meanwhile, and its object must be kept alive.
pub struct Contention {
    index: u32,
    /// The thread's place in the monitor's queues.
    ticket: u64,
}

impl Contention {
    pub fn over(object: Handle) -> Contention {
        static TICKETS: AtomicU64 = AtomicU64::new(0);
        let index = inflate(object);
        MonitorTable::monitor(index).add_user();
        Contention { index, ticket: TICKETS.fetch_add(1, Relaxed) }
    }

    fn monitor(&self) -> &'static Monitor {
        MonitorTable::monitor(self.index)
    }

    /// Tells whether the monitor came free soon.
    pub(super) fn spin_to_enter(&self, thread: &Thread) -> bool {
        for round in 0..SPIN_ROUNDS {
            if self.monitor().try_acquire(thread.lock_id()) {
                return true;
            }
            (0..1 << round).for_each(|_| spin_loop());
        }
        false
    }

    /// Leaves the thread shown as blocked.
    pub(super) fn block_to_enter(&self, thread: &Thread, object: Handle) {
        let (monitor, id) = (self.monitor(), thread.lock_id());
        show(thread, Wait::Monitor(object));
        thread.mutator().blocked(|| monitor.acquire(id));
    }

    /// Enters the monitor of `object` however long that takes.
    pub fn enter(&self, thread: &Thread, object: Handle) {
        self.block_to_enter(thread, object);
        show(thread, Wait::None);
    }

    /// Enters the monitor if it is free. If not, `entrant` is woken at a later release.
    pub fn enter_or_queue(&self, thread: &Thread, entrant: &Arc<Peer>) -> bool {
        // An owner that finds the mark takes this lock too, and so finds the entrant.
        MonitorTable::with_queues(self.index, |queues| {
            let is_ours = self.monitor().acquire_or_mark(thread.lock_id()).is_ok();
            if !is_ours {
                queues.entrants.insert(self.ticket, entrant.clone());
            }
            is_ours
        })
    }

    /// For an entrant that runs again, for whatever reason: takes it out of the queue, and enters if it can.
    pub fn try_again(&self, thread: &Thread) -> bool {
        MonitorTable::with_queues(self.index, |queues| queues.entrants.remove(&self.ticket));
        self.monitor().acquire_or_mark(thread.lock_id()).is_ok()
    }

    /// Puts `waiter` in the wait set, and lets go of the monitor, which the thread owns.
    pub fn begin_wait(&self, thread: &Thread, waiter: &Arc<Peer>) -> Reentries {
        MonitorTable::with_queues(self.index, |queues| queues.wait_set.insert(self.ticket, waiter.clone()));
        let reentries = self.monitor().release(|| wake_entrant(thread, self.index));
        wake_notified(thread);
        reentries
    }

    /// Ends a wait once the thread has the monitor back. Tells whether it was notified, perhaps only after it had woken
    /// for another reason: a notification must not be lost to an interrupt (JLS 17.2.4).
    pub fn end_wait(&self, waiter: &Arc<Peer>, reentries: Reentries) -> bool {
        self.monitor().restore(reentries);
        let is_notified = waiter.parker.take(NOTIFIED);
        if !is_notified {
            MonitorTable::with_queues(self.index, |queues| queues.wait_set.remove(&self.ticket));
        }
        is_notified
    }
}

impl Drop for Contention {
    fn drop(&mut self) {
        self.monitor().remove_user();
    }
}

/// Wakes the suspended thread that has waited longest for the monitor at `index`.
pub(super) fn wake_entrant(thread: &Thread, index: u32) {
    if let Some((_, entrant)) = MonitorTable::with_queues(index, |queues| queues.entrants.pop_first()) {
        wake(thread, entrant);
    }
}
