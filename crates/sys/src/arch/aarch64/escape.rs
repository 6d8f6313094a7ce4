//! A call that a signal handler can cut short.

use std::arch::naked_asm;
use std::ffi::c_void;

/// Calls `function(argument)` and returns true, unless [`abandon`] intervenes. Meanwhile `way_out` holds the address
/// of the registers that a callee must preserve, and afterwards zero.
///
/// # Safety
/// `function` is a C function that takes `argument`, and `way_out` is writable.
#[unsafe(naked)]
pub unsafe extern "C" fn enter(argument: *mut c_void, function: *const (), way_out: *mut usize) -> bool {
    naked_asm!(
        "stp x29, x30, [sp, -176]!",
        "mov x29, sp",
        "stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]; stp x23, x24, [sp, 48]",
        "stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]",
        "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]; stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]",
        "str x2, [sp, 160]",
        "str x29, [x2]",
        "blr x1",
        "mov w0, 1",
        "b {leave}",
        leave = sym leave,
    )
}

/// The end of [`enter`].
#[unsafe(naked)]
unsafe extern "C" fn leave() {
    naked_asm!(
        "ldr x2, [sp, 160]",
        "str xzr, [x2]",
        "ldp x19, x20, [sp, 16]; ldp x21, x22, [sp, 32]; ldp x23, x24, [sp, 48]",
        "ldp x25, x26, [sp, 64]; ldp x27, x28, [sp, 80]",
        "ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]; ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]",
        "ldp x29, x30, [sp], 176",
        "ret",
    )
}

/// Makes [`enter`] return false once the signal handler returns.
///
/// # Safety
/// `context` was interrupted inside the `enter` that gave `way_out`, in code that may be left unfinished.
pub unsafe fn abandon(context: &mut libc::ucontext_t, way_out: usize) {
    let machine = &mut context.uc_mcontext;
    machine.sp = way_out as u64;
    machine.pc = leave as *const () as u64;
    machine.regs[0] = false.into();
}
