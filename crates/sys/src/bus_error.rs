//! Surviving SIGBUS, which the kernel sends for a page of a mapped file that was truncated or that the disk cannot hold.
//! AArch64 also raises it for an atomic access that is not aligned.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::arch::escape;
use crate::signal;

static LAST_WORDS: OnceLock<&str> = OnceLock::new();

thread_local! {
    /// What [`escape::abandon`] needs, or 0 outside an attempt. Only this thread and its signal handler touch it.
    static WAY_OUT: AtomicUsize = const { AtomicUsize::new(0) };
}

/// From now on a bus error ends its [`attempt`]. Outside of one, it prints `last_words` and ends the process.
pub fn install_handler(last_words: &'static str) {
    LAST_WORDS.get_or_init(|| last_words);
    // SAFETY: the handler has the form that `SA_SIGINFO` asks for, and calls only what a handler may.
    unsafe { signal::install(libc::SIGBUS, handle as *const () as usize, libc::SA_SIGINFO) };
}

/// Runs `access`, or gives `None` if that meets a bus error.
///
/// # Safety
/// `access` only reads and writes memory. It may be abandoned halfway, so it takes no lock and needs no destructor.
#[inline(never)]
pub unsafe fn attempt<T, F: FnOnce() -> T + Copy>(access: F) -> Option<T> {
    extern "C" fn run<T, F: FnOnce() -> T + Copy>((access, result): &mut (F, MaybeUninit<T>)) {
        result.write(access());
    }
    let mut call = (access, MaybeUninit::uninit());
    let way_out = WAY_OUT.with(AtomicUsize::as_ptr);
    // SAFETY: `run` is given the type that it takes, and has written the result if it finished.
    unsafe {
        let finished = escape::enter((&raw mut call).cast(), run::<T, F> as *const (), way_out);
        finished.then(|| call.1.assume_init())
    }
}

extern "C" fn handle(signal: c_int, details: &libc::siginfo_t, context: &mut libc::ucontext_t) {
    let way_out = WAY_OUT.with(|way_out| way_out.load(Relaxed));
    if way_out != 0 && matches!(details.si_code, libc::BUS_ADRERR | libc::BUS_ADRALN) {
        // SAFETY: this thread is inside `attempt`, whose access may be abandoned.
        unsafe { escape::abandon(context, way_out) };
    } else {
        signal::die(signal, &LAST_WORDS);
    }
}
