//! Watching for a signal for a moment before going to sleep. Threads that take turns then need no system call.

use std::cell::Cell;
use std::hint::spin_loop;
use std::time::{Duration, Instant};

/// About what it costs to fall asleep and be woken.
const PATIENCE: Duration = Duration::from_micros(20);
const MOST_SKIPPED: u32 = 1024;

/// A thread's record of spinning. Each spin in vain doubles the number of waits that go without one, so an idle
/// thread, or one whose partner has no processor, wastes next to nothing.
#[derive(Default)]
pub struct Spinner {
    penalty: Cell<u32>,
    to_skip: Cell<u32>,
}

impl Spinner {
    pub fn spin_until(&self, timeout: Option<Duration>, is_signalled: impl Fn() -> bool) {
        if self.to_skip.get() > 0 || timeout.is_some_and(|timeout| timeout < PATIENCE) {
            self.to_skip.update(|waits| waits.saturating_sub(1));
            return;
        }
        let start = Instant::now();
        while !is_signalled() {
            if start.elapsed() > PATIENCE {
                self.to_skip.set(self.penalty.get());
                self.penalty.update(|waits| MOST_SKIPPED.min(waits * 2 + 1));
                return;
            }
            spin_loop();
        }
        self.penalty.update(|waits| waits / 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spins_in_vain_become_rare() {
        let spinner = Spinner::default();
        let does_spin = |_: &u32| {
            let has_looked = Cell::new(false);
            spinner.spin_until(None, || {
                has_looked.set(true);
                false
            });
            has_looked.get()
        };
        assert_eq!((0..40).filter(does_spin).collect::<Vec<_>>(), [0, 1, 3, 7, 15, 31]);
    }
}
