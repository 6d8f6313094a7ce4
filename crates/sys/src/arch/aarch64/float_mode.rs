//! The floating-point mode, which is the register FPCR.

use std::arch::asm;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mode(u64);

impl Mode {
    /// Round to nearest, keep subnormal numbers and the bits of a NaN, and never trap.
    pub const STANDARD: Mode = Mode(0);

    #[inline]
    pub fn current() -> Mode {
        let register;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) register, options(nostack, preserves_flags)) };
        Mode(register)
    }

    /// # Safety
    /// Unless this is the standard mode, which Rust assumes, the thread goes back to code that was running in it.
    #[inline]
    pub unsafe fn set(self) {
        // SAFETY: the bits came from the register, so no reserved one is set.
        unsafe { asm!("msr fpcr, {}", in(reg) self.0, options(nostack, preserves_flags)) };
    }
}
