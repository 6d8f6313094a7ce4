//! The young collection: copies what is reachable in the young generation, and never looks at the rest.

use std::mem;
use std::ops::Range;

use super::bounded::Bounded;
use super::references::{self, Discovered, Tracer};
use super::{read_root, write_root};
use crate::generations::{Generations, heap, survivor_size};
use crate::memory::{EDEN, END, SURVIVORS, YOUNG};
use crate::object::{Address, Slot, compress, expand};
use crate::safepoint::World;
use crate::shape::Form;
use crate::{HEADER_SIZE, Mutator, Strength, barrier, global, metadata};

/// A copied object's header holds this in place of a shape, and the new address in place of the lock word.
const FORWARDED: u32 = 1;
/// Where a copied object links to the next deferred one. An object that has a slot is larger than its header.
const LINK_OFFSET: usize = HEADER_SIZE;
const STACK_CAPACITY: usize = 1024;

/// When an object moves to the old generation. Its place tells its age, so the header needs no bits for that.
#[derive(PartialEq)]
pub(super) enum Tenuring {
    SecondSurvival,
    All,
}

struct Scavenger {
    /// Eden and the survivor space in use.
    condemned: Range<usize>,
    eden: Range<usize>,
    survivor_room: Range<usize>,
    old_top: usize,
    /// Copies whose slots have not been updated yet. Last in, first out keeps children near their parents.
    unscanned: Bounded<Address>,
    /// The originals of copies that `unscanned` had no room for, linked through their own memory, which is free now.
    deferred: Option<Address>,
    discovered: Discovered,
}

pub(super) fn run(world: &World, generations: &mut Generations, tenuring: Tenuring) {
    let Generations { eden, survivors, spare, old, eden_size, .. } = generations;
    let wanted_end = spare.bottom + survivor_size(*eden_size);
    let keeps_survivors = tenuring == Tenuring::SecondSurvival && spare.region.grow_to(wanted_end).is_ok();
    let mut scavenger = Scavenger {
        condemned: if survivors.bottom < EDEN { YOUNG..SURVIVORS[1] } else { EDEN..END },
        eden: eden.used(),
        survivor_room: spare.bottom..if keeps_survivors { wanted_end } else { spare.bottom },
        old_top: old.top,
        unscanned: Bounded::new(STACK_CAPACITY),
        deferred: None,
        discovered: Discovered::default(),
    };

    // The remembered set goes first: scanning promoted objects adds to it.
    let root_cells = metadata::STORE.lock().used();
    for space in [root_cells, old.used()] {
        barrier::drain(space, |slot| scavenger.update(slot));
    }
    world.sift_awake(|mutator| scavenger.update_thread(mutator));
    global::STRONG.lock().update_young(|object| Some(scavenger.evacuate(object)));
    scavenger.trace();
    references::process(&mut scavenger);
    global::WEAK.lock().update_young(|object| scavenger.survivor(object));
    // SAFETY: the world is stopped for a collection.
    unsafe { heap().roots.sweep(&|object| scavenger.survivor(object), false) };

    old.top = scavenger.old_top;
    spare.top = scavenger.survivor_room.start;
    // SAFETY: all that was reachable in these spaces has been copied out.
    unsafe {
        eden.shrink_to(eden.bottom);
        survivors.shrink_to(survivors.bottom);
    }
    mem::swap(survivors, spare);
}

#[inline(always)]
fn forwarding_address(header: u64) -> Option<Address> {
    if header as u32 == FORWARDED { expand((header >> 32) as u32) } else { None }
}

impl Scavenger {
    #[inline(always)]
    fn is_condemned(&self, object: Address) -> bool {
        self.condemned.contains(&object.start())
    }

    /// Where `object` lives after this collection.
    #[inline(always)]
    fn evacuate(&mut self, object: Address) -> Address {
        if !self.is_condemned(object) {
            return object;
        }
        let header: u64 = object.read(0);
        forwarding_address(header).unwrap_or_else(|| self.copy(object))
    }

