//! A thread's stack of handles, and the scopes that free them.

use std::cell::{Cell, UnsafeCell};
use std::ops::Deref;
use std::ptr::NonNull;

use crate::{Handle, Mutator, Owner, Ref, Visitor};

const CHUNK: usize = 128;
/// Marks a slot that holds an owner. No address has this bit, and the collector tags slots with another.
pub(crate) const OWNER_TAG: u64 = 1 << 62;

/// Slots in chunks, so that growing moves none of them.
#[derive(Default)]
pub(crate) struct Locals {
    #[expect(clippy::vec_box, reason = "handles point into the chunks")]
    chunks: UnsafeCell<Vec<Box<[Cell<u64>; CHUNK]>>>,
    used: Cell<usize>,
}

impl Locals {
    #[inline]
    fn chunks(&self) -> &[Box<[Cell<u64>; CHUNK]>] {
        // SAFETY: only `grow` changes the list, on the owning thread, with no borrow outstanding.
        unsafe { &*self.chunks.get() }
    }

    #[inline]
    fn slot(&self, index: usize) -> &Cell<u64> {
        &self.chunks()[index / CHUNK][index % CHUNK]
    }

    #[inline]
    fn push(&self, bits: u64) -> NonNull<u64> {
        let index = self.used.get();
        if index / CHUNK == self.chunks().len() {
            self.grow();
        }
        self.used.set(index + 1);
        let slot = self.slot(index);
        slot.set(bits);
        NonNull::from(slot).cast()
    }

    #[cold]
    fn grow(&self) {
        // SAFETY: see `chunks`. The collector reads the list only while this thread is stopped.
        unsafe { &mut *self.chunks.get() }.push(Box::new([const { Cell::new(0) }; CHUNK]));
    }

    pub(crate) fn object_slots(&self) -> impl Iterator<Item = &Cell<u64>> {
        (0..self.used.get()).map(|index| self.slot(index)).filter(|slot| (1..OWNER_TAG).contains(&slot.get()))
    }

    pub(crate) fn visit(&self, visitor: &mut dyn Visitor) {
        for slot in (0..self.used.get()).map(|index| self.slot(index)) {
            if slot.get() & OWNER_TAG == 0 {
                visitor.slot(slot.as_ptr());
            } else {
                visitor.owner(Owner(slot.get() as u32));
            }
        }
    }
}

/// A height of the handle stack, for JNI's local frames, which do not nest as Rust scopes do.
#[derive(Clone, Copy, Debug)]
pub struct HandleMark(usize);

/// Frees, when dropped, the handles made since it was. It stands in for a thread, so that those handles borrow it:
///
/// ```compile_fail,E0597
/// # fn leak(mutator: &minijvm_heap::Mutator, shape: minijvm_heap::Shape) {
/// let escaped = {
///     let mutator = mutator.scope();
///     mutator.new_instance(shape).unwrap()
/// };
/// escaped.shape();
/// # }
/// ```
#[must_use]
pub struct Scope<'a, Thread: ?Sized = Mutator> {
    thread: &'a Thread,
    mutator: &'a Mutator,
    mark: HandleMark,
}

impl<'a, Thread: ?Sized> Scope<'a, Thread> {
    /// A scope of `mutator` that stands in for its `thread`.
    #[inline]
    pub fn new(thread: &'a Thread, mutator: &'a Mutator) -> Self {
        Scope { thread, mutator, mark: mutator.mark() }
    }

    /// Runs `work`, ends the scope, and carries the result out of it.
    #[inline]
    pub fn escape<E>(
        self,
        work: impl for<'inner> FnOnce(&'inner Thread) -> Result<Option<Handle<'inner>>, E>,
    ) -> Result<Option<Handle<'a>>, E> {
        let (mutator, result) = (self.mutator, work(self.thread)?.map(Handle::now));
        drop(self);
        Ok(result.map(|object| mutator.handle(object)))
    }
}

impl<Thread: ?Sized> Deref for Scope<'_, Thread> {
    type Target = Thread;

    #[inline(always)]
    fn deref(&self) -> &Thread {
        self.thread
    }
}

impl<Thread: ?Sized> Drop for Scope<'_, Thread> {
    #[inline]
    fn drop(&mut self) {
        self.mutator.release_to(self.mark);
    }
}

impl Mutator {
    /// A handle that lasts until the innermost scope ends.
    #[inline]
    pub fn handle(&self, object: Ref) -> Handle<'_> {
        Handle::new(self.locals.push(object.bits()))
    }

    /// The handles that it has now, oldest first.
    pub fn handles(&self) -> Vec<Handle<'_>> {
        self.locals.object_slots().map(|slot| Handle::new(NonNull::from(slot).cast())).collect()
    }

    /// Keeps `owner` alive until the innermost scope ends. A new owner needs this until an object names it.
    pub fn keep_alive(&self, owner: Owner) {
        self.locals.push(u64::from(owner.0) | OWNER_TAG);
    }

    #[inline]
    pub fn scope(&self) -> Scope<'_> {
        Scope::new(self, self)
    }

    #[inline]
    pub fn mark(&self) -> HandleMark {
        HandleMark(self.locals.used.get())
    }

    /// Frees the handles made since `mark`. Their slots are cleared, so that none ever holds a stale address.
    #[inline]
    pub fn release_to(&self, mark: HandleMark) {
        let used = self.locals.used.get();
        (mark.0..used).for_each(|index| self.locals.slot(index).set(0));
        self.locals.used.set(used.min(mark.0));
    }
}
