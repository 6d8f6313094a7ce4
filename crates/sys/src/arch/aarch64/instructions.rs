//! Operations for which some processor has an instruction that Rust has no portable name for.

use std::arch::asm;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Acquire};

/// The logarithm to within one ulp, which glibc's can exceed.
pub use libm::log10;

/// Starts loading the memory at `address` into the cache. The address need not be mapped.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch never faults, and has no effect but on the cache.
    unsafe { asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags)) };
}

/// `dividend % divisor`. No instruction divides 128 bits, so the compiler calls a routine.
///
/// # Safety
/// The quotient fits 64 bits, which other processors need.
#[inline(always)]
pub unsafe fn wide_remainder(dividend: u128, divisor: u64) -> u64 {
    (dividend % u128::from(divisor)) as u64
}

/// `word.load(Acquire)`, which the compiler does well here.
#[inline(always)]
pub fn load_acquire(word: &AtomicU16) -> u16 {
    word.load(Acquire)
}

/// `word.fetch_or(bits, Relaxed)`, with no call. The compiler would call a routine that chooses the instructions at
/// run time, and a handler that might get there would then save its registers each time that it starts.
#[inline(always)]
pub fn set_bits(word: &AtomicU64, bits: u64) {
    // SAFETY: it updates a live word, and tries again if another store came between its load and its store.
    unsafe {
        asm!(
            "2: ldxr {value}, [{word}]",
            "orr {value}, {value}, {bits}",
            "stxr {failed:w}, {value}, [{word}]",
            "cbnz {failed:w}, 2b",
            word = in(reg) word, bits = in(reg) bits, value = out(reg) _, failed = out(reg) _,
            options(nostack, preserves_flags),
        );
    }
}
