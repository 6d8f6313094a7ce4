//! The child's side of one first touch.

use std::fs::File;
use std::io::{self, Write};
use std::process::exit;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, Thrown, Value};
use minijvm_jdk::{Vm, on_exit};
use minijvm_loader::Class;
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use crate::naming::{package, system_loader};
use crate::record::locks::LockUses;
use crate::report::{Edge, Facts, Hazard};
use crate::vm::{frames, objects};
use crate::{Recorder, deadlock};

/// What one first touch showed.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Observed {
    /// Hazards and remarks, one for each field.
    pub findings: Vec<Hazard>,
    /// The user's classes, in the order in which they were triggered.
    pub triggered: Vec<String>,
    pub edges: Vec<Edge>,
    pub locks: LockUses,
    /// Why the class counts as not checked.
    pub stopped: Option<String>,
    /// Whether the class is in a package that its module does not export.
    pub is_concealed: bool,
    /// How many of the classes that followed it were quiet, up to the first that was not.
    pub quiet_followers: usize,
}

/// How a first touch ends.
enum End<'a> {
    Returned,
    /// With this exception, which need not come from an initializer: the class may not even load.
    Threw(String),
    Deadlocked(&'a [Hazard]),
    Stopped(String),
}

struct Probe {
    recorder: &'static Recorder,
    class: String,
    followers: Vec<String>,
    /// How many of them have returned, and triggered no other class.
    followed: AtomicUsize,
    is_concealed: bool,
    /// Whichever thread takes this lock first keeps it, and writes the findings.
    pipe: Mutex<File>,
}

static PROBE: OnceLock<Probe> = OnceLock::new();

/// Initializes `class` and then its `followers` on a VM that `recorder` observes, and writes the findings to `pipe`. The
/// result is the exit code. If an initializer does not return, another thread writes them and ends the process.
pub fn probe(
    vm: &Vm,
    recorder: &'static Recorder,
    class: &str,
    followers: Vec<String>,
    timeout: Duration,
    mut pipe: File,
) -> io::Result<i32> {
    let checks_modules = frames::CHECKED_MODULES.get().is_some_and(|modules| !modules.is_empty());
    let is_concealed = checks_modules && !vm.enter(|thread| is_exported(thread, class));
    pipe.write_all(b"\n")?;
    let probe = PROBE.get_or_init(|| Probe {
        recorder,
        class: class.to_owned(),
        followers,
        followed: AtomicUsize::new(0),
        is_concealed,
        pipe: Mutex::new(pipe),
    });
    let started = Instant::now();
    on_exit(|thread, code| {
        PROBE.wait().end(thread, End::Stopped(format!("its initialization exits with code {code}")))
    });
    deadlock::watch(vm, move |thread, deadlocks| {
        if !deadlocks.is_empty() {
            exit(probe.end(thread, End::Deadlocked(deadlocks)));
        } else if started.elapsed() > timeout {
            let reason = format!("its initialization takes more than {} s", timeout.as_secs_f64());
            let timed = deadlock::timed(thread, false);
            exit(probe.end(thread, if timed.is_empty() { End::Stopped(reason) } else { End::Deadlocked(&timed) }));
        }
    })?;

    vm.enter(|thread| {
        let end = match initialize(thread, class) {
            Some(exception) => End::Threw(objects::exception_chain(thread, exception).swap_remove(0)),
            None => {
                probe.follow(thread);
                End::Returned
            }
        };
        Ok(probe.end(thread, end))
    })
}

/// Gives the exception, if there is one.
fn initialize<'t>(thread: &'t Thread, class: &str) -> Option<Handle<'t>> {
    match for_name(thread, class, true) {
        Ok(_) => None,
        Err(Thrown) => thread.take_exception(),
    }
}

/// Whether its module exports the package of `class`. One that does not load counts as not exported.
fn is_exported(thread: &Thread, class: &str) -> bool {
    let answer = ask_module(thread, class);
    if answer.is_err() {
        thread.take_exception();
    }
    answer.unwrap_or(false)
}

fn ask_module(thread: &Thread, class: &str) -> Result<bool, Thrown> {
    let mirror = thread.non_null(for_name(thread, class, false)?.object())?;
    let module = thread.non_null(thread.call_method(mirror, "getModule", "()Ljava/lang/Module;", &[])?.object())?;
    let package = thread.new_string(package(class))?.into();
    Ok(thread.call_method(module, "isExported", "(Ljava/lang/String;)Z", &[package])?.boolean())
}

fn for_name<'t>(thread: &'t Thread, class: &str, initialize: bool) -> Result<Value<'t>, Thrown> {
    let arguments = [thread.new_string(class)?.into(), initialize.into(), system_loader(thread)?];
    thread.call_static(
        "java/lang/Class",
        "forName",
        "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
        &arguments,
    )
}

impl Probe {
    fn follow(&self, thread: &Thread) {
        for class in &self.followers {
            let (thread, before) = (&*thread.scope(), self.recorder.triggered());
            if initialize(thread, class).is_some() || self.recorder.triggered()[before.len()..] != [&**class] {
                return;
            }
            self.followed.fetch_add(1, Relaxed);
        }
    }

    fn end(&self, thread: &Thread, end: End) -> i32 {
        let pipe = MutexGuard::leak(thread.mutator().blocked(|| self.pipe.lock()));
        let deadlocks = if let End::Deadlocked(deadlocks) = end { deadlocks } else { &[] };
        // Each other class has a run of its own, but for the private ones that are nested in this one.
        let is_in =
            |class: &str, outer: &str| class.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with('$'));
        let is_own =
            |class: Class| is_in(&class.java_name(), &self.class) || self.followers.contains(&class.java_name());
        let mut findings = self.recorder.findings(thread, deadlocks, is_own);

        // A failure for lack of a dependency says something about the class path, and nothing about the code.
        let mut lack = None;
        for failure in findings.extract_if(.., |it| matches!(it.facts, Facts::FailedInit { missing: Some(_), .. })) {
            if let Facts::FailedInit { missing: Some(missing), unusable, .. } = failure.facts
                && unusable.contains(&self.class)
            {
                lack.get_or_insert(format!("it lacks a dependency: {missing}"));
            }
        }
        let triggered = self.recorder.triggered();
        let stopped = match end {
            End::Stopped(reason) => Some(reason),
            End::Threw(exception) if !triggered.contains(&self.class) => {
                Some(format!("it does not load or link: {exception}"))
            }
            _ => lack,
        };
        let (edges, locks, is_concealed) = (self.recorder.edges(), self.recorder.lock_uses(), self.is_concealed);
        let is_quiet = |class: &&String| {
            findings.iter().all(|it| it.class != **class) && locks.taken.iter().all(|it| it.class != **class)
        };
        let quiet_followers = self.followers[..self.followed.load(Relaxed)].iter().take_while(is_quiet).count();
        let observed = Observed { quiet_followers, findings, triggered, edges, locks, stopped, is_concealed };
        let written = serde_json::to_string(&observed).map_err(Into::into).and_then(|json| writeln!(pipe, "{json}"));
        written.map_or(1, |()| 0)
    }
}
