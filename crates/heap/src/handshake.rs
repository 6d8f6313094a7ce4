//! The protocol by which one thread stops all others.
//!
//! A thread is running or stopped. To stop the world, a thread takes the list of members for writing, zeroes every
//! poll limit, and waits until no other thread is running. A thread that wants to run again meanwhile queues for that
//! list; the lock is fair, so threads make progress even between back-to-back stops.
//!
//! The two sides each set a flag and then read the other's. Only sequentially consistent accesses make sure that at
//! least one sees the other.
//!
//! A stop may leave a stopped thread *dormant*. Later stops pass it by, and so cost nothing for each idle thread. To run
//! again it must queue for the list, as it would during a stop.
//!
//! The last stop never ends: the world is *closed*, and every other thread retires when it wants to run again.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::time::Duration;

use minijvm_sys::sync::{AtomicBool, AtomicUsize, Condvar, Mutex, RwLock, RwLockWriteGuard, spin_loop};

/// A running thread reaches a poll within about this many spins, if it has a core.
const SPINS: usize = 500;
/// `enter_native` has no fence, so it can miss a request and fail to announce itself.
const RECHECK: Duration = Duration::from_micros(500);
/// About 300 ms. A thread that blocks inside a critical region must not keep the process from ending.
const WAITS_TO_CLOSE: usize = SPINS + 600;

/// One thread's side of the protocol.
#[repr(C)]
pub(crate) struct Flags {
    /// `limit`, or zero while a stop is wanted.
    poll: AtomicUsize,
    limit: AtomicUsize,
    /// Whether the thread may be touching objects.
    running: AtomicBool,
    /// Whether it is missing from `awake`. It changes only with `members` locked.
    is_dormant: AtomicBool,
    /// Whether it has closed the world.
    is_last: AtomicBool,
    pub(crate) retired: AtomicBool,
}

impl Default for Flags {
    fn default() -> Flags {
        let no_limit = || AtomicUsize::new(usize::MAX);
        let no = || AtomicBool::new(false);
        let is_dormant = AtomicBool::new(true);
        Flags { poll: no_limit(), limit: no_limit(), running: no(), is_dormant, is_last: no(), retired: no() }
    }
}

impl Flags {
    #[inline(always)]
    pub(crate) fn poll_limit(&self) -> usize {
        self.poll.load(Relaxed)
    }

    pub(crate) fn is_running(&self) -> bool {
        self.running.load(Acquire)
    }
}

/// The side that all threads share.
pub(crate) struct Handshake<Member> {
    pub(crate) members: RwLock<Vec<Member>>,
    pub(crate) stop_wanted: AtomicBool,
    /// The members that are not dormant. This and the next are used only with `members` locked.
    pub(crate) awake: Mutex<Vec<Member>>,
    pub(crate) closed: AtomicBool,
    pub(crate) arrivals: (Mutex<()>, Condvar),
}

impl<Member: AsRef<Flags> + Clone> Handshake<Member> {
    pub(crate) fn set_poll_limit(&self, own: &Flags, limit: usize) {
        own.limit.store(limit, Relaxed);
        // A swap, so that a request that this overwrites is seen below.
        own.poll.swap(limit, SeqCst);
        if self.stop_wanted.load(SeqCst) {
            own.poll.store(0, Relaxed);
        }
    }

    /// Stops for as long as another thread wants that.
    #[cold]
    pub(crate) fn yield_to_stop(&self, member: Member) {
        let own = member.as_ref();
        if !self.must_queue(own) {
            return self.set_poll_limit(own, own.limit.load(Relaxed));
        }
        self.enter_native(own);
        let _no_stop = self.retire_if_closed(own, self.members.read());
        self.run_again(&member);
        own.poll.store(own.limit.load(Relaxed), Relaxed);
    }

    /// A thread that sees that a stop has ended also sees whether that stop left it dormant.
    #[inline]
    fn must_queue(&self, own: &Flags) -> bool {
        self.stop_wanted.load(SeqCst) || own.is_dormant.load(Relaxed)
    }

    /// The caller has `members` locked.
    fn run_again(&self, member: &Member) {
        if member.as_ref().is_dormant.swap(false, Relaxed) {
            self.awake.lock().push(member.clone());
        }
        member.as_ref().running.store(true, SeqCst);
    }

