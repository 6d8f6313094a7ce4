//! `monitorenter` and `monitorexit`.

use std::hint::spin_loop;

use minijvm_heap::{Handle, Ref};
use minijvm_loader::{Result, Thrown};

use super::state::{Wait, show};
use crate::locks::{Lock, Monitor};
use crate::monitor_table::MonitorTable;
use crate::thread::Thread;

/// Most critical sections are short, so a thread retries this often, each time after twice the delay, before it sleeps.
const SPIN_ROUNDS: u32 = 7;

/// Lends the lock of `object` to `work`, which reaches no safepoint.
#[inline]
pub(super) fn with_lock<T>(object: Handle, work: impl for<'a> FnOnce(Lock<'a, MonitorTable<'a>>) -> T) -> T {
    // SAFETY: nothing that a lock does is a safepoint.
    work(MonitorTable::lock_of(unsafe { object.raw() }))
}

/// Locks `object` if it is free or already ours, with no call and no safepoint. If not, use [`lock`].
#[inline(always)]
pub(crate) fn try_lock(thread: &Thread, object: Ref) -> bool {
    let is_locked = MonitorTable::lock_of(object).try_lock(thread.id());
    if is_locked {
        thread.sync.count_entries(1);
    }
    is_locked
}

/// Unlocks `object` if we hold it and nobody needs waking, with no call and no safepoint. If not, use [`unlock`].
#[inline(always)]
pub(crate) fn try_unlock(thread: &Thread, object: Ref) -> bool {
    let is_unlocked = MonitorTable::lock_of(object).try_unlock(thread.id());
    if is_unlocked {
        thread.sync.count_entries(-1);
    }
    is_unlocked
}

/// Locks `object`, blocking for as long as it takes.
pub fn lock(thread: &Thread, object: Handle) {
    thread.sync.count_entries(1);
    if with_lock(object, |lock| lock.try_lock(thread.id())) {
        return;
    }
    let monitor = MonitorTable::monitor(with_lock(object, |lock| lock.inflate()));
    if monitor.owner() == Some(thread.id()) {
        monitor.reenter();
    } else if monitor.pinned(|| enter(thread, object, monitor)) {
        show(thread, Wait::None);
    }
}

/// Takes a pinned monitor that this thread does not own. Tells whether it had to show itself as blocked.
pub(super) fn enter(thread: &Thread, object: Handle, monitor: &Monitor) -> bool {
    let id = thread.id();
    for round in 0..SPIN_ROUNDS {
        if monitor.try_acquire(id) {
            return false;
        }
        (0..1 << round).for_each(|_| spin_loop());
    }
    show(thread, Wait::Monitor(object));
    thread.mutator().blocked(|| monitor.acquire(id));
    true
}

/// Unlocks `object` once, or throws `IllegalMonitorStateException`.
pub fn unlock(thread: &Thread, object: Handle) -> Result<()> {
    if !with_lock(object, |lock| lock.try_unlock(thread.id())) {
        require_owner(thread, object)?;
        MonitorTable::monitor(with_lock(object, |lock| lock.inflate())).exit();
        thread.sync.wake_notified();
    }
    thread.sync.count_entries(-1);
    Ok(())
}

/// Lets go of what an ending thread still holds, through JNI or unbalanced bytecode. The next thread to get its id
/// would own those locks otherwise. Only a search of the heap finds them.
pub(crate) fn release_all(thread: &Thread) {
    if thread.sync.forget_entries() {
        let (thread, id) = (&*thread.scope(), thread.id());
        for object in thread.mutator().find_objects(|object| MonitorTable::lock_of(object).owner() == Some(id)) {
            MonitorTable::monitor(with_lock(object, |lock| lock.inflate())).release();
        }
        thread.sync.wake_notified();
    }
}

pub(super) fn require_owner(thread: &Thread, object: Handle) -> Result<()> {
    let refuse = || -> Thrown { thread.throw("java/lang/IllegalMonitorStateException", "current thread is not owner") };
    holds_lock(thread, object).then_some(()).ok_or_else(refuse)
}

pub fn holds_lock(thread: &Thread, object: Handle) -> bool {
    owner_of(object) == Some(thread.id())
}

/// The [`Thread::id`] of the thread that has locked `object`.
pub fn owner_of(object: Handle) -> Option<u32> {
    with_lock(object, |lock| lock.owner())
}
