//! The clock by which the collector judges its own cost.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub(super) struct Moment {
    wall: Instant,
    processor: Duration,
}

impl Moment {
    pub(super) fn now() -> Moment {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a local.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
        Moment { wall: Instant::now(), processor: Duration::new(time.tv_sec as u64, time.tv_nsec as u32) }
    }

    pub(super) fn wall_time_since(self, earlier: Moment) -> Duration {
        self.wall - earlier.wall
    }

    /// The time that the process was at work, so that a busy machine does not make pauses look long.
    pub(super) fn working_time_since(self, earlier: Moment) -> Duration {
        self.wall_time_since(earlier).min(self.processor.saturating_sub(earlier.processor))
    }
}
