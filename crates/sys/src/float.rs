//! A thread's floating-point mode. C code can change how results are rounded, and have tiny ones become zero.

use std::ffi::c_int;

use crate::arch::float_mode::Mode;

/// Runs `work` in the mode that IEEE 754 prescribes, and then restores the caller's.
#[inline]
pub fn in_standard_mode<T>(work: impl FnOnce() -> T) -> T {
    let outer = Mode::current();
    if outer != Mode::STANDARD {
        set_standard_mode();
    }
    let result = work();
    if Mode::current() != outer {
        // SAFETY: the caller was running in this mode.
        unsafe { outer.set() };
    }
    result
}

/// A new thread starts in the mode of the one that made it.
#[inline]
pub fn set_standard_mode() {
    // SAFETY: it is the standard mode.
    unsafe { Mode::STANDARD.set() };
}

/// Room for a `fenv_t`.
type Environment = [u64; 4];

#[link(name = "m")]
unsafe extern "C" {
    fn fegetenv(environment: &mut Environment) -> c_int;
    fn fesetenv(environment: &Environment) -> c_int;
}

/// Runs `work`, and undoes whatever it did to the mode, also to that of a second unit such as the x87.
pub(crate) fn keeping_mode<T>(work: impl FnOnce() -> T) -> T {
    let mut before = Environment::default();
    // SAFETY: there is room for the environment.
    unsafe { fegetenv(&mut before) };
    let result = work();
    // SAFETY: it is the environment that this thread had.
    unsafe { fesetenv(&before) };
    result
}
