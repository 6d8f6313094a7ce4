//! The entry points of upcalls.

use std::arch::naked_asm;
use std::mem::offset_of;

use super::registers::Registers;
use crate::c_call::upcall::{self, ENTRIES};

/// Each entry point is two instructions.
pub const ENTRY_SIZE: usize = 8;

/// A fixed row of entry points, so that no machine code is generated. Each puts its own address in a scratch register
/// and jumps to the code after the row, which saves the arguments as a `Registers`.
///
/// # Safety
/// It is only a name for the first entry point.
#[unsafe(naked)]
pub unsafe extern "C" fn entries() {
    naked_asm!(
        ".rept {count}",
        "adr x9, .",
        "b 2f",
        ".endr",
        "2: stp x29, x30, [sp, -16]!",
        "mov x29, sp",
        "sub sp, sp, {size}",
        "stp x0, x1, [sp]; stp x2, x3, [sp, 16]; stp x4, x5, [sp, 32]; stp x6, x7, [sp, 48]; str x8, [sp, 64]",
        "stp d0, d1, [sp, {vectors}]; stp d2, d3, [sp, {vectors} + 16]",
        "stp d4, d5, [sp, {vectors} + 32]; stp d6, d7, [sp, {vectors} + 48]",
        "mov x0, x9",
        "mov x1, sp",
        "add x2, x29, 16",
        "bl {run}",
        "ldp x0, x1, [sp]",
        "ldp d0, d1, [sp, {vectors}]; ldp d2, d3, [sp, {vectors} + 16]",
        "mov sp, x29",
        "ldp x29, x30, [sp], 16",
        "ret",
        count = const ENTRIES,
        size = const size_of::<Registers>().next_multiple_of(16),
        vectors = const offset_of!(Registers, vectors),
        run = sym upcall::arrive,
    )
}
