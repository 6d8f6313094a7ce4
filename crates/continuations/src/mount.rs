//! Running a continuation on a thread, and what keeps it from leaving.

use std::cell::Cell;
use std::ptr::NonNull;

use minijvm_heap::Ref;
use minijvm_interpreter::suspending::{self, Segment, held_locks};
use minijvm_interpreter::sync::HeldLocks;
use minijvm_interpreter::{Result, Thread};

use crate::frozen::Frozen;
use crate::monitors::MonitorWait;
use crate::owners;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guest {
    /// Its frames and its locks count as the thread's own, so it cannot leave while it holds a monitor.
    Continuation,
    VirtualThread {
        takes_monitors_along: bool,
    },
}

/// Why a continuation cannot be suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pinned {
    /// It has called [`pin`].
    CriticalSection,
    /// Rust or C code waits for one of its frames, as for an initializer. Or its stack is all but full.
    Native,
    Monitor,
}

/// What the innermost frame was doing when it was suspended. Its slow path runs again, and goes on from this.
pub(crate) enum Suspension {
    Yield,
    Monitor(MonitorWait),
}

impl Suspension {
    pub(crate) fn into_wait(self) -> Option<MonitorWait> {
        if let Suspension::Monitor(wait) = self { Some(wait) } else { None }
    }
}

/// A continuation while it runs. This lies on the native stack.
pub(crate) struct Mount {
    /// That of the frame which entered it.
    height: usize,
    /// If monitors pin it: how many the thread had entered before.
    entries_outside: Option<isize>,
    pins: Cell<u32>,
    pub(crate) suspension: Cell<Option<Suspension>>,
    /// The address of its frozen frames, on their way out. No safepoint comes meanwhile.
    frozen: Cell<u64>,
    /// The continuation that it runs in, and what pinned that when this one was entered.
    outer: Option<(NonNull<Mount>, Option<Pinned>)>,
}

thread_local! {
    static INNERMOST: Cell<Option<NonNull<Mount>>> = const { Cell::new(None) };
}

/// Lends the thread's innermost continuation, if it runs one.
pub(crate) fn with_mount<T>(work: impl FnOnce(&Mount) -> T) -> Option<T> {
    // SAFETY: `run`, further down this native stack, takes the pointer back before it returns.
    INNERMOST.get().map(|mount| work(unsafe { mount.as_ref() }))
}

pub fn is_mounted() -> bool {
    INNERMOST.get().is_some()
}

impl Mount {
    pub(crate) fn takes_monitors_along(&self) -> bool {
        self.entries_outside.is_none()
    }

    /// Its frames, if they can leave the thread.
    pub(crate) fn segment<'t>(&self, thread: &'t Thread) -> std::result::Result<Segment<'t>, Pinned> {
        if self.pins.get() != 0 {
            return Err(Pinned::CriticalSection);
        }
        if self.entries_outside.is_some_and(|entries| entries != held_locks(thread).entries()) {
            return Err(Pinned::Monitor);
        }
        Segment::of(thread).filter(|segment| segment.was_called_at(self.height)).ok_or(Pinned::Native)
    }

    pub(crate) fn freeze<'t>(&self, thread: &'t Thread, segment: Segment) -> Result<Frozen<'t>> {
        let locks = held_locks(thread);
        let takes_locks = self.takes_monitors_along() && locks.entries() != 0;
        Frozen::copy(thread, segment, takes_locks.then(|| locks.id()))
    }

    /// # Safety
    /// As for [`Segment::remove`], and `frozen` is the segment's.
    pub(crate) unsafe fn suspend(&self, segment: Segment, frozen: Frozen, suspension: Suspension) {
        self.frozen.set(frozen.array().bits());
        self.suspension.set(Some(suspension));
        // SAFETY: the caller's promise.
        unsafe { segment.remove() };
    }
}

/// Runs `call`, which makes one call into Java, as a continuation. Gives its frames if it is suspended.
pub fn start<'t>(thread: &'t Thread, guest: Guest, call: impl FnOnce() -> Result<()>) -> Result<Option<Frozen<'t>>> {
    run(thread, guest, None, None, call)
}

