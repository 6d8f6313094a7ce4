//! A call that a signal handler can cut short.

use std::arch::naked_asm;
use std::ffi::c_void;

const DIRECTION_FLAG: i64 = 1 << 10;

/// Calls `function(argument)` and returns true, unless [`abandon`] intervenes. Meanwhile `way_out` holds the address
/// of the registers that a callee must preserve, and afterwards zero.
///
/// # Safety
/// `function` is a C function that takes `argument`, and `way_out` is writable.
#[unsafe(naked)]
pub unsafe extern "C" fn enter(argument: *mut c_void, function: *const (), way_out: *mut usize) -> bool {
    naked_asm!(
        "push rbx; push rbp; push r12; push r13; push r14; push r15; push rdx",
        "mov [rdx], rsp",
        "call rsi",
        "mov eax, 1",
        "jmp {leave}",
        leave = sym leave,
    )
}

/// The end of [`enter`].
#[unsafe(naked)]
unsafe extern "C" fn leave() {
    naked_asm!("pop rdx", "mov qword ptr [rdx], 0", "pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx", "ret")
}

/// Makes [`enter`] return false once the signal handler returns.
///
/// # Safety
/// `context` was interrupted inside the `enter` that gave `way_out`, in code that may be left unfinished.
pub unsafe fn abandon(context: &mut libc::ucontext_t, way_out: usize) {
    let registers = &mut context.uc_mcontext.gregs;
    registers[libc::REG_RSP as usize] = way_out as i64;
    registers[libc::REG_RIP as usize] = leave as *const () as i64;
    registers[libc::REG_RAX as usize] = false.into();
    // `memmove` may have been copying backwards.
    registers[libc::REG_EFL as usize] &= !DIRECTION_FLAG;
}
