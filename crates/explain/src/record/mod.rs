//! The observer that `explain` and `check` give to the VM. It copies what happens into a [`Journal`].

mod identities;
mod loaders;
mod observer;
mod why;

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use minijvm_interpreter::Thread;
use minijvm_loader::source::ClassPath;
use parking_lot::Mutex;

use crate::expect;
use crate::report::{Edge, Hazard, Report};
use identities::State;

/// What the report is to hold.
#[derive(Default)]
pub struct Settings {
    /// Whether the JDK's classes are shown too.
    pub all: bool,
    /// The classes to explain, as they were typed.
    pub why: Vec<String>,
    /// Where to look for a class of `why` that was never loaded.
    pub class_path: ClassPath,
    pub loaders: bool,
    /// The classes whose `<clinit>` should run, in order.
    pub expected: Option<Vec<String>>,
}

pub struct Recorder {
    settings: Settings,
    started: Instant,
    /// It is never held across a safepoint, because nothing that is done under it allocates or runs Java code.
    state: Mutex<State>,
    /// Until an initializer fails, a caught exception is of no interest and takes no lock.
    has_failures: AtomicBool,
}

impl Recorder {
    /// The VM keeps its observer until the process ends.
    pub fn start(settings: Settings) -> &'static Recorder {
        let (state, has_failures) = Default::default();
        Box::leak(Box::new(Recorder { settings, started: Instant::now(), state, has_failures }))
    }

    /// What has happened so far. `deadlocks` come from [`deadlock::watch`](crate::deadlock::watch); a probable one
    /// is left out if its class has got through after all.
    pub fn report(&self, thread: &Thread, deadlocks: &[Hazard]) -> Report {
        let Settings { all, why, class_path, expected, .. } = &self.settings;
        let loading = self.loading(thread);
        let classes = if why.is_empty() { Vec::new() } else { thread.runtime().registry().classes() };
        let state = self.state.lock();
        let initializations = state.journal.initializations(*all, self.started.elapsed());
        let has_run = if *all {
            initializations.iter().any(|it| it.cause.trigger == "launch")
        } else {
            !initializations.is_empty()
        };
        let mut report = Report {
            initializations,
            has_run,
            hazards: state.journal.hazards(*all),
            remarks: Vec::new(),
            why: why.iter().flat_map(|name| why::answer(&state, &classes, class_path, name)).collect(),
            loading,
            ..Default::default()
        };
        let still_holds = |it: &&Hazard| it.is_proven_deadlock() || state.journal.is_unfinished(&it.class);
        report.hazards.extend(deadlocks.iter().filter(still_holds).cloned());
        report.order_diff = expected.as_ref().map(|expected| expect::diff(expected, &report.initializer_order()));
        report
    }

    pub(crate) fn edges(&self) -> Vec<Edge> {
        self.state.lock().journal.edges()
    }
}