/// Lets suspended frames go on. Gives them if they are suspended again.
///
/// Frames that hold locks get those only the first time, so the caller should resume them only once.
pub fn resume<'t>(thread: &'t Thread, guest: Guest, frozen: Frozen) -> Result<Option<Frozen<'t>>> {
    let (locks, wait) = frozen.lock_id(thread).and_then(owners::take_back).unzip();
    let suspension = wait.flatten().map_or(Suspension::Yield, Suspension::Monitor);
    // SAFETY: that is the copy, and thawing is no safepoint.
    let call = || unsafe { suspending::resume(thread, frozen.length(thread), |slots| frozen.thaw_into(thread, slots)) };
    run(thread, guest, locks, Some(suspension), call)
}

fn run<'t>(
    thread: &'t Thread,
    guest: Guest,
    locks: Option<HeldLocks>,
    suspension: Option<Suspension>,
    call: impl FnOnce() -> Result<()>,
) -> Result<Option<Frozen<'t>>> {
    let outer = with_mount(|outer| (NonNull::from(outer), outer.segment(thread).err()));
    let mounted = |takes_monitors_along: bool| {
        let mount = Mount {
            height: thread.height(),
            entries_outside: (!takes_monitors_along).then(|| held_locks(thread).entries()),
            pins: Cell::new(0),
            suspension: Cell::new(suspension),
            frozen: Cell::new(0),
            outer,
        };
        let previous = INNERMOST.replace(Some(NonNull::from(&mount)));
        let outcome = call();
        INNERMOST.set(previous);
        // SAFETY: no safepoint has come since `suspend` stored it.
        let frozen =
            unsafe { Ref::from_bits(mount.frozen.get()).map(|it| Frozen::from_array(thread.mutator().handle(it))) };
        (outcome.map(|()| frozen), mount.suspension.take())
    };
    let Guest::VirtualThread { takes_monitors_along } = guest else { return mounted(false).0 };

    // One whose monitors pin it goes by its carrier's id, as does any when there is none to spare.
    let own_locks = if locks.is_none() && takes_monitors_along { owners::new_locks() } else { locks };
    let has_own_id = own_locks.is_some();
    let locks = own_locks.unwrap_or_else(|| HeldLocks::none(thread.lock_id()));
    let (outcome, wait) = suspending::carry(thread, &locks, || {
        let (outcome, suspension) = mounted(has_own_id);
        let mut wait = suspension.and_then(Suspension::into_wait);
        if !matches!(outcome, Ok(Some(_))) {
            if let Some(wait) = wait.take() {
                wait.give_up(thread);
            }
            thread.release_locks();
        }
        (outcome, wait)
    });
    if has_own_id {
        owners::put_away(thread, locks, wait);
    }
    outcome
}

/// Suspends the innermost continuation, unless it is pinned. When it is resumed, the native calls this again.
///
/// # Safety
/// A native method calls it. Unless it is told of a pin or an exception, it returns at once.
pub unsafe fn try_yield(thread: &Thread) -> Result<Option<Pinned>> {
    let attempt = |mount: &Mount| {
        if mount.suspension.take().is_some() {
            return Ok(None);
        }
        match mount.segment(thread) {
            // SAFETY: the caller's promise.
            Ok(segment) => unsafe { mount.suspend(segment, mount.freeze(thread, segment)?, Suspension::Yield) },
            Err(pinned) => return Ok(Some(pinned)),
        }
        Ok(None)
    };
    with_mount(attempt).unwrap_or(Ok(Some(Pinned::Native)))
}

/// What would keep the innermost continuation, or one of the `around` that it runs in, from being suspended.
pub fn pinned(thread: &Thread, around: usize) -> Option<Pinned> {
    with_mount(|mount| {
        // SAFETY: an outer mount lies further down the native stack.
        let outer = std::iter::successors(mount.outer, |(outer, _)| unsafe { outer.as_ref() }.outer);
        mount.segment(thread).err().or_else(|| outer.take(around).find_map(|(_, pinned)| pinned))
    })?
}

/// Keeps the innermost continuation on its thread until as many calls of [`unpin`]. False if it cannot count so high.
pub fn pin() -> bool {
    count_pins(1)
}

/// False if it is not pinned.
pub fn unpin() -> bool {
    count_pins(-1)
}

/// Outside a continuation there is nothing to count.
fn count_pins(change: i32) -> bool {
    let count = |mount: &Mount| {
        let Some(pins) = mount.pins.get().checked_add_signed(change) else { return false };
        mount.pins.set(pins);
        true
    };
    with_mount(count).unwrap_or(true)
}
