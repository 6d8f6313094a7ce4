//! The observer that `explain` and `check` give to the VM. It copies what happens into a [`Journal`].

mod accesses;
mod identities;
mod loaders;
pub(crate) mod locks;
mod observer;
mod singletons;
mod timeouts;
mod unvisited;
mod why;

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use minijvm_classpath::ClassPath;
use minijvm_interpreter::Thread;
use minijvm_loader::{Class, Field};
use parking_lot::Mutex;

use crate::journal::Static;
use crate::report::{Edge, Hazard, Report};
use crate::vm::frames;
use crate::{causes, expect};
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
    singletons: Mutex<singletons::Singletons>,
    /// The deadlocks that a timeout has ended.
    timeouts: Mutex<Vec<Hazard>>,
    /// Only `check` records which monitors the initializers take.
    locks: Option<Mutex<locks::Locks>>,
}

impl Recorder {
    /// The VM keeps its observer until the process ends.
    pub fn start(settings: Settings) -> &'static Recorder {
        Recorder::new(settings, None)
    }

    /// The recorder of one first touch. It treats the classes of the JDK's `modules` as the user's.
    pub fn start_for_check(modules: Vec<String>) -> &'static Recorder {
        frames::CHECKED_MODULES.get_or_init(|| modules);
        Recorder::new(Settings::default(), Some(Mutex::default()))
    }

    fn new(settings: Settings, locks: Option<Mutex<locks::Locks>>) -> &'static Recorder {
        let (state, has_failures, singletons, timeouts) = Default::default();
        Box::leak(Box::new(Recorder {
            settings,
            started: Instant::now(),
            state,
            has_failures,
            singletons,
            timeouts,
            locks,
        }))
    }

    /// What has happened so far. `deadlocks` come from [`deadlock::watch`](crate::deadlock::watch); a probable one
    /// is left out if its class has got through after all.
    pub fn report(&self, thread: &Thread, deadlocks: &[Hazard]) -> Report {
        let Settings { all, why, class_path, expected, .. } = &self.settings;
        let loading = self.loading(thread);
        let (hazards, remarks) = causes::sort_out(self.findings(thread, deadlocks, |_| true));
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
            hazards,
            remarks,
            why: why.iter().flat_map(|name| why::answer(&state, &classes, class_path, name)).collect(),
            loading,
            ..Default::default()
        };
        report.order_diff = expected.as_ref().map(|expected| expect::diff(expected, &report.initializer_order()));
        report
    }

    /// Hazards and remarks, one for each field. The paths not taken are searched in the classes that are `wanted`.
    pub(crate) fn findings(
        &self,
        thread: &Thread,
        deadlocks: &[Hazard],
        wanted: impl Fn(Class) -> bool,
    ) -> Vec<Hazard> {
        let mut classes = thread.runtime().registry().classes();
        classes.retain(|&class| frames::is_users(class) && class.is_initialized() && wanted(class));
        let state = self.state.lock();
        let mut findings = state.journal.hazards(self.settings.all);
        let still_holds = |it: &&Hazard| it.is_proven_deadlock() || state.journal.is_unfinished(&it.class);
        let mut timeouts = self.timeouts.lock().clone();
        timeouts.retain(|ended| deadlocks.iter().all(|it| it.class != ended.class));
        timeouts.iter_mut().for_each(|deadlock| timeouts::absorb_symptoms(deadlock, &mut findings));
        findings.extend(timeouts.into_iter().chain(deadlocks.iter().filter(still_holds).cloned()));

        let mut known: Vec<_> = classes.into_iter().filter_map(|it| Some((state.known_class(it)?, it))).collect();
        known.sort_by_key(|&(id, _)| id);
        for (id, class) in known {
            let was_read_early = |field: Field| state.journal.was_read_early(Static { class: id, slot: field.slot() });
            if let Some(revision) = state.initialized_revision(class) {
                findings.extend(unvisited::remarks(revision, was_read_early));
            }
        }
        findings
    }

    /// The user's classes, in the order in which they were triggered.
    pub(crate) fn triggered(&self) -> Vec<String> {
        self.state.lock().journal.triggered()
    }

    pub(crate) fn edges(&self) -> Vec<Edge> {
        self.state.lock().journal.edges()
    }

    pub(crate) fn lock_uses(&self) -> locks::LockUses {
        self.locks.as_ref().map(|locks| locks.lock().uses.clone()).unwrap_or_default()
    }
}
