//! Long copies through wider registers than those of [`block`], which this processor lacks. So both functions decline.
//!
//! [`block`]: super::block

/// No size is worth a call.
pub const SHORTEST: usize = usize::MAX;

/// # Safety
/// It asks nothing, but does on other processors.
#[inline(always)]
pub unsafe fn copy(_source: *const u8, _target: *mut u8, _size: usize) -> bool {
    false
}

/// # Safety
/// As for [`copy`].
#[inline(always)]
pub unsafe fn copy_swapped<T>(_source: *const u8, _target: *mut u8, _size: usize) -> bool {
    false
}
