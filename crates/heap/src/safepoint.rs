//! Safepoints: where a thread lets the world be stopped.
//!
//! A thread that is blocked or in native code counts as stopped, and must not touch objects or handles.

use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use minijvm_sys::sync::{AtomicBool, Condvar, Mutex, RwLock};

use crate::Mutator;
use crate::generations::heap;
use crate::handshake::{Claim, Flags, Handshake};

/// An attached mutator.
#[derive(Clone, Copy)]
struct Member(*const Mutator);

// SAFETY: other threads touch only its flags, which are atomic, unless they have stopped the world.
unsafe impl Send for Member {}
// SAFETY: as above.
unsafe impl Sync for Member {}

impl AsRef<Flags> for Member {
    fn as_ref(&self) -> &Flags {
        // SAFETY: a mutator stays in place while it is attached.
        unsafe { &(*self.0).flags }
    }
}

static WORLD: Handshake<Member> = Handshake {
    members: RwLock::new(Vec::new()),
    stop_wanted: AtomicBool::new(false),
    awake: Mutex::new(Vec::new()),
    closed: AtomicBool::new(false),
    arrivals: (Mutex::new(()), Condvar::new()),
};

/// Whether some thread is stopping the world, or has stopped it.
pub fn is_stop_wanted() -> bool {
    WORLD.stop_wanted.load(SeqCst)
}

impl Mutator {
    /// Joins the world, and starts running.
    ///
    /// # Safety
    /// It stays in place until it is detached, and is the only attached mutator of its thread.
    pub unsafe fn attach(&self) {
        WORLD.members.write().push(Member(self));
        WORLD.leave_native(Member(self));
    }

    /// Leaves the world for good.
    ///
    /// # Safety
    /// Neither it nor its handles are used again.
    pub unsafe fn detach(&self) {
        WORLD.enter_native(&self.flags);
        let mut members = WORLD.members.write();
        for list in [&mut *members, &mut *WORLD.awake.lock()] {
            list.retain(|other| !ptr::eq(other.0, self));
        }
    }

    /// What [`set_poll_limit`](Mutator::set_poll_limit) was given, or zero while a safepoint is wanted. So one
    /// comparison with the frame pointer checks for both stack overflow and a safepoint.
    #[inline(always)]
    pub fn poll_limit(&self) -> usize {
        self.flags.poll_limit()
    }

    /// # Safety
    /// The thread's stack has room for any frame that starts below `limit`.
    pub unsafe fn set_poll_limit(&self, limit: usize) {
        WORLD.set_poll_limit(&self.flags, limit);
    }

    /// Stops here if another thread wants the world stopped. Objects may move.
    #[inline]
    pub fn safepoint(&self) {
        self.allow_safepoint();
        if self.poll_limit() == 0 {
            WORLD.yield_to_stop(Member(self));
        }
    }

    /// Counts this thread as stopped. [`blocked`](Mutator::blocked) is the safe way.
    ///
    /// # Safety
    /// The thread uses neither this mutator nor a handle until it calls [`leave_native`](Mutator::leave_native).
    #[inline]
    pub unsafe fn enter_native(&self) {
        self.allow_safepoint();
        WORLD.enter_native(&self.flags);
    }

    /// Waits for any stop to end, and runs again.
    #[inline]
    pub fn leave_native(&self) {
        self.allow_safepoint();
        WORLD.leave_native(Member(self));
    }

    /// Whether the thread is outside native code and not blocked.
    pub fn is_running(&self) -> bool {
        self.flags.is_running()
    }

    /// Runs `wait` as a stopped thread. It must be `Send` so that it can hold no handle and no mutator:
    ///
    /// ```compile_fail,E0277
    /// # fn touch(mutator: &minijvm_heap::Mutator, array: minijvm_heap::Handle) {
    /// mutator.blocked(|| array.length());
    /// # }
    /// ```
    #[inline]
    pub fn blocked<T>(&self, wait: impl FnOnce() -> T + Send) -> T {
        // SAFETY: `wait` can reach nothing of this thread's.
        unsafe { self.enter_native() };
        let result = wait();
        self.leave_native();
        result
    }

    /// Runs `work` while every other thread is stopped. It may make handles, but can neither allocate nor block.
    pub fn stop_the_world<T>(&self, work: impl FnOnce() -> T) -> T {
        let world = self.claim_world();
        world.stop();
        self.hold_still(|_| work())
    }

    /// Stops every other thread for good, while this one goes on. Returns whether they all stopped in time.
    pub fn close_world(&self) -> bool {
        self.claim_world().0.close(|on| heap().roots.trap_loops(on))
    }

    /// Whether the thread has tried to run since the world was closed, and so sleeps for ever.
    pub fn is_retired(&self) -> bool {
        self.flags.retired.load(Relaxed)
    }

    /// Waits for the sole right to stop the world.
    pub(crate) fn claim_world(&self) -> World<'_> {
        self.allow_safepoint();
        World(WORLD.claim(Member(self)))
    }
}

/// The right to stop the world. Dropping it lets every thread go on.
pub(crate) struct World<'a>(Claim<'a, Member>);

impl World<'_> {
    pub(crate) fn stop(&self) {
        self.0.stop(|on| heap().roots.trap_loops(on));
    }

    /// Visits each thread that is not dormant. One for which `stays_awake` is false is passed by until it runs again.
    /// Only for use after [`World::stop`].
    pub(crate) fn sift_awake(&self, mut stays_awake: impl FnMut(&Mutator) -> bool) {
        // SAFETY: as below.
        self.0.sift_awake(|member| stays_awake(unsafe { &*member.0 }));
    }

    /// Only for use after [`World::stop`].
    pub(crate) fn mutators(&self) -> impl Iterator<Item = &Mutator> {
        // SAFETY: their threads are stopped, and none can detach.
        self.0.members().iter().map(|member| unsafe { &*member.0 })
    }
}