    /// Gives `lock` back if the thread may run, and otherwise never returns.
    fn retire_if_closed<Lock>(&self, own: &Flags, lock: Lock) -> Lock {
        if !self.closed.load(Relaxed) || own.is_last.load(Relaxed) {
            return lock;
        }
        own.retired.store(true, Relaxed);
        drop(lock);
        loop {
            std::thread::sleep(Duration::MAX);
        }
    }

    #[inline]
    pub(crate) fn enter_native(&self, own: &Flags) {
        own.running.store(false, Release);
        if self.stop_wanted.load(Relaxed) {
            self.announce_arrival();
        }
    }

    #[cold]
    fn announce_arrival(&self) {
        let _guard = self.arrivals.0.lock();
        self.arrivals.1.notify_one();
    }

    #[inline]
    pub(crate) fn leave_native(&self, member: Member) {
        member.as_ref().running.store(true, SeqCst);
        if self.must_queue(member.as_ref()) {
            self.yield_to_stop(member);
        }
    }

    /// Waits, as a stopped thread, for the sole right to stop the world.
    pub(crate) fn claim(&self, own: Member) -> Claim<'_, Member> {
        self.enter_native(own.as_ref());
        let members = self.retire_if_closed(own.as_ref(), self.members.write());
        self.run_again(&own);
        Claim { handshake: self, own, members: Some(members) }
    }
}

/// The right to stop the world. Dropping it lets every thread go on.
pub(crate) struct Claim<'a, Member> {
    handshake: &'a Handshake<Member>,
    own: Member,
    members: Option<RwLockWriteGuard<'a, Vec<Member>>>,
}

impl<Member: AsRef<Flags>> Claim<'_, Member> {
    pub(crate) fn members(&self) -> &[Member] {
        self.members.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Visits the members that are not dormant, during a stop. Each other thread for which `stays_awake` is false
    /// becomes dormant.
    pub(crate) fn sift_awake(&self, mut stays_awake: impl FnMut(&Member) -> bool) {
        self.handshake.awake.lock().retain(|member| {
            let stays = stays_awake(member) || self.is_own(member.as_ref());
            member.as_ref().is_dormant.store(!stays, Relaxed);
            stays
        });
    }

    fn is_own(&self, flags: &Flags) -> bool {
        ptr::eq(flags, self.own.as_ref())
    }

    /// Returns once all others are stopped. If one is late, `trap_loops` is switched on for the rest of the wait.
    pub(crate) fn stop(&self, trap_loops: impl Fn(bool)) {
        self.stop_within(usize::MAX, trap_loops);
    }

    /// Stops all others for good, and returns whether they stopped in time.
    pub(crate) fn close(self, trap_loops: impl Fn(bool)) -> bool {
        self.own.as_ref().is_last.store(true, Relaxed);
        self.handshake.closed.store(true, Relaxed);
        self.stop_within(WAITS_TO_CLOSE, trap_loops)
    }

    fn stop_within(&self, most_waits: usize, trap_loops: impl Fn(bool)) -> bool {
        let Handshake { stop_wanted, arrivals, .. } = self.handshake;
        let awake = self.handshake.awake.lock();
        let others = || awake.iter().map(Member::as_ref).filter(|other| !self.is_own(other));
        stop_wanted.store(true, SeqCst);
        others().for_each(|other| other.poll.store(0, SeqCst));
        let mut waited = 0;
        for other in others() {
            while other.running.load(SeqCst) && waited < most_waits {
                waited += 1;
                if waited == SPINS / 8 {
                    trap_loops(true);
                }
                if waited < SPINS {
                    spin_loop();
                    continue;
                }
                let mut guard = arrivals.0.lock();
                if other.running.load(SeqCst) {
                    arrivals.1.wait_for(&mut guard, RECHECK);
                }
            }
        }
        if waited >= SPINS / 8 {
            trap_loops(false);
        }
        waited < most_waits
    }
}

impl<Member> Drop for Claim<'_, Member> {
    fn drop(&mut self) {
        self.handshake.stop_wanted.store(self.handshake.closed.load(Relaxed), SeqCst);
        if let Some(members) = self.members.take() {
            RwLockWriteGuard::unlock_fair(members);
        }
    }
}
