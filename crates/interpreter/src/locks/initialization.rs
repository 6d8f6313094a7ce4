//! The specification's lock LC (JVMS 5.5), under which a class's initialization starts and ends.
//!
//! It is not the mirror's monitor, so Java code cannot hold it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use minijvm_loader::{Progress, State};
use minijvm_sys::sync::{AtomicU32, Condvar, Mutex};

#[derive(Default)]
pub(crate) struct InitializationLock {
    lock: Mutex<()>,
    finished: Condvar,
    /// The id of the thread that is initializing the class, or 0.
    initializer: AtomicU32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Ours,
    Recursive,
    Done,
    Failed,
}

impl InitializationLock {
    /// With no lock taken, only the initializing thread itself can rely on the answer.
    #[inline]
    pub(crate) fn initializer(&self) -> Option<u32> {
        Some(self.initializer.load(Relaxed)).filter(|&id| id != 0)
    }

    /// Steps 1 to 6, for a linked class: `thread` takes it on if nobody has. `None` while another thread is at it.
    pub(crate) fn try_claim(&self, progress: &Progress, thread: u32) -> Option<Claim> {
        let _held = self.lock.lock(); // 1
        match progress.get() {
            State::Initializing => (self.initializer() == Some(thread)).then_some(Claim::Recursive), // 2 and 3
            State::Initialized => Some(Claim::Done),                                                 // 4
            State::Failed => Some(Claim::Failed),                                                    // 5
            State::Linked => {
                self.initializer.store(thread, Relaxed); // 6
                // SAFETY: it is linked.
                unsafe { progress.set(State::Initializing) };
                Some(Claim::Ours)
            }
            State::Loaded => unreachable!("a class is linked before it is initialized"),
        }
    }

    /// Step 2: waits for the initializing thread to finish. False if `patience` ran out first.
    pub(crate) fn wait(&self, progress: &Progress, patience: Duration) -> bool {
        let unfinished = |(): &mut ()| progress.get() == State::Initializing;
        !self.finished.wait_while_for(&mut self.lock.lock(), unfinished, patience).timed_out()
    }

    /// Steps 10 and 12, for the thread whose claim was `Ours`.
    pub(crate) fn finish(&self, progress: &Progress, succeeded: bool) {
        let _held = self.lock.lock();
        self.initializer.store(0, Relaxed);
        // SAFETY: it was claimed, so it is linked.
        unsafe { progress.set(if succeeded { State::Initialized } else { State::Failed }) };
        self.finished.notify_all();
    }
}
