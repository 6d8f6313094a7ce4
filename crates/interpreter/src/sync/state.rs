//! What a thread is waiting for, as thread dumps, deadlock diagnosis and `Thread.getState` see it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use minijvm_heap::{Global, Handle};
use minijvm_loader::Class;
use minijvm_sys::spinning::Spinner;

use super::hash::HashSource;
use crate::locks::NOTIFIED;
use crate::peer::Peer;
use crate::thread::Thread;

#[derive(Clone, Copy, Default)]
pub enum Wait<'a> {
    #[default]
    None,
    /// For another thread to finish initializing the class.
    Initialization(Class),
    /// To lock the object.
    Monitor(Handle<'a>),
    Notification {
        object: Handle<'a>,
        timed: bool,
    },
    Park {
        timed: bool,
    },
    Sleep,
}

/// The values of a `java.lang.Thread`'s status field, which are JVMTI's thread state bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(i32)]
pub enum Status {
    Runnable = 0x005,
    Blocked = 0x401,
    Waiting = 0x191,
    TimedWaiting = 0x1a1,
    Parked = 0x291,
    TimedParked = 0x2a1,
    Sleeping = 0x0e1,
    Terminated = 0x002,
}

impl Wait<'_> {
    pub fn status(self) -> Status {
        match self {
            // HotSpot, too, calls a thread that waits for an initializer runnable.
            Wait::None | Wait::Initialization(_) => Status::Runnable,
            Wait::Monitor(_) => Status::Blocked,
            Wait::Notification { timed: false, .. } => Status::Waiting,
            Wait::Notification { timed: true, .. } => Status::TimedWaiting,
            Wait::Park { timed: false } => Status::Parked,
            Wait::Park { timed: true } => Status::TimedParked,
            Wait::Sleep => Status::Sleeping,
        }
    }
}

/// The locks that a Java thread holds. A virtual thread takes this from carrier to carrier.
#[derive(Default)]
pub struct HeldLocks {
    /// What they name as their owner.
    pub(crate) id: Cell<u32>,
    /// How often the thread has entered a lock that it has yet to exit.
    pub(crate) entries: Cell<isize>,
    /// Those that frames hold in methods that might not release them, by the frames' heights, innermost last.
    pub(crate) listed: RefCell<Vec<(usize, Global)>>,
}

impl HeldLocks {
    /// None yet. No other thread may have the same `id` while this one holds any.
    pub fn none(id: u32) -> HeldLocks {
        HeldLocks { id: Cell::new(id), ..HeldLocks::default() }
    }

    pub fn id(&self) -> u32 {
        self.id.get()
    }

    pub fn entries(&self) -> isize {
        self.entries.get()
    }

    pub(crate) fn swap(&self, other: &HeldLocks) {
        self.id.swap(&other.id);
        self.entries.swap(&other.entries);
        self.listed.swap(&other.listed);
    }
}

/// A thread's part in synchronization.
#[derive(Default)]
pub(crate) struct ThreadSync {
    pub(super) hashes: HashSource,
    pub(crate) locks: HeldLocks,
    waiting: Cell<Wait<'static>>,
    /// The threads that it has notified and not woken yet. They could not run before it lets go of the monitor.
    pub(super) notified: RefCell<Vec<Arc<Peer>>>,
    pub(super) spinner: Spinner,
    pub(crate) waits: Cell<u64>,
    pub(crate) monitor_waits: Cell<u64>,
}

impl ThreadSync {
    pub(crate) fn new(id: u32) -> ThreadSync {
        ThreadSync { locks: HeldLocks::none(id), ..ThreadSync::default() }
    }

    #[inline(always)]
    pub(super) fn count_entries(&self, change: isize) {
        self.locks.entries.set(self.locks.entries.get().wrapping_add(change));
    }

    pub(crate) fn waiting(&self, own: &Peer) -> Wait<'_> {
        match self.waiting.get() {
            // From its notification on, a thread only wants the lock back (JLS 17.2.2), even before it has woken.
            Wait::Notification { object, .. } if own.parker.has(NOTIFIED) => Wait::Monitor(object),
            wait => wait,
        }
    }
}

/// Follows each release of a monitor.
pub(crate) fn wake_notified(thread: &Thread) {
    thread.sync.notified.borrow_mut().drain(..).for_each(|waiter| wake(thread, waiter));
}

pub(super) fn wake(thread: &Thread, waiter: Arc<Peer>) {
    if waiter.is_suspended() { thread.runtime().host().wake_suspended(waiter) } else { waiter.parker.wake() }
}

/// Shows `thread` as in `wait` until this is called again, which must be before the wait's handle ends.
pub(super) fn show(thread: &Thread, wait: Wait) {
    let sync = &thread.sync;
    // SAFETY: only the lifetime changes.
    sync.waiting.set(unsafe { std::mem::transmute::<Wait, Wait<'static>>(wait) });
    if !matches!(wait, Wait::None) {
        sync.waits.update(|waits| waits + 1);
    }
    if matches!(wait, Wait::Monitor(_)) {
        sync.monitor_waits.update(|waits| waits + 1);
    }
    set_status(thread, thread.peer(), wait.status());
}

/// Sets what `Thread.getState` says of `subject`.
pub(super) fn set_status(thread: &Thread, subject: &Peer, status: Status) {
    if let Some(object) = subject.object(thread.mutator()) {
        thread.runtime().host().set_thread_status(thread, object, status);
    }
}

/// Shows `thread` as in `wait` for the length of `block`.
pub(crate) fn waiting<T>(thread: &Thread, wait: Wait, block: impl FnOnce() -> T) -> T {
    show(thread, wait);
    let result = block();
    show(thread, Wait::None);
    result
}
