//! `Object.wait` and `notify`, `Thread.sleep`, parking, and the interruption of all three (JLS 17.2, 17.3).

use std::time::{Duration, Instant};

use minijvm_heap::Handle;
use minijvm_loader::Result;

use super::contention::Contention;
use super::locking::{require_owner, with_lock};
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

pub fn throw_if_interrupted(thread: &Thread, message: &str) -> Result<()> {
    if thread.runtime().host().take_interrupt(thread, true) {
        return Err(thread.throw("java/lang/InterruptedException", message));
    }
    Ok(())
}

/// Blocks until `signal` is set, the thread is interrupted, or the time is up.
fn block(thread: &Thread, signal: u32, timeout: Option<Duration>) {
    let (parker, deadline) = (&thread.peer().parker, deadline(timeout));
    if signal != 0 {
        thread.sync.spinner.spin_until(timeout, || parker.has(signal | INTERRUPTED));
    }
    loop {
        // An interrupter sets the flag and then the prompt, so in this order neither is missed.
        parker.take(INTERRUPTED);
        if parker.has(signal) || is_interrupted(thread) {
            return;
        }
        if !thread.mutator().blocked(|| parker.wait_for(signal | INTERRUPTED, deadline)) {
            return thread.runtime().observer.wait_expired(thread);
        }
    }
}

/// Throws what `Object.wait` does before it waits.
pub fn check_wait(thread: &Thread, object: Handle) -> Result<()> {
    require_owner(thread, object)?;
    throw_if_interrupted(thread, "")
}

/// `Object.wait`, with no time limit if `timeout` is `None`.
pub fn wait(thread: &Thread, object: Handle, timeout: Option<Duration>) -> Result<()> {
    check_wait(thread, object)?;
    let (contention, own) = (Contention::over(object), thread.peer());
    // A notifier sets the status too. Each does so while it holds the monitor, so neither undoes the other's.
    show(thread, Wait::Notification { object, timed: timeout.is_some() });
    let reentries = contention.begin_wait(thread, own);
    block(thread, NOTIFIED, timeout);
    if !contention.spin_to_enter(thread) {
        contention.block_to_enter(thread, object);
    }
    show(thread, Wait::None);
    if contention.end_wait(own, reentries) { Ok(()) } else { throw_if_interrupted(thread, "") }
}

/// `Object.notify`, or `notifyAll` if `all`.
pub fn notify(thread: &Thread, object: Handle, all: bool) -> Result<()> {
    require_owner(thread, object)?;
    // Waiting inflates, so nobody waits on a thin lock.
    let Some(index) = with_lock(object, |lock| lock.inflated()) else { return Ok(()) };
    while let Some((_, waiter)) = MonitorTable::with_queues(index, |queues| queues.wait_set.pop_first()) {
        match waiter.object(thread.mutator()) {
            Some(object) if waiter.is_suspended() => thread.runtime().host().notify_suspended(object),
            _ => set_status(thread, &waiter, Status::Blocked),
        }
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
        thread.peer().parker.take(PERMIT);
    }
}
