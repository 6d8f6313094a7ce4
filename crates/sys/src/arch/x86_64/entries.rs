//! The entry points of upcalls.

use std::arch::naked_asm;

use super::registers::Registers;
use crate::c_call::upcall::{self, ENTRIES};

/// Each entry point is one `call` instruction.
pub const ENTRY_SIZE: usize = 5;

/// A fixed row of entry points, so that no machine code is generated. Each calls the code after the row, which
/// learns from the return address which one it was, and saves the arguments as a `Registers`.
///
/// # Safety
/// It is only a name for the first entry point.
#[unsafe(naked)]
pub unsafe extern "C" fn entries() {
    naked_asm!(
        ".rept {count}",
        "call 2f",
        ".endr",
        "2: pop r11",
        "sub rsp, {size} + 8",
        "mov [rsp + 8], rcx; mov [rsp + 16], rdx; mov [rsp + 48], rsi",
        "mov [rsp + 56], rdi; mov [rsp + 64], r8; mov [rsp + 72], r9",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        "movq qword ptr [rsp + 80 + 8 * \\n], xmm\\n",
        ".endr",
        "lea rdi, [r11 - {entry_size}]",
        "mov rsi, rsp",
        "lea rdx, [rsp + {size} + 16]",
        "call {run}",
        "mov rax, [rsp]; mov rdx, [rsp + 16]",
        "movq xmm0, qword ptr [rsp + 80]; movq xmm1, qword ptr [rsp + 88]",
        "add rsp, {size} + 8",
        "ret",
        count = const ENTRIES,
        size = const size_of::<Registers>(),
        entry_size = const ENTRY_SIZE,
        run = sym upcall::arrive,
    )
}