    #[inline(always)]
    fn copy(&mut self, object: Address) -> Address {
        let description = object.shape().description();
        let size = description.size_of(object);
        let stays_young = self.eden.contains(&object.start()) && size <= self.survivor_room.len();
        let top = if stays_young { &mut self.survivor_room.start } else { &mut self.old_top };
        let copy = Address::at(*top);
        *top += size;
        copy_words(object, copy, size);
        object.write(0, u64::from(compress(Some(copy))) << 32 | u64::from(FORWARDED));
        if !description.is_leaf() && !self.unscanned.try_push(copy) {
            object.slot(LINK_OFFSET).set_without_barrier(self.deferred);
            self.deferred = Some(object);
        }
        copy
    }

    /// The copy of the object that was deferred last.
    #[inline(always)]
    fn take_deferred(&mut self) -> Option<Address> {
        let original = self.deferred?;
        self.deferred = original.slot(LINK_OFFSET).get();
        forwarding_address(original.read(0))
    }

    #[inline(always)]
    fn update(&mut self, slot: Slot) {
        if let Some(object) = slot.get().filter(|object| object.is_young()) {
            let moved = self.evacuate(object);
            slot.set_without_barrier(Some(moved));
            if slot.0 < YOUNG && moved.is_young() {
                barrier::remember_alone(slot);
            }
        }
    }

    /// Tells whether the thread still holds a young object. If not, no young collection needs it until it runs again.
    fn update_thread(&mut self, mutator: &Mutator) -> bool {
        let mut holds_young = false;
        let mut update = |slot| {
            // SAFETY: the slot was just named.
            let Some(object) = (unsafe { read_root(slot) }) else { return false };
            let moved = self.evacuate(object);
            // SAFETY: as above.
            unsafe { write_root(slot, moved) };
            holds_young |= moved.is_young();
            moved.is_young()
        };
        mutator.buffer.retire();
        mutator.locals.object_slots().for_each(|slot| _ = update(slot.as_ptr()));
        // SAFETY: the world is stopped for a collection.
        unsafe { heap().roots.visit_young(mutator, &mut update) };
        holds_young
    }

    #[inline(never)]
    fn scan_referent(&mut self, reference: Address, strength: Strength) {
        let slot = references::referent_slot(reference);
        let undecided = slot.get().is_some_and(|referent| self.survivor(referent).is_none());
        // Only a full collection knows whether memory is short enough to clear a soft reference.
        let may_clear = undecided && strength != Strength::Soft;
        if !may_clear || !self.discovered.add(reference, strength) {
            self.update(slot);
        }
    }
}

/// Most objects are a few words, for which calling `memcpy` costs more than the copy.
#[inline(always)]
fn copy_words(from: Address, to: Address, size: usize) {
    if size <= 16 {
        to.write::<u64>(0, from.read(0));
        to.write::<u64>(size - 8, from.read(size - 8));
    } else if size <= 32 {
        to.write::<[u64; 2]>(0, from.read(0));
        to.write::<[u64; 2]>(size - 16, from.read(size - 16));
    } else if size <= 64 {
        to.write::<[u64; 4]>(0, from.read(0));
        to.write::<[u64; 4]>(size - 32, from.read(size - 32));
    } else {
        // SAFETY: `to` is fresh memory of that size, in another space.
        unsafe { from.address(0).copy_to_nonoverlapping(to.address(0), size) }
    }
}

impl Tracer for Scavenger {
    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }

    fn survivor(&self, object: Address) -> Option<Address> {
        if self.is_condemned(object) { forwarding_address(object.read(0)) } else { Some(object) }
    }

    fn keep(&mut self, slot: Slot) {
        self.update(slot);
    }

    fn trace(&mut self) {
        while let Some(object) = self.unscanned.pop().or_else(|| self.take_deferred()) {
            let description = object.shape().description();
            description.for_each_strong_slot(
                object,
                #[inline(always)]
                |slot| self.update(slot),
            );
            if let Form::Reference(strength) = description.form {
                self.scan_referent(object, strength);
            }
        }
    }
}
