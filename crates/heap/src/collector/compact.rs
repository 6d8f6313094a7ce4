//! Compaction: slides the marked objects to the bottom of the old generation, keeping their order.

use super::mark::Marking;
use super::mark_bits;
use crate::generations::{Generations, heap};
use crate::global;
use crate::metadata::STORE;
use crate::object::{ALIGNMENT, Address, Slot};
use crate::safepoint::World;

/// The slide, as planned from the mark bits.
#[derive(Clone, Copy)]
struct Slide {
    /// No object below this address moves. Long-lived data gathers there.
    settled: usize,
}

impl Slide {
    #[inline(always)]
    fn forward(self, object: Address) -> Address {
        if object.start() < self.settled { object } else { mark_bits::new_address(object) }
    }

    fn survivor(self, object: Address) -> Option<Address> {
        mark_bits::is_marked(object).then(|| self.forward(object))
    }

    #[inline(always)]
    fn update(self, slot: Slot) {
        if let Some(object) = slot.get().filter(|object| object.start() >= self.settled) {
            slot.set_without_barrier(Some(mark_bits::new_address(object)));
        }
    }
}

pub(super) fn run(world: &World, generations: &mut Generations, marking: &mut Marking) {
    let old = &mut generations.old;
    let used = old.used();
    // Only under stress is there room below the bottom. Taking some of it moves every object.
    old.bottom = old.region.start().max(old.bottom - ALIGNMENT);
    let new_top = mark_bits::plan(used.clone(), old.bottom);
    let slide = Slide { settled: if old.bottom == used.start { mark_bits::find(used.clone(), false) } else { 0 } };
    marking.thread_roots.update(world, |object| slide.forward(object));
    update_roots(slide, marking);

    // Each stretch of live objects is updated where it lies, then moved in one piece.
    let mut start = mark_bits::find(used.clone(), true);
    while start < used.end {
        let end = mark_bits::find(start..used.end, false);
        let mut address = start;
        while address < end {
            let object = Address::at(address);
            address += object.size();
            object.for_each_slot(
                #[inline(always)]
                |slot| slide.update(slot),
            );
        }
        let first = Address::at(start);
        if start >= slide.settled {
            // SAFETY: the destination is lower in the same space, and all that was there is dead or has moved.
            unsafe { first.address(0).copy_to(slide.forward(first).address(0), end - start) };
        }
        start = mark_bits::find(end..used.end, true);
    }
    mark_bits::clear(used);
    // SAFETY: every live object now lies below the new top.
    unsafe { old.shrink_to(new_top) };
}

fn update_roots(slide: Slide, marking: &Marking) {
    let store = STORE.lock();
    for slot in marking.dead_owners.iter().flat_map(|&owner| store.roots(owner)) {
        slot.set(None);
    }
    store.owners().flat_map(|owner| store.roots(owner)).for_each(|slot| slide.update(slot));
    drop(store);
    global::STRONG.lock().update_all(|object| Some(slide.forward(object)));
    global::WEAK.lock().update_all(|object| slide.survivor(object));
    // SAFETY: the world is stopped for a collection.
    unsafe { heap().roots.sweep(&|object| slide.survivor(object), true) };
}
