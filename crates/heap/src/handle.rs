//! References that survive a collection.

use std::ptr::NonNull;

use crate::{ELEMENTS_OFFSET, Mutator, REFERENCE_SIZE, Ref, Shape};

/// Points at a slot that the collector updates. Java's null is `None`, so `Option<Handle>` is also a JNI `jobject`.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Handle(NonNull<u64>);

impl Handle {
    /// `None` if the slot holds null.
    ///
    /// # Safety
    /// The collector visits `slot` for as long as the handle is used.
    #[inline(always)]
    pub unsafe fn from_slot(slot: *mut u64) -> Option<Handle> {
        // SAFETY: the caller vouches for the slot.
        unsafe { (*slot != 0).then(|| Handle(NonNull::new_unchecked(slot))) }
    }

    #[inline(always)]
    pub(crate) fn new(slot: NonNull<u64>) -> Handle {
        Handle(slot)
    }

    #[inline(always)]
    pub fn slot(self) -> *mut u64 {
        self.0.as_ptr()
    }

    /// Where the object is now.
    #[inline(always)]
    pub fn raw(self) -> Ref {
        // SAFETY: a handle is used only while its slot is visited, and that slot is not null.
        Ref::at(unsafe { self.0.read() } as usize)
    }

    /// Java's `==`.
    #[inline]
    pub fn same(self, other: Handle) -> bool {
        self.raw() == other.raw()
    }

    #[inline]
    pub fn shape(self) -> Shape {
        self.raw().shape()
    }

    #[inline]
    pub fn length(self) -> usize {
        self.raw().length()
    }

    #[inline]
    pub fn get<T: Copy>(self, offset: usize) -> T {
        self.raw().get(offset)
    }

    #[inline]
    pub fn set<T: Copy>(self, offset: usize, value: T) {
        self.raw().set(offset, value);
    }

    #[inline]
    pub fn get_ref(self, mutator: &Mutator, offset: usize) -> Option<Handle> {
        self.raw().get_ref(offset).map(|object| mutator.handle(object))
    }

    #[inline]
    pub fn set_ref(self, offset: usize, value: Option<Handle>) {
        self.raw().set_ref(offset, value.map(Handle::raw));
    }

    /// An element of a reference array.
    #[inline]
    pub fn element(self, mutator: &Mutator, index: usize) -> Option<Handle> {
        self.get_ref(mutator, self.element_offset(index))
    }

    /// Stores into a reference array. The caller has checked the value's type.
    #[inline]
    pub fn set_element(self, index: usize, value: Option<Handle>) {
        self.set_ref(self.element_offset(index), value);
    }

    fn element_offset(self, index: usize) -> usize {
        assert!(index < self.length(), "array index out of bounds");
        ELEMENTS_OFFSET + index * REFERENCE_SIZE
    }

    /// A copy of a primitive array.
    pub fn to_vec<T: Copy>(self) -> Vec<T> {
        // SAFETY: the slice is gone before the next safepoint.
        unsafe { self.raw().elements() }.to_vec()
    }

    /// Overwrites part of a primitive array.
    pub fn write_elements<T: Copy>(self, start: usize, values: &[T]) {
        // SAFETY: the slice is gone before the next safepoint.
        unsafe { self.raw().elements()[start..][..values.len()].copy_from_slice(values) }
    }
}

impl Ref {
    /// The contents of a primitive array, viewed as values of `T`.
    ///
    /// # Safety
    /// The slice must not be used after a safepoint.
    #[inline]
    pub unsafe fn elements<'a, T: Copy>(self) -> &'a mut [T] {
        let bytes = self.length() * self.shape().element_size();
        // SAFETY: these bytes lie inside the array, aligned for any primitive.
        unsafe { std::slice::from_raw_parts_mut(self.address(ELEMENTS_OFFSET).cast(), bytes / size_of::<T>()) }
    }
}
