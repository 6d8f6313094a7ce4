//! Single instructions that Rust has no portable name for.

use std::arch::asm;
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

/// Starts loading the memory at `address` into the cache. The address need not be mapped.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch never faults, and has no effect but on the cache.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address as *const i8) };
}

/// The logarithm to within one ulp, which glibc's can exceed. The x87 unit works with 11 more bits.
#[inline]
pub fn log10(mut value: f64) -> f64 {
    // SAFETY: the code reads and writes only `value`, and leaves the x87 stack empty.
    unsafe {
        asm!(
            "fldlg2", "fld qword ptr [{0}]", "fyl2x", "fstp qword ptr [{0}]",
            in(reg) &raw mut value,
            out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
            out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _,
            options(nostack),
        );
    }
    value
}

/// `dividend % divisor` in one instruction, where the compiler would call a routine.
///
/// # Safety
/// The quotient fits 64 bits.
#[inline(always)]
pub unsafe fn wide_remainder(dividend: u128, divisor: u64) -> u64 {
    let (low, mut high) = (dividend as u64, (dividend >> 64) as u64);
    // SAFETY: the caller's promise, so it does not trap.
    unsafe { asm!("div {}", in(reg) divisor, inout("rax") low => _, inout("rdx") high, options(nomem, nostack)) };
    high
}

/// `word.load(Acquire)`. The compiler widens an atomic load of 16 bits twice, which would add 6% to the machine
/// instructions that the interpreter runs.
#[inline(always)]
pub fn load_acquire(word: &AtomicU16) -> u16 {
    let widened: usize;
    // SAFETY: it reads a live word into a zeroed register. On this processor every load acquires, and the compiler
    // moves no access across a block that may touch memory.
    unsafe {
        asm!("movzx {:e}, word ptr [{}]", lateout(reg) widened, in(reg) word, options(nostack, preserves_flags));
        std::hint::assert_unchecked(widened <= u16::MAX.into());
    }
    widened as u16
}

/// `word.fetch_or(bits, Relaxed)`, with no call.
#[inline(always)]
pub fn set_bits(word: &AtomicU64, bits: u64) {
    word.fetch_or(bits, Relaxed);
}
