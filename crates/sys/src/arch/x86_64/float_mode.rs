//! The floating-point mode, which is the upper part of the register MXCSR.

use std::arch::asm;
use std::mem::MaybeUninit;

/// The lower bits only record which exceptions have happened.
const MODE_BITS: u32 = !0x3f;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mode(u32);

impl Mode {
    /// Round to nearest, keep subnormal numbers, and never trap.
    pub const STANDARD: Mode = Mode(0x1f80);

    #[inline]
    pub fn current() -> Mode {
        let mut register = MaybeUninit::<u32>::uninit();
        // SAFETY: the instruction fills the four bytes.
        unsafe {
            asm!("stmxcsr [{}]", in(reg) register.as_mut_ptr(), options(nostack, preserves_flags));
            Mode(register.assume_init() & MODE_BITS)
        }
    }

    /// # Safety
    /// Unless this is the standard mode, which Rust assumes, the thread goes back to code that was running in it.
    #[inline]
    pub unsafe fn set(self) {
        // SAFETY: the bits came from the register, so no reserved one is set.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &self.0, options(nostack)) };
    }
}
