//! `Object.wait` and `notify`, `Thread.sleep`, parking, and the interruption of all three (JLS 17.2, 17.3).

use std::ptr;
use std::sync::atomic::Ordering::Acquire;
use std::time::{Duration, Instant};

use minijvm_heap::Handle;

use super::lock_word::{self, LockWord};
use super::locking::{enter, require_owner};
use super::parker::{INTERRUPTED, NOTIFIED, PERMIT};
use super::state::{Wait, waiting};
use crate::{Result, Thread};

/// `None` is never, and so is a time too far off to represent.
fn deadline(timeout: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(timeout?)
}

fn is_interrupted(thread: &Thread) -> bool {
    thread.runtime().host().take_interrupt(thread, false)
}

fn throw_if_interrupted(thread: &Thread, message: &str) -> Result<()> {
    if thread.runtime().host().take_interrupt(thread, true) {
        return Err(thread.throw("java/lang/InterruptedException", message));
    }
    Ok(())
}

/// Blocks until `signal` is taken, the thread is interrupted, or the time is up. Tells whether it was the signal.
fn block(thread: &Thread, wait: Wait, signal: u32, timeout: Option<Duration>) -> bool {
    let (parker, deadline) = (&thread.sync.parker, deadline(timeout));
    waiting(thread, wait, || {
        loop {
            // An interrupter sets the flag and then the prompt, so in this order neither is missed.
            parker.take(INTERRUPTED);
            if parker.take(signal) {
                return true;
            }
            if is_interrupted(thread) || !thread.mutator().blocked(|| parker.wait_for(signal | INTERRUPTED, deadline)) {
                return false;
            }
        }
    })
}

/// `Object.wait`, with no time limit if `timeout` is `None`.
pub fn wait(thread: &Thread, object: Handle, timeout: Option<Duration>) -> Result<()> {
    require_owner(thread, object)?;
    throw_if_interrupted(thread, "")?;
    let monitor = thread.runtime().monitors.inflate(object.raw());
    let parker = &thread.sync.parker;
    let notified = monitor.pinned(|| {
        monitor.with_wait_set(|waiters| waiters.push_back(parker));
        let reentries = monitor.release();
        let woken = block(thread, Wait::Notification { object, timed: timeout.is_some() }, NOTIFIED, timeout);
        enter(thread, object, monitor);
        monitor.restore(reentries);
        // A notification may have come since; it must not be lost to an interrupt (JLS 17.2.4).
        let notified = woken || parker.take(NOTIFIED);
        if !notified {
            monitor.with_wait_set(|waiters| waiters.retain(|&waiter| !ptr::eq(waiter, parker)));
        }
        notified
    });
    if notified { Ok(()) } else { throw_if_interrupted(thread, "") }
}

/// `Object.notify`, or `notifyAll` if `all`.
pub fn notify(thread: &Thread, object: Handle, all: bool) -> Result<()> {
    require_owner(thread, object)?;
    // Waiting inflates, so nobody waits on a thin lock.
    if let LockWord::Inflated(monitor) = lock_word::decode(object.raw().lock_word().load(Acquire)) {
        monitor.with_wait_set(|waiters| {
            let count = if all { waiters.len() } else { waiters.len().min(1) };
            // SAFETY: a waiter cannot leave `wait` while we own the monitor.
            waiters.drain(..count).for_each(|waiter| unsafe { &*waiter }.signal(NOTIFIED));
        });
    }
    Ok(())
}

/// `Thread.sleep`.
pub fn sleep(thread: &Thread, time: Duration) -> Result<()> {
    if time.is_zero() {
        thread.mutator().blocked(std::thread::yield_now);
    } else {
        block(thread, Wait::Sleep, 0, Some(time));
    }
    throw_if_interrupted(thread, "sleep interrupted")
}

/// `LockSupport.park`, with no time limit if `timeout` is `None`.
pub fn park(thread: &Thread, timeout: Option<Duration>) {
    if !thread.sync.parker.take(PERMIT) && timeout != Some(Duration::ZERO) {
        block(thread, Wait::Park { timed: timeout.is_some() }, PERMIT, timeout);
    }
}

pub fn unpark(target: &Thread) {
    target.sync.parker.signal(PERMIT);
}

/// Wakes `target`, whose interrupt flag the caller has set. As in HotSpot, it also gets the permit.
pub fn interrupt(target: &Thread) {
    target.sync.parker.signal(INTERRUPTED | PERMIT);
}
