//! Stretches of code with no safepoint, in which a plain address is good.

use std::cell::Cell;
use std::ops::Range;

use crate::object::array_size;
use crate::{Handle, LENGTH_OFFSET, Mutator, Ref, Root, Shape, Weak};

/// Proof that no object moves during `'a`.
#[derive(Clone, Copy)]
pub struct Still<'a>(&'a Mutator);

impl Mutator {
    /// Runs `work`, in which anything that could be a safepoint is a panic.
    #[inline]
    pub fn hold_still<T>(&self, work: impl for<'a> FnOnce(Still<'a>) -> T) -> T {
        struct Restore<'a>(&'a Cell<bool>, bool);
        impl Drop for Restore<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let _restore = Restore(&self.is_still, self.is_still.replace(true));
        work(Still(self))
    }

    /// Stands wherever a safepoint may come.
    #[inline]
    pub fn allow_safepoint(&self) {
        assert!(!self.is_still.get(), "a safepoint may come while objects must hold still");
    }
}

impl<'a> Still<'a> {
    /// # Safety
    /// No safepoint comes during `'a`.
    #[inline(always)]
    pub unsafe fn assume(mutator: &'a Mutator) -> Self {
        Still(mutator)
    }

    #[inline(always)]
    pub fn get(self, handle: Handle) -> Ref<'a> {
        handle.now()
    }

    #[inline(always)]
    pub fn root(self, root: Root) -> Option<Ref<'a>> {
        root.now()
    }

    #[inline(always)]
    pub fn weak(self, weak: &Weak) -> Option<Ref<'a>> {
        weak.now()
    }

    /// An instance, if the thread's buffer has room. It makes no call.
    #[inline(always)]
    pub fn try_new_instance(self, shape: Shape) -> Option<Ref<'a>> {
        let size = shape.size();
        if size == 0 { None } else { self.0.bump(shape, size) }
    }

    /// An array, if the thread's buffer has room. It makes no call.
    #[inline(always)]
    pub fn try_new_array(self, shape: Shape, length: u32) -> Option<Ref<'a>> {
        if shape.element_size() == 0 {
            return None;
        }
        let array = self.0.bump(shape, array_size(shape.element_size(), length as usize))?;
        array.write(LENGTH_OFFSET, length);
        Some(array)
    }

    /// An array, unless that takes a collection or it would be born old.
    #[inline]
    pub fn new_array(self, shape: Shape, length: usize) -> Option<Ref<'a>> {
        let length = i32::try_from(length).ok()?;
        self.0.make_room(array_size(shape.element_size(), length as usize));
        self.try_new_array(shape, length as u32)
    }

    /// A shallow copy, on the terms of [`Still::new_array`].
    #[inline]
    pub fn try_clone(self, original: Ref) -> Option<Ref<'a>> {
        let size = original.size();
        self.0.make_room(size);
        let copy = self.0.bump(original.shape(), size)?;
        original.copy_contents(copy, size);
        Some(copy)
    }

    /// An array of the same type with the elements in `range`, which may end, but not start, past the last one.
    #[inline]
    pub fn try_copy_of(self, array: Ref, range: Range<usize>) -> Option<Ref<'a>> {
        let (length, available) = (range.end.checked_sub(range.start)?, array.array_length()?);
        if range.start > available {
            return None;
        }
        let copy = self.new_array(array.shape(), length)?;
        // SAFETY: both have one shape.
        unsafe { array.copy_elements(range.start..range.end.min(available), copy, 0) }.map(|()| copy)
    }

    /// What `new` does, with the size at hand.
    ///
    /// # Safety
    /// `shape` is an instance's, and `size` is its size.
    #[inline(always)]
    pub unsafe fn try_new_instance_unchecked(self, shape: Shape, size: usize) -> Option<Ref<'a>> {
        self.0.bump(shape, size)
    }
}
