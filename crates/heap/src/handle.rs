//! References that survive a collection.

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Acquire;

use crate::locals::OWNER_TAG;
use crate::object::Address;
use crate::{Elements, Mutator, Primitive, Ref, Shape};

/// Points at a slot that the collector updates for `'a`. Java's null is `None`.
///
/// It borrows the thread or the [`Scope`](crate::Scope) that made it, so it can neither outlive that nor leave the
/// thread. Asking an object for what it lacks, such as the length of something that is no array, is a panic.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Handle<'a>(NonNull<u64>, PhantomData<&'a Mutator>);

impl<'a> Handle<'a> {
    /// `None` if the slot holds null.
    ///
    /// # Safety
    /// The collector visits `slot` for `'a`, and the handle is used only while its thread is running.
    #[inline(always)]
    pub unsafe fn from_slot(slot: *mut u64) -> Option<Self> {
        // SAFETY: the caller vouches for the slot.
        unsafe { (u64::load(slot.cast(), Acquire) != 0).then(|| Handle::new(NonNull::new_unchecked(slot))) }
    }

    #[inline(always)]
    pub(crate) fn new(slot: NonNull<u64>) -> Self {
        Handle(slot, PhantomData)
    }

    #[inline(always)]
    pub fn slot(self) -> *mut u64 {
        self.0.as_ptr()
    }

    /// Where the object is now. [`Mutator::hold_still`] is the safe way to ask.
    ///
    /// # Safety
    /// No safepoint comes during `'b`.
    #[inline(always)]
    pub unsafe fn raw<'b>(self) -> Ref<'b> {
        self.now()
    }

    #[inline(always)]
    pub(crate) fn now(self) -> Address {
        // SAFETY: the slot lasts for `'a`. It may be a `Global`'s, which another thread can set.
        let bits = unsafe { u64::load(self.slot().cast(), Acquire) };
        // A handle that was made around its scope, through the thread itself, ends with the scope all the same.
        assert!((1..OWNER_TAG).contains(&bits), "a handle is used after its scope");
        Ref::at(bits as usize)
    }

    /// The object's address, which any safepoint may change.
    #[inline]
    pub fn bits(self) -> u64 {
        self.now().bits()
    }

    /// Java's `==`.
    #[inline]
    pub fn same(self, other: Handle) -> bool {
        self.now() == other.now()
    }

    /// Another handle to the object, which lasts as long as those of `mutator` do.
    #[inline]
    pub fn copy_to(self, mutator: &Mutator) -> Handle<'_> {
        mutator.handle(self.now())
    }

    #[inline]
    pub fn shape(self) -> Shape {
        self.now().shape()
    }

    #[inline]
    pub fn length(self) -> usize {
        self.now().array_length().expect("only an array has a length")
    }

    /// An element of an array of references.
    #[inline]
    pub fn element(self, mutator: &Mutator, index: usize) -> Option<Handle<'_>> {
        self.now().element(index).expect(NO_SUCH_ELEMENT).map(|object| mutator.handle(object))
    }

    /// # Safety
    /// `value` has the array's component type.
    #[inline]
    pub unsafe fn set_element_unchecked(self, index: usize, value: Option<Handle>) {
        // SAFETY: the caller's promise.
        unsafe { self.now().set_element_unchecked(index, value.map(Handle::now)) };
    }

    #[inline]
    fn elements<T: Primitive>(self) -> Elements<'static, T> {
        self.now().elements().expect("an array of primitives")
    }

    /// A copy of a primitive array.
    pub fn to_vec<T: Primitive>(self) -> Vec<T> {
        self.elements().to_vec()
    }

    /// Copies part of a primitive array.
    pub fn read_elements<T: Primitive>(self, start: usize, values: &mut [T]) {
        self.elements().read(start, values).expect(NO_SUCH_ELEMENT);
    }

    /// Overwrites part of a primitive array.
    pub fn write_elements<T: Primitive>(self, start: usize, values: &[T]) {
        self.elements().write(start, values).expect(NO_SUCH_ELEMENT);
    }
}

const NO_SUCH_ELEMENT: &str = "the array has no such element";
