//! `Object.wait` and `notify`, `Thread.sleep`, parking, and the interruption of all three (JLS 17.2, 17.3).

use std::sync::Arc;
use std::time::{Duration, Instant};

use minijvm_heap::Handle;
use minijvm_loader::Result;

use super::locking::{enter, require_owner, with_lock};
use super::state::{Status, Wait, set_status, show, waiting};
use crate::locks::{INTERRUPTED, NOTIFIED, PERMIT};
use crate::monitor_table::MonitorTable;
use crate::thread::Thread;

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
fn block(thread: &Thread, signal: u32, timeout: Option<Duration>) -> bool {
    let (parker, deadline) = (&thread.peer().parker, deadline(timeout));
    if signal != 0 {
        thread.sync.spinner.spin_until(timeout, || parker.has(signal | INTERRUPTED));
    }
    loop {
        // An interrupter sets the flag and then the prompt, so in this order neither is missed.
        parker.take(INTERRUPTED);
        if parker.take(signal) {
            return true;
        }
        if is_interrupted(thread) {
            return false;
        }
        if !thread.mutator().blocked(|| parker.wait_for(signal | INTERRUPTED, deadline)) {
            thread.runtime().observer().wait_expired(thread);
            return false;
        }
    }
}

/// `Object.wait`, with no time limit if `timeout` is `None`.
pub fn wait(thread: &Thread, object: Handle, timeout: Option<Duration>) -> Result<()> {
    require_owner(thread, object)?;
    throw_if_interrupted(thread, "")?;
    let index = with_lock(object, |lock| lock.inflate());
    let (monitor, own) = (MonitorTable::monitor(index), thread.peer());
    let notified = monitor.pinned(|| {
        MonitorTable::with_wait_set(index, |waiters| waiters.push_back(own.clone()));
        // A notifier sets the status too. Each does so while it holds the monitor, so neither undoes the other's.
        show(thread, Wait::Notification { object, timed: timeout.is_some() });
        let reentries = monitor.release();
        thread.sync.wake_notified();
        let woken = block(thread, NOTIFIED, timeout);
        enter(thread, object, monitor);
        monitor.restore(reentries);
        show(thread, Wait::None);
        // A notification may have come since; it must not be lost to an interrupt (JLS 17.2.4).
        let notified = woken || own.parker.take(NOTIFIED);
        if !notified {
            MonitorTable::with_wait_set(index, |waiters| waiters.retain(|waiter| !Arc::ptr_eq(waiter, own)));
        }
        notified
    });
    if notified { Ok(()) } else { throw_if_interrupted(thread, "") }
}

/// `Object.notify`, or `notifyAll` if `all`.
pub fn notify(thread: &Thread, object: Handle, all: bool) -> Result<()> {
    require_owner(thread, object)?;
    // Waiting inflates, so nobody waits on a thin lock.
    let Some(index) = with_lock(object, |lock| lock.inflated()) else { return Ok(()) };
    while let Some(waiter) = MonitorTable::with_wait_set(index, |waiters| waiters.pop_front()) {
        set_status(thread, &waiter, Status::Blocked);
        waiter.parker.post(NOTIFIED);
        MonitorTable::monitor(index).note_notification();
        thread.sync.notified.borrow_mut().push(waiter);
        if !all {
            break;
        }
    }
    Ok(())
}

/// `Thread.sleep`.
pub fn sleep(thread: &Thread, time: Duration) -> Result<()> {
    if time.is_zero() {
        thread.mutator().blocked(std::thread::yield_now);
    } else {
        waiting(thread, Wait::Sleep, || block(thread, 0, Some(time)));
    }
    throw_if_interrupted(thread, "sleep interrupted")
}

/// `LockSupport.park`, with no time limit if `timeout` is `None`.
pub fn park(thread: &Thread, timeout: Option<Duration>) {
    if !thread.peer().parker.take(PERMIT) && timeout != Some(Duration::ZERO) {
        waiting(thread, Wait::Park { timed: timeout.is_some() }, || block(thread, PERMIT, timeout));
    }
}
