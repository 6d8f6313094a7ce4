//! The clock by which the collector judges its own cost.

use std::time::{Duration, Instant};

use minijvm_sys::clock;

#[derive(Clone, Copy)]
pub(super) struct Moment {
    wall: Instant,
    processor: Duration,
}

impl Moment {
    pub(super) fn now() -> Moment {
        Moment { wall: Instant::now(), processor: clock::process_cpu_time() }
    }

    /// The time that the process was at work, so that a busy machine does not make pauses look long.
    pub(super) fn working_time_since(self, earlier: Moment) -> Duration {
        (self.wall - earlier.wall).min(self.processor.saturating_sub(earlier.processor))
    }
}
