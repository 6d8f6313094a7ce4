//! How long a thread has been blocked and has waited. It is measured only while `ThreadMXBean` monitors contention.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use minijvm_interpreter::sync::Status;

pub(crate) static ENABLED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Default)]
pub(crate) struct WaitTimes {
    pub(crate) blocked: Duration,
    pub(crate) waited: Duration,
    /// The thread's status, with the time since which it has yet to be counted.
    uncounted: Option<(Status, Instant)>,
}

impl WaitTimes {
    pub(super) fn entering(self, status: Status) -> WaitTimes {
        WaitTimes { uncounted: Some((status, Instant::now())), ..self.until_now() }
    }

    /// The totals, with the wait that is going on.
    pub(super) fn until_now(mut self) -> WaitTimes {
        match self.uncounted.take() {
            None | Some((Status::Runnable, _)) => {}
            Some((Status::Blocked, since)) => self.blocked += since.elapsed(),
            Some((_, since)) => self.waited += since.elapsed(),
        }
        self
    }
}
