//! Steering the compiler and the cache. Nothing here changes what a program does.

use std::arch::asm;

pub use crate::arch::prefetch;

/// Keeps the branch that leads here a branch, which the processor can predict, and not a conditional move.
#[inline(always)]
pub fn keep_branch() {
    // SAFETY: it is empty.
    unsafe { asm!("", options(nomem, nostack, preserves_flags)) };
}

/// Gives `value`, which the compiler cannot then load into its register any earlier than here.
#[inline(always)]
pub fn made_here(mut value: u64) -> u64 {
    // SAFETY: it is only a comment.
    unsafe { asm!("/* {0} */", inout(reg) value, options(nomem, nostack, preserves_flags)) };
    value
}
