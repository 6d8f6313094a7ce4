//! Marking: finds the reachable objects and owners, once the young generation is empty.

use minijvm_sys::hint::prefetch;

use super::bounded::Bounded;
use super::mark_bits::Deferred;
use super::references::{self, Discovered, Tracer};
use super::thread_roots::ThreadRoots;
use super::{Visitor, mark_bits, read_root, visit_threads};
use crate::metadata::{STORE, Store};
use crate::object::{Address, Slot};
use crate::safepoint::World;
use crate::shape::Form;
use crate::{ELEMENTS_OFFSET, Owner, REFERENCE_SIZE, Strength, global};

const STACK_CAPACITY: usize = 8192;
/// A longer array is scanned this many elements at a time, so that they fit the stack and are still in cache when popped.
const SLICE_LENGTH: usize = 256;
const MOST_SLICED_ARRAYS: usize = 256;

/// What marking found, besides the mark bits.
pub(super) struct Marking {
    pub(super) thread_roots: ThreadRoots,
    pub(super) dead_owners: Vec<Owner>,
    pub(super) kept_soft_references: bool,
}

struct Marker<'a> {
    store: &'a Store,
    clear_soft: bool,
    /// An explicit stack: a linked list of any length needs no native stack.
    unscanned: Bounded<Address>,
    /// The objects that `unscanned` had no room for.
    deferred: Deferred,
    /// Arrays that are partly scanned, with the index to go on from.
    sliced: Bounded<(Address, usize)>,
    live_owners: Vec<bool>,
    discovered: Discovered,
    marking: Marking,
}

pub(super) fn run(world: &World, clear_soft: bool) -> Marking {
    references::prepare();
    let store = STORE.lock();
    let mut marker = Marker {
        store: &store,
        clear_soft,
        unscanned: Bounded::new(STACK_CAPACITY),
        deferred: Deferred::new(),
        sliced: Bounded::new(MOST_SLICED_ARRAYS),
        live_owners: vec![false; store.owner_limit()],
        discovered: Discovered::default(),
        marking: Marking { thread_roots: ThreadRoots::new(), dead_owners: Vec::new(), kept_soft_references: false },
    };
    marker.owner(Owner::permanent());
    visit_threads(world, &mut marker);
    global::STRONG.lock().objects().for_each(|object| marker.mark(object));
    marker.trace();
    references::process(&mut marker);
    let dead_owners = store.owners().filter(|owner| !marker.live_owners[owner.0 as usize]).collect();
    Marking { dead_owners, ..marker.marking }
}

impl Marker<'_> {
    #[inline(always)]
    fn mark(&mut self, object: Address) {
        if !mark_bits::is_marked(object) {
            mark_bits::mark_start(object);
            prefetch(object.start());
            if !self.unscanned.try_push(object) {
                self.deferred.add(object);
            }
        }
    }

    #[inline(always)]
    fn scan(&mut self, object: Address) {
        let description = object.shape().description();
        mark_bits::mark_whole(object, description.size_of(object));
        if !description.owner.is_permanent() {
            self.owner(description.owner);
        }
        if description.form == Form::ReferenceArray && object.stored_length() > SLICE_LENGTH {
            return self.scan_slice(object, 0);
        }
        description.for_each_strong_slot(
            object,
            #[inline(always)]
            |slot| self.keep(slot),
        );
        match description.form {
            Form::Reference(strength) => self.scan_referent(object, strength),
            Form::Extended => self.owner(object.stored_second_shape().owner()),
            _ => {}
        }
    }

    /// Scans a slice of an array and leaves the rest for later, or scans the rest too if it cannot be noted.
    #[inline(never)]
    fn scan_slice(&mut self, array: Address, start: usize) {
        let mut end = array.stored_length();
        if start + SLICE_LENGTH < end && self.sliced.try_push((array, start + SLICE_LENGTH)) {
            end = start + SLICE_LENGTH;
        }
        for index in start..end {
            self.keep(array.slot(ELEMENTS_OFFSET + index * REFERENCE_SIZE));
        }
    }

    #[inline(never)]
    fn scan_referent(&mut self, reference: Address, strength: Strength) {
        let slot = references::referent_slot(reference);
        if slot.get().is_none_or(mark_bits::is_marked) {
            return;
        }
        let kept_softly = strength == Strength::Soft && !self.clear_soft;
        self.marking.kept_soft_references |= kept_softly;
        if kept_softly || !self.discovered.add(reference, strength) {
            self.keep(slot);
        }
    }

    #[cold]
    fn mark_roots_of(&mut self, owner: Owner) {
        self.live_owners[owner.0 as usize] = true;
        self.store.roots(owner).for_each(|slot| self.keep(slot));
    }
}

impl Tracer for Marker<'_> {
    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }

    fn survivor(&self, object: Address) -> Option<Address> {
        mark_bits::is_marked(object).then_some(object)
    }

    #[inline(always)]
    fn keep(&mut self, slot: Slot) {
        if let Some(object) = slot.get() {
            self.mark(object);
        }
    }

    fn trace(&mut self) {
        loop {
            while let Some(object) = self.unscanned.pop() {
                self.scan(object);
            }
            if let Some((array, start)) = self.sliced.pop() {
                self.scan_slice(array, start);
            } else if let Some(object) = self.deferred.take() {
                self.scan(object);
            } else {
                return;
            }
        }
    }
}

impl Visitor for Marker<'_> {
    fn slot(&mut self, slot: *mut u64) {
        // SAFETY: the slot was just named.
        if let Some(object) = unsafe { read_root(slot) } {
            self.marking.thread_roots.note(slot, object);
            self.mark(object);
        }
    }

    #[inline]
    fn owner(&mut self, owner: Owner) {
        if !self.live_owners[owner.0 as usize] {
            self.mark_roots_of(owner);
        }
    }
}
