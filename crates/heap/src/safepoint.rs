//! Stopping the world.
//!
//! A thread is running or stopped. One that is blocked or in native code is stopped, and must not touch objects or
//! handles. To stop the world, a thread takes [`WORLD`] for writing, zeroes every poll limit, and waits until no other
//! thread is running. A thread that wants to run again meanwhile queues for [`WORLD`]; the lock is fair, so threads
//! make progress even between back-to-back stops.

use std::ptr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, RwLock, RwLockWriteGuard};

use crate::Mutator;
use crate::generations::heap;

/// The attached mutators.
static WORLD: RwLock<Vec<&'static Mutator>> = RwLock::new(Vec::new());
static STOP_WANTED: AtomicBool = AtomicBool::new(false);
static ARRIVALS: (Mutex<()>, Condvar) = (Mutex::new(()), Condvar::new());

/// A running thread reaches a poll within about this many spins, if it has a core.
const SPINS: usize = 500;
/// `enter_native` has no fence, so it can miss a request and fail to announce itself.
const RECHECK: Duration = Duration::from_micros(500);

impl Mutator {
    /// Joins the world, and starts running.
    pub fn attach(&self) {
        // SAFETY: `detach` removes the reference, and the mutator stays in place until then.
        WORLD.write().push(unsafe { &*ptr::from_ref(self) });
        self.leave_native();
    }

    /// Leaves the world for good. The thread's handles are no longer visited.
    pub fn detach(&self) {
        self.enter_native();
        WORLD.write().retain(|&other| !ptr::eq(other, self));
        self.buffer.retire();
    }

    /// What [`set_poll_limit`](Mutator::set_poll_limit) was given, or zero while a safepoint is wanted. So one
    /// comparison with the frame pointer checks for both stack overflow and a safepoint.
    #[inline(always)]
    pub fn poll_limit(&self) -> usize {
        self.poll.load(Relaxed)
    }

    pub fn set_poll_limit(&self, limit: usize) {
        self.limit.set(limit);
        self.poll.store(limit, SeqCst);
        if STOP_WANTED.load(SeqCst) {
            self.poll.store(0, Relaxed);
        }
    }

    /// Stops here if another thread wants the world stopped. Objects may move.
    #[inline]
    pub fn safepoint(&self) {
        if self.poll_limit() == 0 {
            self.yield_to_stop();
        }
    }

    #[cold]
    fn yield_to_stop(&self) {
        if !STOP_WANTED.load(SeqCst) {
            return self.set_poll_limit(self.limit.get());
        }
        self.enter_native();
        let _world = WORLD.read();
        self.running.store(true, SeqCst);
        self.poll.store(self.limit.get(), Relaxed);
    }

    /// Counts this thread as stopped until [`leave_native`](Mutator::leave_native).
    #[inline]
    pub fn enter_native(&self) {
        self.running.store(false, Release);
        if STOP_WANTED.load(Relaxed) {
            announce_arrival();
        }
    }

    /// Waits for any stop to end, and runs again.
    #[inline]
    pub fn leave_native(&self) {
        self.running.store(true, SeqCst);
        if STOP_WANTED.load(SeqCst) {
            self.yield_to_stop();
        }
    }

    /// Whether the thread is outside native code and not blocked. Any thread may ask.
    pub fn is_running(&self) -> bool {
        self.running.load(Acquire)
    }

    /// Runs `wait`, which must not touch objects or handles, as a stopped thread.
    #[inline]
    pub fn blocked<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.enter_native();
        let result = wait();
        self.leave_native();
        result
    }

    /// Runs `work` while every other thread is stopped. It may make handles, but must not allocate or block.
    pub fn stop_the_world<T>(&self, work: impl FnOnce() -> T) -> T {
        let world = self.claim_world();
        world.stop();
        work()
    }

    /// Waits for the sole right to stop the world.
    pub(crate) fn claim_world(&self) -> World<'_> {
        self.enter_native();
        let mutators = WORLD.write();
        self.running.store(true, SeqCst);
        World { claimant: self, mutators: Some(mutators) }
    }
}

#[cold]
fn announce_arrival() {
    let _guard = ARRIVALS.0.lock();
    ARRIVALS.1.notify_one();
}

/// The right to stop the world. Dropping it lets every thread go on.
pub(crate) struct World<'a> {
    claimant: &'a Mutator,
    mutators: Option<RwLockWriteGuard<'static, Vec<&'static Mutator>>>,
}

impl World<'_> {
    pub(crate) fn mutators(&self) -> &[&Mutator] {
        self.mutators.as_deref().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn stop(&self) {
        let others = || self.mutators().iter().filter(|&&other| !ptr::eq(other, self.claimant));
        STOP_WANTED.store(true, SeqCst);
        others().for_each(|other| other.poll.store(0, SeqCst));
        let mut spins = 0..SPINS;
        let mut trapping = false;
        for other in others() {
            while other.running.load(SeqCst) {
                if spins.start >= SPINS / 8 && !std::mem::replace(&mut trapping, true) {
                    heap().roots.trap_loops(true);
                }
                if spins.next().is_some() {
                    std::hint::spin_loop();
                    continue;
                }
                let mut guard = ARRIVALS.0.lock();
                if other.running.load(SeqCst) {
                    ARRIVALS.1.wait_for(&mut guard, RECHECK);
                }
            }
        }
        if trapping {
            heap().roots.trap_loops(false);
        }
    }
}

impl Drop for World<'_> {
    fn drop(&mut self) {
        STOP_WANTED.store(false, SeqCst);
        if let Some(mutators) = self.mutators.take() {
            RwLockWriteGuard::unlock_fair(mutators);
        }
    }
}
