//! The form that frames have in the heap. It never changes once it is made.
//!
//! ```text
//! Object[]   the long[] | a token that keeps their code | mirrors that keep their classes | the frames' references
//! long[]     the frames' slots | the last link | the id of the locks that they hold
//! ```
//!
//! A slot whose reference has gone to the `Object[]` holds a *link* instead: one more than the index of the previous
//! such slot. So thawing needs no reference map.

use minijvm_classfile::Kind;
use minijvm_heap::{Elements, Handle, Ref, Still};
use minijvm_interpreter::suspending::{BOUNDARY_SLOTS, Segment, frames_in};
use minijvm_interpreter::{CallStack, Result, Thread};
use minijvm_loader::Class;
use smallvec::SmallVec;

use crate::token;

const NO_LINK: u64 = 0;
/// The words that follow the slots.
const TRAILER: usize = 2;
/// The elements before the mirrors.
const LEADER: usize = 2;

/// The frames of a suspended continuation.
#[derive(Clone, Copy)]
pub struct Frozen<'t>(Handle<'t>);

impl<'t> Frozen<'t> {
    /// Copies the frames of `segment`, which stay where they are. It may throw `OutOfMemoryError`.
    pub(crate) fn copy(thread: &'t Thread, segment: Segment, lock_id: Option<u32>) -> Result<Self> {
        let (mut references, mut unloadable) = (SmallVec::<[u32; 128]>::new(), SmallVec::<[Class; 4]>::new());
        let keep_loaded = |class: Class| {
            if !class.owner().is_permanent() && unloadable.iter().rev().all(|kept| kept.owner() != class.owner()) {
                unloadable.push(class);
            }
        };
        let (period, token) = token::current(thread)?;
        let length = segment.survey(period, |index| references.push(index as u32), keep_loaded);
        let registry = thread.registry();
        let new_array = |class, length: usize| thread.new_array(class, length.try_into().unwrap_or(i32::MAX));
        let words = new_array(registry.primitive_array(Kind::Long), length + TRAILER)?;
        let objects = registry.well_known().object.array_class(thread)?;
        let objects = new_array(objects, LEADER + unloadable.len() + references.len())?;

        let mirrors = unloadable.iter().map(|class| class.mirror(thread.mutator()));
        for (index, object) in [words, token].into_iter().chain(mirrors).enumerate() {
            thread.set_element(objects, index, Some(object));
        }
        thread.mutator().hold_still(|still| {
            let (frozen, objects) = (Frozen(objects), still.get(objects));
            let (words, mut link) = (frozen.words(still), NO_LINK);
            let keep = |slots: &[u64]| {
                words.write(0, slots);
                for (element, &slot) in (LEADER + unloadable.len()..).zip(&references) {
                    // SAFETY: the slot holds a reference, and an `Object[]` can hold any.
                    unsafe { objects.set_element_unchecked(element, Ref::from_bits(slots[slot as usize])) };
                    words.set(slot as usize, link);
                    link = u64::from(slot) + 1;
                }
            };
            // SAFETY: it is the survey's length, and objects hold still.
            unsafe { segment.lend(length, keep) };
            words.write(length, &[link, lock_id.unwrap_or(0).into()]);
            Ok(frozen)
        })
    }

    /// # Safety
    /// `array` came from [`Frozen::array`], and nothing has written it.
    pub unsafe fn from_array(array: Handle<'t>) -> Self {
        Frozen(array)
    }

    pub fn array(self) -> Handle<'t> {
        self.0
    }

    fn words<'a>(self, still: Still<'a>) -> Elements<'a, u64> {
        still.get(self.0).element(0).flatten().and_then(Ref::elements).expect("the first element is a long[]")
    }

    pub(crate) fn length(self, thread: &Thread) -> usize {
        thread.mutator().hold_still(|still| self.words(still).len() - TRAILER)
    }

    /// What the frames' locks are known by, if they hold any or wait for one.
    pub fn lock_id(self, thread: &Thread) -> Option<u32> {
        let id = thread.mutator().hold_still(|still| self.words(still).get(self.length(thread) + 1));
        id.filter(|&id| id != 0).map(|id| id as u32)
    }

    /// Fills `slots` with the frames and their references as they are now.
    pub(crate) fn thaw_into(self, thread: &Thread, slots: &mut [u64]) {
        thread.mutator().hold_still(|still| {
            let (words, objects) = (self.words(still), still.get(self.0));
            words.read(0, slots);
            let (mut link, mut element) = (words.get(slots.len()).unwrap_or(NO_LINK), self.0.length());
            while link != NO_LINK {
                element -= 1;
                let object = objects.element(element).flatten().map_or(0, Ref::bits);
                link = std::mem::replace(&mut slots[link as usize - 1], object);
            }
        });
    }

    /// A copy to look at.
    pub fn thaw<'a>(self, thread: &Thread, _: Still<'a>) -> Thawed<'a> {
        let mut slots = vec![0; BOUNDARY_SLOTS + self.length(thread)];
        self.thaw_into(thread, &mut slots[BOUNDARY_SLOTS..]);
        // SAFETY: no object moves and no class is unloaded during `'a`. The slots stay put when their vector moves.
        let calls = unsafe { frames_in(std::slice::from_raw_parts_mut(slots.as_mut_ptr(), slots.len())) };
        Thawed { _slots: slots, calls }
    }
}

/// The frames of a suspended continuation, outside the heap and on no thread's stack.
pub struct Thawed<'a> {
    _slots: Vec<u64>,
    calls: CallStack<'a>,
}

impl Thawed<'_> {
    pub fn calls(&self) -> CallStack<'_> {
        self.calls
    }
}
