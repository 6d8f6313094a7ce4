//! The clocks that `std::time` doesn't show.

use std::time::Duration;

/// The clock behind `Instant`, as the time since an origin that C code shares.
#[inline]
pub fn monotonic() -> Duration {
    read(libc::CLOCK_MONOTONIC).expect("Linux has a monotonic clock")
}

/// The processor time that the calling thread has used. The kernel's sum for a process takes a walk of all its threads.
pub fn own_cpu_time() -> Duration {
    read(libc::CLOCK_THREAD_CPUTIME_ID).unwrap_or_default()
}

#[inline]
pub(crate) fn read(clock: libc::clockid_t) -> Option<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local. An invalid clock is merely an error.
    let status = unsafe { libc::clock_gettime(clock, &mut time) };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
