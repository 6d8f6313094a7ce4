//! The numbers that fields and elements hold. Other threads may touch them at any time, so every access is atomic.

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering};

use minijvm_sys::block;

/// A number of 1, 2, 4 or 8 bytes. A `boolean` is a `u8`.
///
/// # Safety
/// Every bit pattern of that size is a value.
pub unsafe trait Primitive: Copy + Default {
    /// # Safety
    /// `address` is aligned and readable, and all that races with this is atomic.
    unsafe fn load(address: *mut u8, ordering: Ordering) -> Self;

    /// # Safety
    /// `address` is aligned and writable, and all that races with this is atomic.
    unsafe fn store(self, address: *mut u8, ordering: Ordering);

    /// For memory that may be unaligned, or that others see as numbers of another size.
    ///
    /// # Safety
    /// As for `load`, but for the alignment.
    unsafe fn load_unaligned(address: *const u8) -> Self;

    /// # Safety
    /// As for `store`, but for the alignment.
    unsafe fn store_unaligned(self, address: *mut u8);

    /// Eight bytes of copies of it.
    fn repeated(self) -> u64;
}

macro_rules! primitives {
    ($($atomic:ident $bits:ident: $($number:ident)*;)*) => {$($(
        // SAFETY: it is a plain number. Each method's caller vouches for the address.
        #[allow(clippy::undocumented_unsafe_blocks)]
        unsafe impl Primitive for $number {
            #[inline(always)]
            unsafe fn load(address: *mut u8, ordering: Ordering) -> Self {
                Self::from_ne_bytes(unsafe { $atomic::from_ptr(address.cast()) }.load(ordering).to_ne_bytes())
            }

            #[inline(always)]
            unsafe fn store(self, address: *mut u8, ordering: Ordering) {
                unsafe { $atomic::from_ptr(address.cast()) }.store($bits::from_ne_bytes(self.to_ne_bytes()), ordering);
            }

            #[inline(always)]
            unsafe fn load_unaligned(address: *const u8) -> Self {
                Self::from_ne_bytes(unsafe { block::load(address) })
            }

            #[inline(always)]
            unsafe fn store_unaligned(self, address: *mut u8) {
                unsafe { block::store(address, self.to_ne_bytes()) }
            }

            #[inline(always)]
            fn repeated(self) -> u64 {
                u64::from($bits::from_ne_bytes(self.to_ne_bytes())) * (u64::MAX / u64::from($bits::MAX))
            }
        }
    )*)*};
}

primitives! {
    AtomicU8 u8: u8 i8;
    AtomicU16 u16: u16 i16;
    AtomicU32 u32: u32 i32 f32;
    AtomicU64 u64: u64 i64 f64;
}
