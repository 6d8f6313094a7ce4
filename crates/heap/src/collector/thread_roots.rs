//! Updating the threads' slots in a full collection, each once though it may be named twice.

use super::bounded::Bounded;
use super::{for_each_thread_slot, read_root, write_root};
use crate::object::Address;
use crate::safepoint::World;

const CAPACITY: usize = 16_384;
/// Set in a slot between the two walks of [`ThreadRoots::update`]. No address has this bit.
const UPDATED: u64 = 1 << 63;

/// The slots that marking saw, with what they held, so that frames are usually walked only once.
pub(super) struct ThreadRoots {
    seen: Bounded<(*mut u64, Address)>,
    is_complete: bool,
}

impl ThreadRoots {
    pub(super) fn new() -> ThreadRoots {
        ThreadRoots { seen: Bounded::new(CAPACITY), is_complete: true }
    }

    pub(super) fn note(&mut self, slot: *mut u64, object: Address) {
        if !self.seen.try_push((slot, object)) {
            self.is_complete = false;
        }
    }

    /// Replaces the object in each slot by what `forward` makes of it.
    pub(super) fn update(&mut self, world: &World, forward: impl Fn(Address) -> Address) {
        if self.is_complete {
            while let Some((slot, object)) = self.seen.pop() {
                // SAFETY: the slot was named during this collection.
                unsafe { write_root(slot, forward(object)) };
            }
            return;
        }
        // A new address looks like an old one, so the first walk tags the slots that it has updated.
        let update_and_tag = |slot: *mut u64| {
            // SAFETY: the slot was just named, and without the tag it holds null or an object.
            unsafe {
                if *slot & UPDATED == 0
                    && let Some(object) = read_root(slot)
                {
                    *slot = forward(object).bits() | UPDATED;
                }
            }
        };
        for_each_thread_slot(world, update_and_tag);
        // SAFETY: the slot was just named.
        let remove_tag = |slot: *mut u64| unsafe { *slot &= !UPDATED };
        for_each_thread_slot(world, remove_tag);
    }
}
