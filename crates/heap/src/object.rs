//! Raw references, and the layout that all objects share.

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::barrier::record;
use crate::memory::YOUNG;
use crate::{Primitive, Shape};

/// A 32-bit shape address, then the 32-bit lock word.
pub const HEADER_SIZE: usize = 8;
/// Where an array keeps its length.
pub const LENGTH_OFFSET: usize = 8;
/// Where an object of [`Layout::Extended`](crate::Layout::Extended) names its second shape.
pub const SECOND_SHAPE_OFFSET: usize = 8;
/// Where an array's elements start.
pub const ELEMENTS_OFFSET: usize = 16;
/// The size of a reference in a field or an element.
pub const REFERENCE_SIZE: usize = 4;
pub(crate) const ALIGNMENT: usize = 8;

/// The bytes that an array takes, header and padding included.
#[inline(always)]
pub(crate) const fn array_size(element_size: usize, length: usize) -> usize {
    (ELEMENTS_OFFSET + element_size * length + ALIGNMENT - 1) & !(ALIGNMENT - 1)
}

/// The address of an object that stays where it is for `'a`: no safepoint comes in that time.
///
/// Safe code gets one only from a [`Still`](crate::Still), and otherwise holds a [`Handle`](crate::Handle).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Ref<'a>(NonNull<u8>, PhantomData<&'a ()>);

/// A reference in the hands of the collector. That decides when objects move, so no lifetime could guide it.
pub type Address = Ref<'static>;

impl<'a> Ref<'a> {
    /// # Safety
    /// `bits` is zero, or came from [`Ref::bits`] with no safepoint between then and the end of `'a`.
    #[inline(always)]
    pub unsafe fn from_bits(bits: u64) -> Option<Self> {
        NonNull::new(bits as *mut u8).map(|start| Ref(start, PhantomData))
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.start() as u64
    }

    /// The object at an address in one of the heap's spaces.
    #[inline(always)]
    pub(crate) fn at(address: usize) -> Self {
        // SAFETY: no space starts at zero.
        Ref(unsafe { NonNull::new_unchecked(address as *mut u8) }, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn start(self) -> usize {
        self.0.as_ptr() as usize
    }

    /// Whether a young collection may move or free this object.
    #[inline(always)]
    pub fn is_young(self) -> bool {
        self.start() >= YOUNG
    }

    #[inline(always)]
    pub fn shape(self) -> Shape {
        // SAFETY: allocation puts a shape in every header, and an object keeps its shape alive.
        unsafe { Shape::from_bits(self.read(0)) }
    }

    /// The half of the header that belongs to locking and hashing. The heap only preserves it.
    ///
    /// # Safety
    /// The caller is the code that gives the word its meaning.
    #[inline(always)]
    pub unsafe fn lock_word(self) -> &'a AtomicU32 {
        // SAFETY: every header has this aligned word.
        unsafe { AtomicU32::from_ptr(self.address(4).cast()) }
    }

    /// Its length, if it is an array.
    #[inline(always)]
    pub fn array_length(self) -> Option<usize> {
        (self.shape().element_size() != 0).then(|| self.stored_length())
    }

    /// # Safety
    /// It is an array.
    #[inline(always)]
    pub unsafe fn length_unchecked(self) -> usize {
        self.stored_length()
    }

    #[inline(always)]
    pub(crate) fn stored_length(self) -> usize {
        self.read::<u32>(LENGTH_OFFSET) as usize
    }

    #[inline(always)]
    pub fn address(self, offset: usize) -> *mut u8 {
        self.0.as_ptr().wrapping_add(offset)
    }

    /// Reads what no thread can be writing: a shape or a length, or anything while the world is stopped.
    #[inline(always)]
    pub(crate) fn read<T: Copy>(self, offset: usize) -> T {
        // SAFETY: the heap names only offsets in the object's layout.
        unsafe { self.address(offset).cast::<T>().read_unaligned() }
    }

    /// Writes what no other thread can see: a new object, or any while the world is stopped.
    #[inline(always)]
    pub(crate) fn write<T: Copy>(self, offset: usize, value: T) {
        // SAFETY: as in `read`.
        unsafe { self.address(offset).cast::<T>().write_unaligned(value) }
    }

    /// # Safety
    /// The object has a primitive field or element of this size at `offset`.
    #[inline(always)]
    pub unsafe fn load<T: Primitive>(self, offset: usize, ordering: Ordering) -> T {
        // SAFETY: the caller's promise.
        unsafe { T::load(self.address(offset), ordering) }
    }

    /// # Safety
    /// As for [`Ref::load`].
    #[inline(always)]
    pub unsafe fn store<T: Primitive>(self, offset: usize, value: T, ordering: Ordering) {
        // SAFETY: the caller's promise.
        unsafe { value.store(self.address(offset), ordering) }
    }

    #[inline(always)]
    pub(crate) fn slot(self, offset: usize) -> Slot {
        Slot(self.start().wrapping_add(offset))
    }

    /// It acquires even if `ordering` is relaxed, so the header and the final fields of the result are there to see.
    ///
    /// # Safety
    /// The object has a reference field or element at `offset`.
    #[inline(always)]
    pub unsafe fn load_ref(self, offset: usize, ordering: Ordering) -> Option<Ref<'a>> {
        expand(self.slot(offset).cell().load(if ordering == SeqCst { SeqCst } else { Acquire }))
    }

