//! The process as the system's own tools see it.

use std::{mem, ptr};

/// Has C's `exit` call `handler`, whoever calls that.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: `atexit` has no preconditions.
    unsafe { libc::atexit(handler) };
}

/// The calling thread's number, as `top -H` shows it.
pub fn own_thread_id() -> i32 {
    // SAFETY: `gettid` has no preconditions.
    unsafe { libc::gettid() }
}

/// The present moment in the local time zone, as in `2031-12-24 18:30:00`.
pub fn local_time() -> String {
    // SAFETY: all zero is a valid `tm`, and the pointers are to locals.
    let now = unsafe {
        let mut now: libc::tm = mem::zeroed();
        libc::localtime_r(&libc::time(ptr::null_mut()), &mut now);
        now
    };
    let date = format!("{}-{:02}-{:02}", now.tm_year + 1900, now.tm_mon + 1, now.tm_mday);
    format!("{date} {:02}:{:02}:{:02}", now.tm_hour, now.tm_min, now.tm_sec)
}
