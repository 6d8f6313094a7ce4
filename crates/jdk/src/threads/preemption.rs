//! Monitors for virtual threads. Where the JDK allows it, the VM suspends one that must wait, and leaves word in its
//! state. The JDK's code then does the rest on the carrier, as it does after a yield.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use minijvm_continuations::{self as continuations, Progress};
use minijvm_heap::Handle;
use minijvm_interpreter::{Peer, Result, Thread, sync};
use parking_lot::{Condvar, Mutex};

use super::object::is_mountable;
use super::virtual_state::State;
use crate::fields::fields;
use crate::jdk;

fields! {
    "java/lang/VirtualThread" {
        NOTIFIED: u8 = "notified", ON_WAITING_LIST: u8 = "onWaitingList", TIMEOUT: i64 = "timeout",
    }
}

/// Those that should try for their monitors again. Only Java code can schedule them, and a release can run none.
static TO_UNBLOCK: Mutex<VecDeque<Arc<Peer>>> = Mutex::new(VecDeque::new());
static ANY_TO_UNBLOCK: Condvar = Condvar::new();

/// The virtual thread that `thread` carries, if a monitor may suspend it. One on its way to park may not be.
fn preemptible(thread: &Thread) -> Option<Handle<'_>> {
    if !thread.is_carrying() || !jdk().capabilities.monitors_unmount {
        return None;
    }
    thread.object().filter(|&object| is_mountable(object) && State::of(object) == Some(State::Running))
}

/// # Safety
/// `Host::lock_or_suspend` calls it, and returns.
pub(crate) unsafe fn lock_or_suspend(thread: &Thread, object: Handle) -> bool {
    let Some(virtual_thread) = preemptible(thread) else {
        sync::lock(thread, object);
        return true;
    };
    // SAFETY: the caller's promise, and writing a field is no safepoint.
    let is_done = unsafe { continuations::lock(thread, virtual_thread, object) } == Progress::Done;
    if !is_done {
        State::Blocking.enter(virtual_thread);
    }
    is_done
}

/// `Object.wait`.
///
/// # Safety
/// That native method calls it, and returns.
pub(crate) unsafe fn wait(thread: &Thread, object: Handle, timeout: Option<Duration>) -> Result<()> {
    let Some(virtual_thread) = preemptible(thread) else { return sync::wait(thread, object, timeout) };
    // SAFETY: the caller's promise, and writing a field is no safepoint.
    match (unsafe { continuations::wait(thread, virtual_thread, object) }?, timeout) {
        (None, _) => return sync::wait(thread, object, timeout),
        // A notifier sets it only while it holds the monitor, which this thread now does.
        (Some(Progress::Done), _) => NOTIFIED.set(virtual_thread, 0),
        (Some(Progress::Blocked), _) => State::Blocking.enter(virtual_thread),
        (Some(Progress::Waiting), None) => State::Waiting.enter(virtual_thread),
        (Some(Progress::Waiting), Some(timeout)) => {
            TIMEOUT.set(virtual_thread, timeout.as_millis() as i64);
            State::TimedWaiting.enter(virtual_thread);
        }
    }
    Ok(())
}

/// Its carrier may still be putting it to wait. That sets the state and then reads the flag, so one of the two sees
/// what the other did.
pub(crate) fn notify(virtual_thread: Handle) {
    NOTIFIED.set(virtual_thread, 1);
    State::Wait.change_to(State::Blocked, virtual_thread);
    State::TimedWait.change_to(State::Blocked, virtual_thread);
}

pub(crate) fn wake(waiter: Arc<Peer>) {
    TO_UNBLOCK.lock().push_back(waiter);
    ANY_TO_UNBLOCK.notify_one();
}

/// Gives the JDK's unblocker thread a list of one.
pub(crate) fn next_to_unblock(thread: &Thread) -> Option<Handle<'_>> {
    let waiter = thread.mutator().blocked(|| {
        let mut waiters = TO_UNBLOCK.lock();
        ANY_TO_UNBLOCK.wait_while(&mut waiters, |waiters| waiters.is_empty());
        waiters.pop_front()
    })?;
    let virtual_thread = waiter.object(thread.mutator())?.copy_to(thread.mutator());
    ON_WAITING_LIST.set(virtual_thread, 1);
    Some(virtual_thread)
}
