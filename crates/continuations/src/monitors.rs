//! `monitorenter` and `Object.wait` for a virtual thread that gives up its carrier meanwhile.
//!
//! Each function runs again when the thread is resumed, which may be for no good reason. A thread that is pinned, or
//! whose frames don't fit in the heap, blocks its carrier as a platform thread would.

use std::sync::Arc;

use minijvm_heap::{Global, Handle};
use minijvm_interpreter::suspending::Segment;
use minijvm_interpreter::sync::{self, Contention, Reentries};
use minijvm_interpreter::{Peer, Result, Thread};

use crate::frozen::Frozen;
use crate::mount::{Mount, Suspension, with_mount};

/// How far a call has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The thread holds the monitor, and goes on.
    Done,
    /// It is suspended until the monitor is released.
    Blocked,
    /// It is suspended in the wait set.
    Waiting,
}

pub(crate) struct MonitorWait {
    pub(crate) object: Global,
    contention: Contention,
    waiter: Arc<Peer>,
    /// Present in `Object.wait`.
    reentries: Option<Reentries>,
}

impl MonitorWait {
    fn new(virtual_thread: Handle, object: Handle, contention: Contention) -> Self {
        let waiter = Arc::new(Peer::suspended(virtual_thread));
        MonitorWait { object: Global::new(object), contention, waiter, reentries: None }
    }

    /// For a thread whose frames are lost. It may have been woken in place of others, who must not wait for it. So it
    /// marks the monitor, or else takes it, to be released with all that the thread holds.
    pub(crate) fn give_up(&self, thread: &Thread) {
        self.contention.try_again(thread);
    }

    /// Gives itself back once the thread holds the monitor. `None` if the thread is suspended.
    ///
    /// # Safety
    /// As for [`lock`].
    unsafe fn enter(self, thread: &Thread, mount: &Mount) -> Option<Self> {
        if self.contention.try_again(thread) {
            return Some(self);
        }
        match try_to_freeze(thread, mount) {
            None => self.contention.enter(thread, self.object.handle(thread.mutator())),
            Some(_) if self.contention.enter_or_queue(thread, &self.waiter) => {}
            Some((segment, frozen)) => {
                // SAFETY: the caller's promise.
                unsafe { mount.suspend(segment, frozen, Suspension::Monitor(self)) };
                return None;
            }
        }
        Some(self)
    }
}

fn try_to_freeze<'t>(thread: &'t Thread, mount: &Mount) -> Option<(Segment<'t>, Frozen<'t>)> {
    let segment = mount.segment(thread).ok().filter(|_| mount.takes_monitors_along())?;
    let Ok(frozen) = mount.freeze(thread, segment) else {
        thread.take_exception();
        return None;
    };
    Some((segment, frozen))
}

fn resumed_wait(mount: &Mount) -> Option<MonitorWait> {
    mount.suspension.take()?.into_wait()
}

/// Locks `object`, or suspends `virtual_thread`, which is the one that `thread` carries.
///
/// # Safety
/// `Host::lock_or_suspend` calls it. Unless the call is done, that returns with no further safepoint.
pub unsafe fn lock(thread: &Thread, virtual_thread: Handle, object: Handle) -> Progress {
    let attempt = |mount: &Mount| {
        let wait = match resumed_wait(mount) {
            Some(wait) => wait,
            None => match sync::lock_if_quick(thread, object) {
                Ok(()) => return Progress::Done,
                Err(contention) => MonitorWait::new(virtual_thread, object, contention),
            },
        };
        // SAFETY: the caller's promise.
        unsafe { wait.enter(thread, mount) }.map_or(Progress::Blocked, |_| Progress::Done)
    };
    with_mount(attempt).expect("a thread that carries another has mounted it")
}

/// Waits on `object`. Ending the wait at its time is left to the scheduler. `None` if the carrier must do the waiting.
///
/// # Safety
/// A native method calls it. If the thread is suspended, that returns with no further safepoint.
pub unsafe fn wait(thread: &Thread, virtual_thread: Handle, object: Handle) -> Result<Option<Progress>> {
    let attempt = |mount: &Mount| {
        if let Some(wait) = resumed_wait(mount) {
            // SAFETY: the caller's promise.
            let Some(wait) = (unsafe { wait.enter(thread, mount) }) else { return Ok(Some(Progress::Blocked)) };
            let is_notified = match wait.reentries {
                Some(reentries) => wait.contention.end_wait(&wait.waiter, reentries),
                None => false,
            };
            if !is_notified {
                sync::throw_if_interrupted(thread, "")?;
            }
            return Ok(Some(Progress::Done));
        }
        sync::check_wait(thread, object)?;
        let Some((segment, frozen)) = try_to_freeze(thread, mount) else { return Ok(None) };
        let mut wait = MonitorWait::new(virtual_thread, object, Contention::over(object));
        wait.reentries = Some(wait.contention.begin_wait(thread, &wait.waiter));
        // SAFETY: the caller's promise.
        unsafe { mount.suspend(segment, frozen, Suspension::Monitor(wait)) };
        Ok(Some(Progress::Waiting))
    };
    with_mount(attempt).unwrap_or(Ok(None))
}
