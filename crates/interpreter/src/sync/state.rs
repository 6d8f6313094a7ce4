//! What a thread is waiting for, as thread dumps, deadlock diagnosis and `Thread.getState` see it.

use std::cell::Cell;

use minijvm_heap::Handle;
use minijvm_loader::Class;

use super::hash::HashSource;
use super::parker::Parker;
use crate::Thread;

/// The handles belong to the waiting thread, and are good while it is stopped.
#[derive(Clone, Copy, Default)]
pub enum Wait {
    #[default]
    None,
    /// For another thread to finish initializing the class.
    Initialization(Class),
    /// To lock the object.
    Monitor(Handle),
    Notification {
        object: Handle,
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

impl Wait {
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

/// A thread's part in synchronization. Other threads may read it only while the world is stopped.
#[derive(Default)]
pub struct ThreadSync {
    pub(super) parker: Parker,
    pub(super) hashes: HashSource,
    waiting: Cell<Wait>,
    waits: Cell<u64>,
    monitor_waits: Cell<u64>,
}

impl ThreadSync {
    pub fn waiting(&self) -> Wait {
        self.waiting.get()
    }

    /// Call it while running, before blocking and again afterwards.
    pub(crate) fn set_waiting(&self, wait: Wait) {
        self.waiting.set(wait);
        self.waits.set(self.waits.get() + u64::from(!matches!(wait, Wait::None)));
        self.monitor_waits.set(self.monitor_waits.get() + u64::from(matches!(wait, Wait::Monitor(_))));
    }

    /// How many waits the thread has begun. It tells one long wait from several alike.
    pub fn waits(&self) -> u64 {
        self.waits.get()
    }

    /// How many of [`waits`](ThreadSync::waits) were to lock an object.
    pub fn monitor_waits(&self) -> u64 {
        self.monitor_waits.get()
    }
}

/// Shows `thread` as in `wait` for the length of `block`.
pub(super) fn waiting<T>(thread: &Thread, wait: Wait, block: impl FnOnce() -> T) -> T {
    let show = |wait: Wait| {
        thread.sync.set_waiting(wait);
        thread.runtime().host().set_thread_status(thread, wait.status());
    };
    show(wait);
    let result = block();
    show(Wait::None);
    result
}
