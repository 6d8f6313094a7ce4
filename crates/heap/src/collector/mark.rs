//! Marking: finds the reachable objects and owners, once the young generation is empty.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

use super::references::{self, Discovered, Tracer};
use super::{Visitor, mark_bits, read_root, visit_threads};
use crate::metadata::{STORE, Store};
use crate::object::Slot;
use crate::safepoint::World;
use crate::shape::Form;
use crate::{Owner, Ref, Strength, global};

/// What marking found, besides the mark bits.
pub(super) struct Marking {
    /// The threads' slots with what they held, so that frames are walked only once.
    pub(super) thread_roots: Vec<(*mut u64, Ref)>,
    pub(super) dead_owners: Vec<Owner>,
    pub(super) kept_soft_references: bool,
}

struct Marker<'a> {
    store: &'a Store,
    clear_soft: bool,
    /// An explicit stack: a linked list of any length needs no native stack.
    unscanned: Vec<Ref>,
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
        unscanned: Vec::new(),
        live_owners: vec![false; store.owner_limit()],
        discovered: Discovered::default(),
        marking: Marking { thread_roots: Vec::new(), dead_owners: Vec::new(), kept_soft_references: false },
    };
    marker.owner(Owner::permanent());
    visit_threads(world, &mut marker);
    global::STRONG.lock().update_all(|object| {
        marker.mark(object);
        Some(object)
    });
    marker.trace();
    references::process(&mut marker);
    let dead_owners = store.owners().filter(|owner| !marker.live_owners[owner.0 as usize]).collect();
    Marking { dead_owners, ..marker.marking }
}

impl Marker<'_> {
    #[inline(always)]
    fn mark(&mut self, object: Ref) {
        if !mark_bits::is_marked(object) {
            mark_bits::mark_start(object);
            // SAFETY: a prefetch has no effect but on the cache.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(object.address(0).cast()) };
            self.unscanned.push(object);
        }
    }

    #[inline(always)]
    fn scan(&mut self, object: Ref) {
        let description = object.shape().description();
        mark_bits::mark_whole(object, description.size_of(object));
        if !description.owner.is_permanent() {
            self.owner(description.owner);
        }
        description.for_each_strong_slot(
            object,
            #[inline(always)]
            |slot| self.keep(slot),
        );
        match description.form {
            Form::Reference(strength) => self.scan_referent(object, strength),
            Form::Extended => self.owner(object.second_shape().owner()),
            _ => {}
        }
    }

    #[inline(never)]
    fn scan_referent(&mut self, reference: Ref, strength: Strength) {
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

    fn survivor(&self, object: Ref) -> Option<Ref> {
        mark_bits::is_marked(object).then_some(object)
    }

    #[inline(always)]
    fn keep(&mut self, slot: Slot) {
        if let Some(object) = slot.get() {
            self.mark(object);
        }
    }

    fn trace(&mut self) {
        while let Some(object) = self.unscanned.pop() {
            self.scan(object);
        }
    }
}

impl Visitor for Marker<'_> {
    fn slot(&mut self, slot: *mut u64) {
        if let Some(object) = read_root(slot) {
            self.marking.thread_roots.push((slot, object));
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
