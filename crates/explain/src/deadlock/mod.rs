//! The hazard `deadlock`: looks at all threads from time to time, and reports the waits that do not change.

mod snapshot;
mod waits;
mod workers;

use std::io;
use std::time::{Duration, Instant};

use minijvm_interpreter::{Observer, Thread, Unattached};
use minijvm_jdk::{Vm, subjects};
use minijvm_loader::Class;
use parking_lot::Mutex;

use crate::report::Hazard;
use snapshot::Timeouts;

const INTERVAL: Duration = Duration::from_millis(200);
/// With very many threads a look takes long, and the program gets this many times as long between two.
const PAUSE_TO_LOOK: u32 = 10;
/// A thread that has been woken looks blocked until it gets a core, so waits count only once they have lasted. Two
/// looks are enough for a cycle of owners.
const PROVEN_AFTER: Duration = Duration::from_millis(100);
const PROBABLE_AFTER: Duration = Duration::from_millis(500);
/// The watching thread runs no Java code.
const WATCHER_STACK_SIZE: usize = 64 << 10;

/// The waits seen at the last look, each with the time at which it was first seen.
struct Suspicions(Vec<(Vec<(u32, u64)>, Instant)>);

impl Suspicions {
    /// Looks again, and returns the deadlocks that have lasted.
    fn confirm(&mut self, thread: &Thread) -> Vec<Hazard> {
        let earlier = std::mem::take(&mut self.0);
        let mut confirmed = Vec::new();
        for waits::Deadlock { hazard, evidence } in waits::diagnose(&snapshot::take(thread, Timeouts::Count)) {
            let since =
                earlier.iter().find(|(known, _)| *known == evidence).map_or_else(Instant::now, |&(_, since)| since);
            self.0.push((evidence, since));
            let must_last = if hazard.is_proven_deadlock() { PROVEN_AFTER } else { PROBABLE_AFTER };
            if since.elapsed() >= must_last {
                confirmed.push(hazard);
            }
        }
        confirmed
    }
}

/// The deadlocks through an initializer that only a timeout ends. With `expired`, that of the calling thread's wait.
pub(crate) fn timed(thread: &Thread, expired: bool) -> Vec<Hazard> {
    let deadlocks = waits::diagnose_timed(&snapshot::take(thread, Timeouts::Ignore)).into_iter();
    let is_wanted = |it: &waits::Deadlock| !expired || it.evidence.iter().any(|&(id, _)| id == thread.id());
    deadlocks.filter(is_wanted).map(|it| it.hazard).collect()
}

/// Starts a thread, unseen by Java, that gives `listener` the current deadlocks up to five times a second.
pub fn watch(vm: &Vm, mut listener: impl FnMut(&Thread, &[Hazard]) + Send + 'static) -> io::Result<()> {
    subjects::list_virtual_threads();
    let thread = Unattached::new(vm.enter(Thread::runtime), WATCHER_STACK_SIZE)?;
    let watcher = std::thread::Builder::new().name("deadlock watch".into()).spawn(move || {
        let thread = thread.attach();
        let mut suspicions = Suspicions(Vec::new());
        let mut last_look = Duration::ZERO;
        loop {
            thread.mutator().blocked(|| std::thread::sleep(INTERVAL.max(last_look * PAUSE_TO_LOOK)));
            let start = Instant::now();
            let deadlocks = suspicions.confirm(&thread);
            last_look = start.elapsed();
            listener(&thread, &deadlocks);
        }
    });
    watcher.map(drop)
}

/// The observer of a plain run. It has no thread of its own: those that wait for an initializer do the looking.
pub struct PlainRun {
    announce: fn(&Hazard),
    state: Mutex<Looks>,
}

struct Looks {
    suspicions: Suspicions,
    last: Option<Instant>,
    /// The classes whose deadlock has been announced.
    announced: Vec<String>,
}

impl PlainRun {
    /// `announce` is called once for each deadlock.
    pub const fn new(announce: fn(&Hazard)) -> Self {
        let looks = Looks { suspicions: Suspicions(Vec::new()), last: None, announced: Vec::new() };
        PlainRun { announce, state: Mutex::new(looks) }
    }
}

impl Observer for PlainRun {
    fn still_waiting(&self, thread: &Thread, _: Class) {
        // One look serves all the threads that wait.
        let Some(mut looks) = self.state.try_lock() else { return };
        if looks.last.is_some_and(|last| last.elapsed() < INTERVAL / 2) {
            return;
        }
        looks.last = Some(Instant::now());
        for hazard in looks.suspicions.confirm(thread) {
            if !looks.announced.contains(&hazard.class) {
                thread.mutator().blocked(|| (self.announce)(&hazard));
                looks.announced.push(hazard.class);
            }
        }
    }
}
