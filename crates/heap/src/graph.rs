//! The objects, and the references that the collector follows, for code that only looks at them.
//!
//! Reading them is safe at any time, but they add up to one picture only while the world is stopped.

use crate::collector::Collector;
use crate::generations::heap;
use crate::metadata::STORE;
use crate::shape::Form;
use crate::{Cause, Handle, Mutator, Owner, Ref, Still, Strength, global};

impl<'a> Ref<'a> {
    /// Visits the objects in its fields or elements, each with its offset. A reference object's referent is left out,
    /// and so is the collector's own link to the next such object.
    pub fn for_each_reference(self, mut visit: impl FnMut(usize, Ref<'a>)) {
        let description = self.shape().description();
        description.for_each_strong_slot(self, |slot| {
            let offset = slot.0 - self.start();
            if let Some(target) = slot.get()
                && offset != usize::from(description.discovered)
            {
                visit(offset, target);
            }
        });
    }

    /// How firmly it holds what, if it is a `java.lang.ref.Reference`.
    pub fn referent(self) -> Option<(Strength, Option<Ref<'a>>)> {
        let description = self.shape().description();
        let Form::Reference(strength) = description.form else { return None };
        Some((strength, self.slot(description.referent.into()).get()))
    }
}

impl Mutator {
    /// Collects the whole heap, so that only reachable objects are left to look at.
    pub fn collect_for_inspection(&self) {
        Collector::stop_world(&self.claim_world(), Cause::Inspection).full(false);
    }

    /// Every reachable object that is `wanted`. It collects first.
    pub fn find_objects(&self, wanted: impl Fn(Ref) -> bool) -> Vec<Handle<'_>> {
        let world = self.claim_world();
        Collector::stop_world(&world, Cause::Inspection).full(false);
        self.hold_still(|still| {
            // SAFETY: the world stays stopped until `world` is dropped.
            unsafe { still.objects() }.filter(|&object| wanted(object)).map(|object| self.handle(object)).collect()
        })
    }
}

impl<'a> Still<'a> {
    /// Every object, also those that no collection has yet found to be garbage.
    ///
    /// # Safety
    /// The world is stopped during `'a`.
    pub unsafe fn objects(self) -> impl Iterator<Item = Ref<'a>> {
        let generations = heap().generations.lock();
        let spaces = [&generations.old, &generations.survivors, &generations.eden].map(|space| space.used());
        spaces.into_iter().flat_map(|mut rest| {
            std::iter::from_fn(move || {
                // What a thread has left of its buffer is zero, and no object starts so.
                let object = rest.clone().step_by(8).map(Ref::at).find(|object| object.read::<u32>(0) != 0)?;
                rest.start = object.start() + object.size();
                Some(object)
            })
        })
    }

    /// The objects in the [`Root`](crate::Root)s of `owner`.
    pub fn roots_of(self, owner: Owner) -> Vec<Ref<'a>> {
        STORE.lock().roots(owner).filter_map(|slot| slot.get()).collect()
    }

    /// The objects that [`Global`](crate::Global)s keep.
    pub fn globals(self) -> Vec<Ref<'a>> {
        global::STRONG.lock().objects().collect()
    }
}