    /// Stores through the write barrier. It releases even if `ordering` is relaxed.
    ///
    /// # Safety
    /// The object has a reference field or element at `offset`, of a type that `value` has.
    #[inline(always)]
    pub unsafe fn store_ref(self, offset: usize, value: Option<Ref>, ordering: Ordering) {
        let slot = self.slot(offset);
        slot.cell().store(compress(value), if ordering == SeqCst { SeqCst } else { Release });
        record(slot, value);
    }

    /// Stores `new` if the field holds `expected`. Either way, the result carries what it held.
    ///
    /// # Safety
    /// As for [`Ref::store_ref`].
    #[inline(always)]
    pub unsafe fn compare_exchange_ref(
        self,
        offset: usize,
        expected: Option<Ref>,
        new: Option<Ref>,
    ) -> Result<Option<Ref<'a>>, Option<Ref<'a>>> {
        let slot = self.slot(offset);
        let previous =
            slot.cell().compare_exchange(compress(expected), compress(new), SeqCst, SeqCst).map_err(expand)?;
        record(slot, new);
        Ok(expand(previous))
    }

    /// Stores a reference, and returns the previous one.
    ///
    /// # Safety
    /// As for [`Ref::store_ref`].
    #[inline(always)]
    pub unsafe fn swap_ref(self, offset: usize, value: Option<Ref>) -> Option<Ref<'a>> {
        let slot = self.slot(offset);
        let previous = slot.cell().swap(compress(value), SeqCst);
        record(slot, value);
        expand(previous)
    }
}

#[inline(always)]
pub(crate) fn compress(value: Option<Ref>) -> u32 {
    (value.map_or(0, Ref::start) / ALIGNMENT) as u32
}

#[inline(always)]
pub(crate) fn expand(bits: u32) -> Option<Address> {
    NonNull::new((bits as usize * ALIGNMENT) as *mut u8).map(|start| Ref(start, PhantomData))
}

/// The address of a 32-bit reference: a field, an element or a root cell.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Slot(pub(crate) usize);

impl Slot {
    #[inline(always)]
    fn cell(self) -> &'static AtomicU32 {
        // SAFETY: slots are aligned, and lie in regions that are never unmapped.
        unsafe { AtomicU32::from_ptr(self.0 as *mut u32) }
    }

    #[inline(always)]
    pub(crate) fn get(self) -> Option<Address> {
        expand(self.cell().load(Acquire))
    }

    #[inline(always)]
    pub(crate) fn set(self, value: Option<Ref>) {
        self.set_without_barrier(value);
        record(self, value);
    }

    #[inline(always)]
    pub(crate) fn set_without_barrier(self, value: Option<Ref>) {
        self.cell().store(compress(value), Release);
    }
}
