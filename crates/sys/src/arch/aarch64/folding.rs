//! Shortening the input of a 32-bit CRC, which is not done here: this processor has instructions for the CRCs
//! themselves, and the caller's own way uses those.

pub const BLOCK: usize = 256;

#[derive(Clone, Copy)]
pub struct Factors;

impl Factors {
    pub const fn of(_polynomial: u32) -> Factors {
        Factors
    }
}

/// Always declines.
///
/// # Safety
/// It asks nothing, but does on other processors.
#[inline(always)]
pub unsafe fn fold(_: Factors, _register: u32, _source: *const u8, _count: usize) -> Option<[u8; BLOCK]> {
    None
}
