//! The ids under which virtual threads hold monitors.
//!
//! A lock word has no room for a thread's Java id. So a virtual thread is lent a small one when it is mounted, and keeps
//! it past that only while it holds a monitor or waits for one.

use std::cell::Cell;
use std::sync::LazyLock;

use hashbrown::HashMap;
use minijvm_heap::{Global, Handle};
use minijvm_interpreter::Thread;
use minijvm_interpreter::sync::{HeldLocks, OWNER_LIMIT};
use parking_lot::Mutex;

use crate::monitors::MonitorWait;

/// The ids below this are for platform threads.
const FIRST_ID: u32 = 1 << 20;

/// Ids that were used and are free again, and the next that has never been.
static IDS: Mutex<(Vec<u32>, u32)> = Mutex::new((Vec::new(), FIRST_ID));

/// By id.
static SUSPENDED: LazyLock<Mutex<HashMap<u32, Owner>>> = LazyLock::new(Mutex::default);

struct Owner {
    virtual_thread: Option<Global>,
    locks: HeldLocks,
    wait: Option<MonitorWait>,
}

/// An id that no lock names. Dropping it makes it free for any carrier.
struct Spare(u32);

impl Drop for Spare {
    fn drop(&mut self) {
        IDS.lock().0.push(self.0);
    }
}

thread_local! {
    /// Most mounts take the id that the carrier's last one left.
    static SPARE: Cell<Option<Spare>> = const { Cell::new(None) };
}

/// `None` if every id is in use.
pub(crate) fn new_locks() -> Option<HeldLocks> {
    if let Some(spare) = SPARE.take() {
        return Some(HeldLocks::none(std::mem::ManuallyDrop::new(spare).0));
    }
    let (free, next) = &mut *IDS.lock();
    if free.is_empty() && *next < OWNER_LIMIT {
        free.push(*next);
        *next += 1;
    }
    free.pop().map(HeldLocks::none)
}

/// Keeps the `locks` of the virtual thread that has just left `thread`, or else their id for the next.
pub(crate) fn put_away(thread: &Thread, locks: HeldLocks, wait: Option<MonitorWait>) {
    if locks.entries() == 0 {
        SPARE.set(Some(Spare(locks.id())));
    } else {
        let owner = Owner { virtual_thread: thread.object().map(Global::new), locks, wait };
        SUSPENDED.lock().insert(owner.locks.id(), owner);
    }
}

pub(crate) fn take_back(id: u32) -> Option<(HeldLocks, Option<MonitorWait>)> {
    let mut suspended = SUSPENDED.lock();
    let owner = suspended.remove(&id)?;
    if suspended.capacity() > 8 * suspended.len().max(1024) {
        suspended.shrink_to_fit();
    }
    Some((owner.locks, owner.wait))
}

/// A suspended virtual thread that holds a monitor or waits for one.
pub struct SuspendedOwner<'t> {
    pub virtual_thread: Handle<'t>,
    /// The object that it waits to lock, or waits on.
    pub awaited: Option<Handle<'t>>,
}

pub fn suspended_owner(viewer: &Thread, lock_id: u32) -> Option<SuspendedOwner<'_>> {
    let (suspended, mutator) = (SUSPENDED.lock(), viewer.mutator());
    let owner = suspended.get(&lock_id)?;
    let copy = |global: &Global| global.handle(mutator).copy_to(mutator);
    let awaited = owner.wait.as_ref().map(|wait| copy(&wait.object));
    Some(SuspendedOwner { virtual_thread: copy(owner.virtual_thread.as_ref()?), awaited })
}
