//! A thread's stack of handles, and the scopes that free them.

use std::cell::{Cell, UnsafeCell};
use std::ptr::NonNull;

use crate::{Handle, Mutator, Owner, Ref, Visitor};

const CHUNK: usize = 128;
/// Marks a slot that holds an owner. Addresses are even.
const OWNER_TAG: u64 = 1;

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

    pub(crate) fn visit(&self, visitor: &mut dyn Visitor) {
        for slot in (0..self.used.get()).map(|index| self.slot(index)) {
            if slot.get() & OWNER_TAG == 0 {
                visitor.slot(slot.as_ptr());
            } else {
                visitor.owner(Owner((slot.get() >> 1) as u32));
            }
        }
    }
}

/// A height of the handle stack, for JNI's local frames, which do not nest as Rust scopes do.
#[derive(Clone, Copy, Debug)]
pub struct HandleMark(usize);

/// Frees, when dropped, the handles made since it was.
#[must_use]
pub struct Scope<'a> {
    mutator: &'a Mutator,
    mark: HandleMark,
}

impl Drop for Scope<'_> {
    #[inline]
    fn drop(&mut self) {
        self.mutator.release_to(self.mark);
    }
}

impl Mutator {
    /// A handle that lasts until the innermost scope ends.
    #[inline]
    pub fn handle(&self, object: Ref) -> Handle {
        Handle::new(self.locals.push(object.bits()))
    }

    /// Keeps `owner` alive until the innermost scope ends. A new owner needs this until an object names it.
    pub fn keep_alive(&self, owner: Owner) {
        self.locals.push(u64::from(owner.0) << 1 | OWNER_TAG);
    }

    #[inline]
    pub fn scope(&self) -> Scope<'_> {
        Scope { mutator: self, mark: self.mark() }
    }

    /// Runs `work` in a scope of its own, and carries its result out.
    #[inline]
    pub fn escape<E>(&self, work: impl FnOnce() -> Result<Option<Handle>, E>) -> Result<Option<Handle>, E> {
        let scope = self.scope();
        let result = work()?.map(Handle::raw);
        drop(scope);
        Ok(result.map(|object| self.handle(object)))
    }

    #[inline]
    pub fn mark(&self) -> HandleMark {
        HandleMark(self.locals.used.get())
    }

    /// Frees the handles made since `mark`.
    #[inline]
    pub fn release_to(&self, mark: HandleMark) {
        self.locals.used.set(self.locals.used.get().min(mark.0));
    }
}
