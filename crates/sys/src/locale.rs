//! The C library's locale.

use std::ffi::CStr;

/// Adopts the locale that the environment names, and tells whether its character set is ASCII.
///
/// # Safety
/// The process has one thread.
pub unsafe fn adopt_and_test_for_ascii() -> bool {
    // SAFETY: no other thread uses the locale, and `nl_langinfo` returns a C string.
    unsafe {
        libc::setlocale(libc::LC_ALL, c"".as_ptr());
        CStr::from_ptr(libc::nl_langinfo(libc::CODESET)) == c"ANSI_X3.4-1968"
    }
}
