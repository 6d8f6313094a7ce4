//! Internal: Java threads as tools see them while the world is stopped, whether or not an OS thread runs them.

#![allow(missing_docs)]

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashSet;
use minijvm_continuations::{Thawed, suspended_owner};
use minijvm_heap::{Handle, Still, Weak, push_pruning};
use minijvm_interpreter::sync::{self, Wait};
use minijvm_interpreter::{CallStack, Thread, ThreadView};
use parking_lot::Mutex;

use super::object::{PARK_BLOCKER, is_mountable};
use super::suspended_frames;
use super::virtual_state::State;
use crate::fields::fields;

pub(super) const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

fields! {
    "java/lang/VirtualThread" { CONTINUATION: Object = "cont" }
    "java/util/concurrent/locks/AbstractOwnableSynchronizer" { pub(super) OWNER: Object = "exclusiveOwnerThread" }
}

/// A platform thread, or a virtual one that is mounted or not.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// Its `java.lang.Thread`.
    pub object: Option<Handle<'a>>,
    pub calls: CallStack<'a>,
    pub wait: Wait<'a>,
    /// What its monitors name as their owner, if it may hold any.
    pub lock_id: Option<u32>,
}

impl<'a> From<ThreadView<'a>> for Subject<'a> {
    /// The Java thread that it runs now.
    fn from(thread: ThreadView<'a>) -> Self {
        Subject {
            object: thread.object(),
            calls: thread.calls(),
            wait: thread.waiting(),
            lock_id: Some(thread.lock_id()),
        }
    }
}

/// A virtual thread whose frames are in the heap.
pub struct Unmounted<'a> {
    object: Handle<'a>,
    frames: Thawed<'a>,
    wait: Wait<'a>,
    lock_id: Option<u32>,
    /// Differs from one look to the next if it has run in between.
    pub stamp: u64,
}

impl<'a> Unmounted<'a> {
    /// `None` for any other thread.
    pub fn of(viewer: &'a Thread, still: Still<'a>, object: Handle<'a>) -> Option<Self> {
        if !is_mountable(object) {
            return None;
        }
        let frozen = suspended_frames::of(viewer, CONTINUATION.object(viewer, object)?)?;
        let lock_id = frozen.lock_id(viewer);
        let (frames, stamp) = (frozen.thaw(viewer, still), frozen.array().bits());
        Some(Unmounted { object, frames, wait: wait_of(viewer, object, lock_id), lock_id, stamp })
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject { object: Some(self.object), calls: self.frames.calls(), wait: self.wait, lock_id: self.lock_id }
    }
}

/// `Wait::None` if it is ready to run.
fn wait_of<'t>(viewer: &'t Thread, virtual_thread: Handle, lock_id: Option<u32>) -> Wait<'t> {
    let awaited = lock_id.and_then(|id| suspended_owner(viewer, id)?.awaited);
    match (State::of(virtual_thread), awaited) {
        (Some(State::Parked), _) => Wait::Park { timed: false },
        (Some(State::TimedParked), _) => Wait::Park { timed: true },
        (Some(State::Blocked), Some(object)) => Wait::Monitor(object),
        (Some(State::Wait), Some(object)) => Wait::Notification { object, timed: false },
        (Some(State::TimedWait), Some(object)) => Wait::Notification { object, timed: true },
        _ => Wait::None,
    }
}

/// The thread that holds the lock of `java.util.concurrent` for which `parked` waits.
pub fn synchronizer_owner<'t>(viewer: &'t Thread, parked: Handle) -> Option<Handle<'t>> {
    let blocker = PARK_BLOCKER.object(viewer, parked)?;
    if viewer.registry().is_instance(blocker, SYNCHRONIZER) { OWNER.object(viewer, blocker) } else { None }
}

static IS_LISTING: AtomicBool = AtomicBool::new(false);
static LISTED: Mutex<Vec<Weak>> = Mutex::new(Vec::new());

/// Has the VM keep a list of the virtual threads that start from now on, for [`awaited_unmounted`].
pub fn list_virtual_threads() {
    IS_LISTING.store(true, Relaxed);
}

pub(crate) fn note_start(virtual_thread: Handle) {
    if IS_LISTING.load(Relaxed) && is_mountable(virtual_thread) {
        push_pruning(&mut LISTED.lock(), Weak::new(virtual_thread), Weak::is_cleared);
    }
}

/// Up to `most` of the unmounted threads that hold a lock for which another thread waits. No other unmounted thread can
/// be on a cycle. The waiters that count are `threads`, those that were listed, and those that are found.
pub fn awaited_unmounted<'a>(
    viewer: &'a Thread,
    still: Still<'a>,
    threads: &[ThreadView],
    most: usize,
) -> Vec<Unmounted<'a>> {
    // The viewer's handles end with each scope, and addresses last.
    let holder = |waiter: Option<Handle>, wait: Wait| {
        let viewer = &*viewer.scope();
        let holder = match wait {
            Wait::Monitor(object) => suspended_owner(viewer, sync::owner_of(object)?)?.virtual_thread,
            Wait::Park { .. } => synchronizer_owner(viewer, waiter?)?,
            _ => return None,
        };
        Some(still.get(holder))
    };
    let holder_for_listed = |listed: &Weak| {
        let viewer = &*viewer.scope();
        let object = listed.upgrade(viewer.mutator())?;
        let frozen = suspended_frames::of(viewer, CONTINUATION.object(viewer, object)?)?;
        holder(Some(object), wait_of(viewer, object, frozen.lock_id(viewer)))
    };
    let mut holders: Vec<_> = LISTED.lock().iter().filter_map(holder_for_listed).collect();
    holders.extend(threads.iter().filter_map(|thread| holder(thread.object(), thread.waiting())));

    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    while found.len() < most
        && let Some(object) = holders.pop()
    {
        if seen.insert(object)
            && let Some(unmounted) = Unmounted::of(viewer, still, viewer.mutator().handle(object))
        {
            holders.extend(holder(Some(unmounted.object), unmounted.wait));
            found.push(unmounted);
        }
    }
    found
}
