//! The child's side of one first touch.

use std::io;
use std::path::PathBuf;
use std::process::exit;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use minijvm_interpreter::{Thread, Thrown, Value};
use minijvm_jdk::{Vm, on_exit};
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use crate::naming::built_in_loader;
use crate::record::locks::LockUses;
use crate::report::{Edge, Facts, Hazard};
use crate::vm::objects;
use crate::{Recorder, deadlock};

/// What one first touch showed.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Findings {
    pub hazards: Vec<Hazard>,
    /// The user's classes, in the order in which they were triggered.
    pub triggered: Vec<String>,
    pub edges: Vec<Edge>,
    pub locks: LockUses,
    /// Why the class counts as not checked.
    pub stopped: Option<String>,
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
    /// Whichever thread takes this lock first keeps it, and writes the file.
    file: Mutex<PathBuf>,
}

static PROBE: OnceLock<Probe> = OnceLock::new();

/// Initializes `class` on a VM that `recorder` observes, and writes the findings to `file`. The result is the process's
/// exit code. If the initializer does not return, another thread writes the file and ends the process.
pub fn probe(vm: &Vm, recorder: &'static Recorder, class: &str, timeout: Duration, file: PathBuf) -> io::Result<i32> {
    let probe = PROBE.get_or_init(|| Probe { recorder, class: class.to_owned(), file: Mutex::new(file) });
    let started = Instant::now();
    on_exit(|thread, code| {
        PROBE.wait().end(thread, End::Stopped(format!("its initialization exits with code {code}")))
    });
    deadlock::watch(vm, move |thread, deadlocks| {
        if !deadlocks.is_empty() {
            exit(probe.end(thread, End::Deadlocked(deadlocks)));
        } else if started.elapsed() > timeout {
            let reason = format!("its initialization takes more than {} s", timeout.as_secs_f64());
            exit(probe.end(thread, End::Stopped(reason)));
        }
    })?;

    vm.enter(|thread| {
        let exception = initialize(thread, class).err().and_then(|Thrown| thread.take_exception());
        let description = exception.map(|exception| objects::exception_chain(thread, exception).swap_remove(0));
        Ok(probe.end(thread, description.map_or(End::Returned, End::Threw)))
    })
}

fn initialize<'t>(thread: &'t Thread, class: &str) -> Result<Value<'t>, Thrown> {
    let arguments = [thread.new_string(class)?.into(), true.into(), built_in_loader(thread, "getSystemClassLoader")?];
    thread.call_static(
        "java/lang/Class",
        "forName",
        "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
        &arguments,
    )
}

impl Probe {
    fn end(&self, thread: &Thread, end: End) -> i32 {
        let file = MutexGuard::leak(thread.mutator().blocked(|| self.file.lock()));
        let report = self.recorder.report(thread, if let End::Deadlocked(deadlocks) = end { deadlocks } else { &[] });
        let mut hazards = report.hazards;

        // A failure for lack of a dependency says something about the class path, and nothing about the code.
        let mut lack = None;
        hazards.retain(|hazard| {
            let Facts::FailedInit { missing: Some(missing), unusable, .. } = &hazard.facts else { return true };
            lack = lack.take().or(unusable.contains(&self.class).then(|| format!("it lacks a dependency: {missing}")));
            false
        });
        let triggered = self.recorder.triggered();
        let stopped = match end {
            End::Stopped(reason) => Some(reason),
            End::Threw(exception) if !triggered.contains(&self.class) => {
                Some(format!("it does not load or link: {exception}"))
            }
            _ => lack,
        };
        let findings =
            Findings { hazards, triggered, edges: self.recorder.edges(), locks: self.recorder.lock_uses(), stopped };
        let written = serde_json::to_vec(&findings).map_err(Into::into).and_then(|json| std::fs::write(&*file, json));
        written.map_or(1, |()| 0)
    }
}
