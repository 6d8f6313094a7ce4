//! `monitorenter` and `monitorexit`.

use std::hint::spin_loop;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use minijvm_heap::{Handle, Ref};

use super::lock_word::{self, LockWord, NEUTRAL, REENTRIES, REENTRY};
use super::monitor::Monitor;
use super::state::{Wait, waiting};
use crate::{Result, Thread, Thrown};

/// Most critical sections are short, so a thread retries this often, each time after twice the delay, before it sleeps.
const SPIN_ROUNDS: u32 = 7;

/// The word that names the owner, in the header or in the monitor, and what it holds.
#[inline(always)]
fn ownership(object: Ref) -> (&'static AtomicU32, u32) {
    let word = object.lock_word().load(Acquire);
    match lock_word::decode(word) {
        LockWord::Inflated(monitor) => (&monitor.state, monitor.state.load(Acquire)),
        _ => (object.lock_word(), word),
    }
}

/// Whether `word` is `locked` with a count that can step either way by one. The top count is left to the slow paths,
/// since a monitor may hold more re-entries behind it.
#[inline(always)]
fn is_plainly_held(word: u32, locked: u32) -> bool {
    word & !REENTRIES == locked && word & REENTRIES != REENTRIES
}

/// Locks `object` if it is free or already ours, with no call and no safepoint. If not, use [`lock`].
#[inline(always)]
pub(crate) fn try_lock(thread: &Thread, object: Ref) -> bool {
    let locked = lock_word::locked_by(thread);
    let (cell, word) = ownership(object);
    let next = match word {
        NEUTRAL => locked,
        _ if is_plainly_held(word, locked) => word + REENTRY,
        _ => return false,
    };
    cell.compare_exchange(word, next, AcqRel, Acquire).is_ok()
}

/// Unlocks `object` if we hold it and nobody needs waking, with no call and no safepoint. If not, use [`unlock`].
#[inline(always)]
pub(crate) fn try_unlock(thread: &Thread, object: Ref) -> bool {
    let locked = lock_word::locked_by(thread);
    let (cell, word) = ownership(object);
    let next = match word {
        _ if word == locked => NEUTRAL,
        _ if is_plainly_held(word, locked) => word - REENTRY,
        _ => return false,
    };
    cell.compare_exchange(word, next, AcqRel, Acquire).is_ok()
}

/// Locks `object`, blocking for as long as it takes.
pub fn lock(thread: &Thread, object: Handle) {
    if try_lock(thread, object.raw()) {
        return;
    }
    let monitor = thread.runtime().monitors.inflate(object.raw());
    if monitor.owner() == Some(thread.id()) {
        monitor.reenter();
    } else {
        monitor.pinned(|| enter(thread, object, monitor));
    }
}

/// Takes a pinned monitor that this thread does not own.
pub(super) fn enter(thread: &Thread, object: Handle, monitor: &Monitor) {
    let locked = lock_word::locked_by(thread);
    for round in 0..SPIN_ROUNDS {
        if monitor.try_acquire(locked) {
            return;
        }
        (0..1 << round).for_each(|_| spin_loop());
    }
    waiting(thread, Wait::Monitor(object), || thread.mutator().blocked(|| monitor.acquire(locked)));
}

/// Unlocks `object` once, or throws `IllegalMonitorStateException`.
pub fn unlock(thread: &Thread, object: Handle) -> Result<()> {
    if !try_unlock(thread, object.raw()) {
        require_owner(thread, object)?;
        thread.runtime().monitors.inflate(object.raw()).exit();
    }
    Ok(())
}

pub(super) fn require_owner(thread: &Thread, object: Handle) -> Result<()> {
    let refuse = || -> Thrown { thread.throw("java/lang/IllegalMonitorStateException", "current thread is not owner") };
    holds_lock(thread, object).then_some(()).ok_or_else(refuse)
}

pub fn holds_lock(thread: &Thread, object: Handle) -> bool {
    owner_of(object.raw()) == Some(thread.id())
}

/// The [`Thread::id`] of the thread that has locked `object`.
pub fn owner_of(object: Ref) -> Option<u32> {
    match lock_word::decode(object.lock_word().load(Acquire)) {
        LockWord::Neutral | LockWord::Hashed(_) => None,
        LockWord::Thin(word) => lock_word::owner(word),
        LockWord::Inflated(monitor) => monitor.owner(),
    }
}
