//! `monitorenter` and `monitorexit`.

use minijvm_heap::{Handle, Ref};
use minijvm_loader::Result;

use super::contention::{Contention, wake_entrant};
use super::state::wake_notified;
use crate::locks::Lock;
use crate::monitor_table::MonitorTable;
use crate::thread::Thread;

/// Lends the lock of `object` to `work`, which reaches no safepoint.
#[inline]
pub(super) fn with_lock<T>(object: Handle, work: impl for<'a> FnOnce(Lock<'a, MonitorTable<'a>>) -> T) -> T {
    // SAFETY: nothing that a lock does is a safepoint.
    work(MonitorTable::lock_of(unsafe { object.raw() }))
}

/// The index of the monitor of `object`, which gets one if it has none.
pub(super) fn inflate(object: Handle) -> u32 {
    with_lock(object, |lock| lock.inflate())
}

/// Locks `object` if it is free or already ours, with no call and no safepoint. If not, use [`lock`].
#[inline(always)]
pub(crate) fn try_lock(thread: &Thread, object: Ref) -> bool {
    let is_locked = MonitorTable::lock_of(object).try_lock(thread.lock_id());
    if is_locked {
        thread.sync.count_entries(1);
    }
    is_locked
}

/// Unlocks `object` if we hold it and nobody needs waking, with no call and no safepoint. If not, use [`unlock`].
#[inline(always)]
pub(crate) fn try_unlock(thread: &Thread, object: Ref) -> bool {
    let is_unlocked = MonitorTable::lock_of(object).try_unlock(thread.lock_id());
    if is_unlocked {
        thread.sync.count_entries(-1);
    }
    is_unlocked
}

/// Locks `object`, blocking for as long as it takes.
pub fn lock(thread: &Thread, object: Handle) {
    if let Err(contention) = lock_if_quick(thread, object) {
        contention.enter(thread, object);
    }
}

/// The same, but a virtual thread may be suspended instead. Tells whether it has the lock.
pub(crate) fn lock_or_suspend(thread: &Thread, object: Handle) -> bool {
    if thread.is_carrying() {
        return thread.runtime().host().lock_or_suspend(thread, object);
    }
    lock(thread, object);
    true
}

/// Locks `object`, unless another thread keeps it. The entry is counted either way, so the caller must see it through.
pub fn lock_if_quick(thread: &Thread, object: Handle) -> std::result::Result<(), Contention> {
    thread.sync.count_entries(1);
    if with_lock(object, |lock| lock.try_lock(thread.lock_id())) {
        return Ok(());
    }
    let monitor = MonitorTable::monitor(inflate(object));
    if monitor.owner() == Some(thread.lock_id()) {
        monitor.reenter();
        return Ok(());
    }
    let contention = Contention::over(object);
    if contention.spin_to_enter(thread) { Ok(()) } else { Err(contention) }
}

/// Unlocks `object` once, or throws `IllegalMonitorStateException`.
pub fn unlock(thread: &Thread, object: Handle) -> Result<()> {
    if !with_lock(object, |lock| lock.try_unlock(thread.lock_id())) {
        require_owner(thread, object)?;
        let index = inflate(object);
        MonitorTable::monitor(index).exit(|| wake_entrant(thread, index));
        wake_notified(thread);
    }
    thread.sync.count_entries(-1);
    Ok(())
}

/// Lets go of what an ending thread still holds, through JNI or unbalanced bytecode. The next thread to get its id
/// would own those locks otherwise. Only a search of the heap finds them.
pub(crate) fn release_all(thread: &Thread) {
    if thread.sync.locks.entries.take() != 0 {
        let (thread, id) = (&*thread.scope(), thread.lock_id());
        for object in thread.mutator().find_objects(|object| MonitorTable::lock_of(object).owner() == Some(id)) {
            let index = inflate(object);
            MonitorTable::monitor(index).release(|| wake_entrant(thread, index));
        }
        wake_notified(thread);
    }
}

pub(super) fn require_owner(thread: &Thread, object: Handle) -> Result<()> {
    if !holds_lock(thread, object) {
        return Err(thread.throw("java/lang/IllegalMonitorStateException", "current thread is not owner"));
    }
    Ok(())
}

pub fn holds_lock(thread: &Thread, object: Handle) -> bool {
    owner_of(object) == Some(thread.lock_id())
}

/// The [`Thread::lock_id`] of the thread that has locked `object`.
pub fn owner_of(object: Handle) -> Option<u32> {
    with_lock(object, |lock| lock.owner())
}
