//! Runs first touches on all cores.
//!
//! A restricted class often comes only after another one, its *anchor*, in any program. If its initializer then needs
//! no further class and has no finding, it is *quiet*, and a run of its own would show no more. Quiet classes share a process,
//! so that a slow anchor, such as a language's runtime, is not initialized a thousand times.

use std::io;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use super::child::{self, Outcome};
use super::probe::Observed;
use super::runs::Runs;
use crate::groups::grouped;
use crate::report::NotChecked;

const LARGEST_BATCH: usize = 50;
/// Fewer classes gain too little from sharing a process.
const SMALLEST_BATCH: usize = 4;
/// After so many processes in which no class was quiet, the rest of a batch run alone.
const MISSES_ALLOWED: usize = 3;

/// How to run the first touches.
pub struct Runner<'a> {
    /// A command that calls [`probe`](super::probe()) for a class, and for those that are to follow it.
    pub command: &'a (dyn Fn(&[&str]) -> Command + Sync),
    pub timeout: Duration,
    /// Called as each class is dealt with.
    pub progress: &'a (dyn Fn() + Sync),
    /// The signal that has asked the check to end, if one has.
    pub signal: &'a (dyn Fn() -> Option<i32> + Sync),
}

struct Work<'a> {
    runner: &'a Runner<'a>,
    runs: Mutex<&'a mut Runs>,
    own_failures: Mutex<Vec<NotChecked>>,
}

impl Runner<'_> {
    /// Adds a run for each class, which is given with its anchor, and returns the failures of our own.
    pub(super) fn touch_all(&self, classes: &[(&str, Option<String>)], runs: &mut Runs) -> io::Result<Vec<NotChecked>> {
        let mut batches = Vec::new();
        for (anchor, group) in grouped(classes, |&(_, anchor)| anchor.as_deref()) {
            let names: Vec<_> = group.iter().map(|&&(class, _)| class).collect();
            let size = if anchor.is_some() { LARGEST_BATCH } else { 1 };
            batches.extend(names.chunks(size).map(|batch| (anchor, batch.to_vec())));
        }
        let next = AtomicUsize::new(0);

        let work = Work { runner: self, runs: Mutex::new(runs), own_failures: Mutex::default() };
        let take_batches = || {
            while let Some((anchor, classes)) = batches.get(next.fetch_add(1, Relaxed)) {
                work.touch_batch(*anchor, classes)?;
            }
            io::Result::Ok(())
        };
        std::thread::scope(|scope| {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let workers: Vec<_> = (0..cores).map(|_| scope.spawn(take_batches)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
        })?;
        Ok(work.own_failures.into_inner())
    }
}

impl Work<'_> {
    fn touch_batch(&self, anchor: Option<&str>, mut classes: &[&str]) -> io::Result<()> {
        let mut misses = 0;
        while !classes.is_empty() {
            if let Some(anchor) = anchor.filter(|_| classes.len() >= SMALLEST_BATCH && misses < MISSES_ALLOWED) {
                let count = match child::touch(self.runner, &[&[anchor], classes].concat())? {
                    Outcome::Seen(observed) => observed.quiet_followers.min(classes.len()),
                    Outcome::OwnFailure(_) => 0,
                };
                if count == 0 {
                    misses += 1;
                }
                let quiet = classes.split_off(..count).unwrap_or_default();
                quiet.iter().for_each(|class| self.add(class, Observed::default()));
            }
            if let Some(class) = classes.split_off_first() {
                self.touch_alone(class)?;
            }
        }
        Ok(())
    }

    fn touch_alone(&self, class: &str) -> io::Result<()> {
        let observed = match child::touch(self.runner, &[class])? {
            Outcome::Seen(observed) => observed,
            Outcome::OwnFailure(reason) => {
                self.own_failures.lock().push(NotChecked { class: class.to_owned(), reason: reason.clone() });
                Observed { stopped: Some(reason), ..Observed::default() }
            }
        };
        self.add(class, observed);
        Ok(())
    }

    fn add(&self, class: &str, observed: Observed) {
        self.runs.lock().add(class, observed);
        (self.runner.progress)();
    }
}
