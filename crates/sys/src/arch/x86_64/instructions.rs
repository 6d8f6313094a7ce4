//! Single instructions that Rust has no portable name for.

use std::arch::asm;
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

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
