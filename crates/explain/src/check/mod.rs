//! `minijvm check`: initializes each class as the first one touched, in a process of its own, and judges what appears.
//!
//! | Step | Modules |
//! | --- | --- |
//! | Read the class files | `library`, `entries`, `uses` |
//! | Make the first touches | `runner`, `child`, `probe`, `runs` |
//! | Ask which of them a client can make | `cycles`, `routes`, `judge` |
//! | List the findings | `merge`, `risks`, `reproducers` |

mod child;
mod cycles;
mod entries;
mod judge;
mod library;
mod merge;
mod probe;
mod reproducers;
mod risks;
mod routes;
mod runner;
mod runs;
mod uses;

use std::io;

use minijvm_classpath::SourceError;

pub use library::ClassFiles;
pub use probe::probe;
pub use reproducers::Reproducer;
pub use runner::Runner;

use crate::causes;
use crate::naming::{dotted, internal, package};
use crate::report::{CheckReport, NotChecked};
use judge::{Judge, Proofs, Standing};
use library::{Library, is_restricted};
use routes::Locking;
use runs::Runs;
use uses::Uses;

pub struct Check {
    library: Library,
    modules: Vec<String>,
    subjects: Vec<String>,
    /// The subjects that have or inherit a `<clinit>`, by names with dots: those that source code can name.
    open: Vec<String>,
    /// The others, which are private, anonymous, local or generated.
    restricted: Vec<String>,
}

pub struct Checked {
    pub report: CheckReport,
    /// For some of the report's hazards.
    pub reproducers: Vec<Reproducer>,
}

impl Check {
    /// Reads the classes `subjects`, by internal name, and finds those that have or inherit a `<clinit>`.
    pub fn plan(class_files: &ClassFiles, subjects: &[String]) -> Result<Check, SourceError> {
        let library = Library::read(class_files, subjects)?;
        let files = subjects.iter().filter_map(|name| library.get(name)).filter(|it| library.runs_an_initializer(it));
        let (restricted, open): (Vec<_>, Vec<_>) = files.partition(|file| is_restricted(file));
        let [open, restricted] = [open, restricted].map(|files| files.iter().map(|it| dotted(it.name())).collect());
        let modules = class_files.modules.iter().flat_map(|(_, names)| names.to_vec()).collect();
        let subjects = subjects.iter().map(|name| dotted(name)).collect();
        Ok(Check { library, modules, subjects, open, restricted })
    }

    /// The subjects whose class files cannot be used.
    pub fn unreadable(&self) -> &[NotChecked] {
        &self.library.unreadable
    }

    /// By names with dots, with or without a `<clinit>`.
    pub fn subjects(&self) -> &[String] {
        &self.subjects
    }

    /// The modules of the JDK that are checked.
    pub fn modules(&self) -> &[String] {
        &self.modules
    }

    /// How often [`Runner::progress`] will be called.
    pub fn steps(&self) -> usize {
        self.open.len() + self.restricted.len()
    }

    pub fn run(self, runner: &Runner) -> io::Result<Checked> {
        let Check { mut library, open, restricted, .. } = self;
        let mut runs = Runs::default();
        let unanchored: Vec<_> = open.iter().map(|class| (&**class, None)).collect();
        let mut own_failures = runner.touch_all(&unanchored, &mut runs)?;
        let concealed = runs.touches.iter().filter(|(_, run)| run.is_concealed);
        library.concealed = concealed.map(|(class, _)| internal(package(class))).collect();
        let mut not_checked = std::mem::take(&mut library.unreadable);

        // Only the runs show what an initializer leads to.
        let uses = Uses::of(&library);
        let anchored = Judge::new(&library, &uses, &runs).with_anchors(&restricted);
        for _ in anchored.len()..restricted.len() {
            (runner.progress)();
        }
        own_failures.extend(runner.touch_all(&anchored, &mut runs)?);

        let judge = Judge::new(&library, &uses, &runs);
        let checked = runs.touches.values().filter(|run| run.stopped.is_none()).count();
        for (class, run) in &runs.touches {
            // What stops a first touch that cannot happen is of no account.
            let is_possible = || judge.standing(class, class, Locking::Any) != Standing::Impossible;
            let reason = run.stopped.clone().filter(|reason| reason == child::INTERRUPTED || is_possible());
            not_checked.extend(reason.map(|reason| NotChecked { class: class.clone(), reason }));
        }
        not_checked.sort_by(|a, b| a.class.cmp(&b.class));

        let mut proofs = Proofs::new();
        let mut findings = judge.merged_findings(&mut proofs);
        findings.extend(judge.cycle_risks(&mut proofs));
        findings.extend(judge.lock_risks(&mut proofs));
        let (hazards, remarks) = causes::sort_out(findings);
        let reproducers = reproducers::of(&hazards, &proofs, &library);
        let report = CheckReport {
            hazards,
            remarks,
            checked,
            not_checked,
            signal: (runner.signal)(),
            own_failures,
            ..Default::default()
        };
        Ok(Checked { report, reproducers })
    }
}
