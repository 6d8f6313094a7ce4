//! Surviving SIGBUS, which the kernel sends for a page of a mapped file that was truncated or that the disk cannot hold.
//!
//! Buffers and memory segments reach such pages through `Unsafe`, whose accesses outside the heap go through
//! [`attempt`]. The signal's handler makes that return early.

use std::arch::naked_asm;
use std::cell::Cell;
use std::mem::{self, MaybeUninit};
use std::ptr;

use libc::{c_int, c_void, siginfo_t, ucontext_t};

const DIRECTION_FLAG: i64 = 1 << 10;

thread_local! {
    /// The stack pointer with which [`leave`] can run, or 0 outside an attempt.
    static WAY_OUT: Cell<i64> = const { Cell::new(0) };
}

pub(crate) fn install_handler() {
    // SAFETY: all zero is a valid `sigaction`, and the handler has the form that `SA_SIGINFO` asks for.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handle as *const () as usize, libc::SA_SIGINFO);
        libc::sigaction(libc::SIGBUS, &action, ptr::null_mut());
    }
}

/// Runs `access`, or gives `None` if that meets a bus error.
///
/// # Safety
/// `access` only reads and writes memory. It may be abandoned halfway, so it takes no lock and needs no destructor.
#[inline(never)]
pub(crate) unsafe fn attempt<T, F: FnOnce() -> T + Copy>(access: F) -> Option<T> {
    extern "C" fn run<T, F: FnOnce() -> T + Copy>((access, result): &mut (F, MaybeUninit<T>)) {
        result.write(access());
    }
    let mut call = (access, MaybeUninit::uninit());
    // SAFETY: `run` is given the type that it takes, and has written the result if it finished.
    unsafe {
        let finished = enter((&raw mut call).cast(), run::<T, F> as *const (), WAY_OUT.with(Cell::as_ptr));
        finished.then(|| call.1.assume_init())
    }
}

/// Saves the registers that a callee must preserve, notes where they are in `way_out`, and calls `function`.
#[unsafe(naked)]
unsafe extern "C" fn enter(argument: *mut c_void, function: *const (), way_out: *mut i64) -> bool {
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

extern "C" fn handle(_: c_int, signal: &siginfo_t, context: &mut ucontext_t) {
    if WAY_OUT.get() != 0 && signal.si_code == libc::BUS_ADRERR {
        let registers = &mut context.uc_mcontext.gregs;
        registers[libc::REG_RSP as usize] = WAY_OUT.get();
        registers[libc::REG_RIP as usize] = leave as *const () as i64;
        registers[libc::REG_RAX as usize] = false.into();
        // `memmove` may have been copying backwards.
        registers[libc::REG_EFL as usize] &= !DIRECTION_FLAG;
        return;
    }
    let message = "minijvm: bus error in native code: was a mapped file or the JDK truncated, or is the disk full?\n";
    // SAFETY: a handler may call these. The raised signal ends the process once this returns.
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::signal(libc::SIGBUS, libc::SIG_DFL);
        libc::raise(libc::SIGBUS);
    }
}
