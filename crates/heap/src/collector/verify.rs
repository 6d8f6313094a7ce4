//! Heap checking: walks all that is reachable, and panics at the first reference that the collector could not trust.

use std::fmt::Debug;
use std::ops::Range;

use super::{for_each_thread_slot, read_root};
use crate::generations::Generations;
use crate::memory::{METADATA, YOUNG};
use crate::metadata::{BLOCK_SIZE, STORE};
use crate::object::{ALIGNMENT, Address, Slot};
use crate::safepoint::World;
use crate::shape::Form;
use crate::{SECOND_SHAPE_OFFSET, barrier, global};

struct Checker {
    /// Each space in use, with a bit for each object seen in it.
    spaces: [(Range<usize>, Vec<u64>); 3],
    /// For each block of metadata, whether it is a live shape.
    shapes: Vec<bool>,
    unscanned: Vec<Address>,
}

pub(super) fn run(world: &World, generations: &Generations) {
    let store = STORE.lock();
    let spaces = [&generations.eden, &generations.survivors, &generations.old];
    let mut checker = Checker {
        spaces: spaces.map(|space| (space.used(), vec![0; space.used().len().div_ceil(64 * ALIGNMENT)])),
        shapes: vec![false; store.used().len() / BLOCK_SIZE],
        unscanned: Vec::new(),
    };
    for shape in store.owners().flat_map(|owner| store.shapes(owner)) {
        checker.shapes[(shape - METADATA) / BLOCK_SIZE] = true;
    }
    // The roots of every owner are checked, alive or not.
    store.owners().flat_map(|owner| store.roots(owner)).for_each(|slot| checker.check_slot(slot, &"a root cell"));
    for_each_thread_slot(world, |slot| {
        // SAFETY: the slot was just named.
        if let Some(object) = unsafe { read_root(slot) } {
            checker.check(object, &("the frame slot or handle", slot));
        }
    });
    for table in [&global::STRONG, &global::WEAK] {
        table.lock().objects().for_each(|object| checker.check(object, &"a global reference"));
    }
    while let Some(object) = checker.unscanned.pop() {
        object.for_each_slot(|slot| checker.check_slot(slot, &(object, object.shape(), slot)));
    }
}

impl Checker {
    fn check_slot(&mut self, slot: Slot, holder: &dyn Debug) {
        if let Some(object) = slot.get() {
            let remembered = slot.0 >= YOUNG || !object.is_young() || barrier::is_remembered(slot);
            assert!(remembered, "heap check: a store into {holder:x?} missed the write barrier");
            self.check(object, holder);
        }
    }

    fn check(&mut self, object: Address, holder: &dyn Debug) {
        let fail = |fault: &str| -> ! { panic!("heap check: {holder:x?} holds {object:?}, which {fault}") };
        let Some((space, seen)) = self.spaces.iter_mut().find(|(space, _)| space.contains(&object.start())) else {
            fail("is outside the spaces in use")
        };
        if !object.start().is_multiple_of(ALIGNMENT) {
            fail("is misaligned");
        }
        let word = (object.start() - space.start) / ALIGNMENT;
        if seen[word / 64] >> (word % 64) & 1 != 0 {
            return;
        }
        seen[word / 64] |= 1 << (word % 64);
        let has_shape_at = |offset| {
            let place = (object.read::<u32>(offset) as usize).wrapping_sub(METADATA);
            place.is_multiple_of(BLOCK_SIZE) && self.shapes.get(place / BLOCK_SIZE) == Some(&true)
        };
        if !has_shape_at(0) || object.shape().form() == Form::Extended && !has_shape_at(SECOND_SHAPE_OFFSET) {
            fail("has no live shape");
        }
        if object.start() + object.size() > space.end {
            fail("runs past the end of its space");
        }
        self.unscanned.push(object);
    }
}
