//! The part of a thread that other threads may touch at any time.

use std::sync::OnceLock;

use minijvm_heap::{Global, Handle, Mutator};
use parking_lot::Mutex;

use crate::locks::{INTERRUPTED, PERMIT, Parker};

/// Ids that were used and are free again, and the highest that was ever given out.
static IDS: Mutex<(Vec<u32>, u32)> = Mutex::new((Vec::new(), 0));

const NO_ID: u32 = 0;

pub struct Peer {
    id: u32,
    pub(crate) parker: Parker,
    object: OnceLock<Global>,
}

impl Peer {
    pub(crate) fn new() -> Peer {
        let (free, highest) = &mut *IDS.lock();
        let id = free.pop().unwrap_or_else(|| {
            *highest += 1;
            *highest
        });
        Peer { id, parker: Parker::default(), object: OnceLock::new() }
    }

    /// Stands for a suspended virtual thread among those that wait for a monitor. No OS thread sleeps on it.
    pub fn suspended(virtual_thread: Handle) -> Peer {
        Peer { id: NO_ID, parker: Parker::default(), object: Global::new(virtual_thread).into() }
    }

    pub(crate) fn is_suspended(&self) -> bool {
        self.id == NO_ID
    }

    /// Small, and used again once the thread is gone. By then no lock names it. A platform thread's is never 0.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its `java.lang.Thread`.
    #[inline]
    pub fn object<'a>(&'a self, viewer: &'a Mutator) -> Option<Handle<'a>> {
        self.object.get().map(|object| object.handle(viewer))
    }

    pub fn set_object(&self, object: Handle) {
        self.object.get_or_init(|| Global::new(object)).set(object);
    }

    /// `LockSupport.unpark`.
    pub fn unpark(&self) {
        self.parker.signal(PERMIT);
    }

    /// Wakes the thread, whose interrupt flag the caller has set. As in HotSpot, it also gets the permit.
    pub fn interrupt(&self) {
        self.parker.signal(INTERRUPTED | PERMIT);
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        if !self.is_suspended() {
            IDS.lock().0.push(self.id);
        }
    }
}
