//! Sixteen bytes at a time, in memory that other threads may be using.
//!
//! Rust has no atomic access this wide, and `memcpy` may move single bytes. An access here counts as one atomic access
//! to each naturally aligned value of up to 8 bytes that it covers, in no fixed order. Loads acquire and stores release.

use std::arch::asm;
use std::arch::x86_64::__m128i;
use std::mem::transmute;

pub const SIZE: usize = 16;

pub type Block = [u8; SIZE];

/// # Safety
/// The 16 bytes at `address` are readable, and any store that races with this is atomic.
#[inline(always)]
pub unsafe fn load(address: *const u8) -> Block {
    let block: __m128i;
    // SAFETY: the caller's promise. The processor splits an access only between cache lines.
    unsafe {
        asm!("movups {}, [{}]", out(xmm_reg) block, in(reg) address, options(nostack, preserves_flags));
        transmute(block)
    }
}

/// # Safety
/// The 16 bytes at `address` are writable, and any access that races with this is atomic.
#[inline(always)]
pub unsafe fn store(address: *mut u8, block: Block) {
    // SAFETY: as in `load`.
    unsafe {
        let block: __m128i = transmute(block);
        asm!("movups [{}], {}", in(reg) address, in(xmm_reg) block, options(nostack, preserves_flags));
    }
}
