//! Raw references, and the layout that all objects share.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::Shape;
use crate::barrier::record;
use crate::memory::YOUNG;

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
pub const fn array_size(element_size: usize, length: usize) -> usize {
    (ELEMENTS_OFFSET + element_size * length + ALIGNMENT - 1) & !(ALIGNMENT - 1)
}

/// An object's address. It is dead after any safepoint; a [`Handle`](crate::Handle) is not.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Ref(NonNull<u8>);

// SAFETY: objects are shared by all threads, under the Java memory model.
unsafe impl Send for Ref {}
// SAFETY: as above.
unsafe impl Sync for Ref {}

impl Ref {
    /// # Safety
    /// `bits` is zero, or came from [`Ref::bits`] since the last safepoint.
    #[inline(always)]
    pub unsafe fn from_bits(bits: u64) -> Option<Ref> {
        NonNull::new(bits as *mut u8).map(Ref)
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.start() as u64
    }

    /// The object at an address in one of the heap's spaces.
    #[inline(always)]
    pub(crate) fn at(address: usize) -> Ref {
        // SAFETY: no space starts at zero.
        Ref(unsafe { NonNull::new_unchecked(address as *mut u8) })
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
        unsafe { Shape::from_bits(self.get(0)) }
    }

    /// The half of the header that belongs to locking and hashing. The heap only preserves it.
    #[inline(always)]
    pub fn lock_word(self) -> &'static AtomicU32 {
        // SAFETY: every header has this aligned word, and the heap is never unmapped.
        unsafe { AtomicU32::from_ptr(self.address(4).cast()) }
    }

    /// An array's length.
    #[inline(always)]
    pub fn length(self) -> usize {
        self.get::<u32>(LENGTH_OFFSET) as usize
    }

    #[inline(always)]
    pub fn address(self, offset: usize) -> *mut u8 {
        self.0.as_ptr().wrapping_add(offset)
    }

    /// Reads a primitive field or element.
    #[inline(always)]
    pub fn get<T: Copy>(self, offset: usize) -> T {
        // SAFETY: the offset is part of this object's layout.
        unsafe { self.address(offset).cast::<T>().read_unaligned() }
    }

    /// Writes a primitive field or element.
    #[inline(always)]
    pub fn set<T: Copy>(self, offset: usize, value: T) {
        // SAFETY: the offset is part of this object's layout.
        unsafe { self.address(offset).cast::<T>().write_unaligned(value) }
    }

    #[inline(always)]
    pub(crate) fn slot(self, offset: usize) -> Slot {
        Slot(self.start().wrapping_add(offset))
    }

    #[inline(always)]
    pub fn get_ref(self, offset: usize) -> Option<Ref> {
        self.slot(offset).get()
    }

    /// Stores a reference with release ordering, through the write barrier.
    #[inline(always)]
    pub fn set_ref(self, offset: usize, value: Option<Ref>) {
        self.slot(offset).set(value);
    }

    /// Stores `new` if the field holds `expected`. Either way, the result carries what it held.
    #[inline(always)]
    pub fn compare_exchange_ref(
        self,
        offset: usize,
        expected: Option<Ref>,
        new: Option<Ref>,
    ) -> Result<Option<Ref>, Option<Ref>> {
        let slot = self.slot(offset);
        slot.cell()
            .compare_exchange(compress(expected), compress(new), Ordering::SeqCst, Ordering::SeqCst)
            .map_err(expand)?;
        record(slot, new);
        Ok(expected)
    }

    /// Stores a reference with a full fence, as a volatile store needs, and returns the previous one.
    #[inline(always)]
    pub fn swap_ref(self, offset: usize, value: Option<Ref>) -> Option<Ref> {
        let slot = self.slot(offset);
        let previous = slot.cell().swap(compress(value), Ordering::SeqCst);
        record(slot, value);
        expand(previous)
    }
}

#[inline(always)]
pub(crate) fn compress(value: Option<Ref>) -> u32 {
    (value.map_or(0, Ref::start) / ALIGNMENT) as u32
}

#[inline(always)]
pub(crate) fn expand(bits: u32) -> Option<Ref> {
    NonNull::new((bits as usize * ALIGNMENT) as *mut u8).map(Ref)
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
    pub(crate) fn get(self) -> Option<Ref> {
        expand(self.cell().load(Ordering::Acquire))
    }

    #[inline(always)]
    pub(crate) fn set(self, value: Option<Ref>) {
        self.set_without_barrier(value);
        record(self, value);
    }

    #[inline(always)]
    pub(crate) fn set_without_barrier(self, value: Option<Ref>) {
        self.cell().store(compress(value), Ordering::Release);
    }
}
