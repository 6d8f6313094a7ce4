//! `minijvm check`: initializes each class as the first one touched, in a process of its own, and merges what appears.

mod candidates;
mod child;
mod cycles;
mod probe;

use std::collections::BTreeMap;
use std::io;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use minijvm_loader::source::{ClassPath, SourceError};
use parking_lot::Mutex;

pub use probe::probe;

use crate::report::{CheckReport, Facts, Hazard, NotChecked};
use candidates::Candidates;
use cycles::Cycles;
use probe::Findings;

/// The findings of each first touch, by class name.
type Runs = BTreeMap<String, Findings>;

pub struct Check {
    candidates: Candidates,
}

/// How to run the first touches.
pub struct Runner<'a> {
    /// A command that calls [`probe`] for a class, with the file that it is to write.
    pub command: &'a (dyn Fn(&str, &std::path::Path) -> Command + Sync),
    pub timeout: Duration,
    /// Called as each class is dealt with.
    pub progress: &'a (dyn Fn() + Sync),
}

impl Check {
    /// Reads the classes `subjects`, by internal name, and finds those that have or inherit a `<clinit>`.
    pub fn plan(class_path: &ClassPath, subjects: &[String]) -> Result<Check, SourceError> {
        Ok(Check { candidates: Candidates::find(class_path, subjects)? })
    }

    /// The subjects whose class files cannot be used.
    pub fn unreadable(&self) -> &[NotChecked] {
        &self.candidates.unreadable
    }

    /// How often [`Runner::progress`] will be called.
    pub fn steps(&self) -> usize {
        self.candidates.open.len() + self.candidates.restricted.len()
    }

    pub fn run(self, runner: &Runner) -> io::Result<CheckReport> {
        let candidates = self.candidates;
        let mut runs = runner.touch_all(&candidates.open)?;

        // Only the runs show the cycles, and a restricted class's own run can be the first to show its cycle.
        let cycles = Cycles::of(&runs);
        let (entries, inside): (Vec<_>, Vec<_>) =
            candidates.restricted.iter().cloned().partition(|class| candidates.can_precede(class, class, &cycles));
        inside.iter().for_each(|_| (runner.progress)());
        runs.append(&mut runner.touch_all(&entries)?);
        let cycles = Cycles::of(&runs);
        runs.retain(|class, findings| {
            // No program reaches a private class before the only class that refers to it.
            let is_possible = |other: &str| candidates.can_precede(class, other, &cycles);
            findings.triggered.retain(|other| is_possible(other));
            findings.hazards.retain(|hazard| is_possible(&hazard.class));
            is_possible(class)
        });

        let mut report = merge(&runs);
        report.not_checked.extend(candidates.unreadable);
        report.not_checked.sort_by(|a, b| a.class.cmp(&b.class));
        Ok(report)
    }
}

impl Runner<'_> {
    fn touch_all(&self, classes: &[String]) -> io::Result<Runs> {
        let (next, runs) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
                scope.spawn(|| {
                    while let Some(class) = classes.get(next.fetch_add(1, Relaxed)) {
                        let findings = child::touch(self, class);
                        runs.lock().push(findings.map(|findings| (class.clone(), findings)));
                        (self.progress)();
                    }
                });
            }
        });
        runs.into_inner().into_iter().collect()
    }
}

/// Lists each finding once, as the first touch that is closest to it saw it.
fn merge(runs: &Runs) -> CheckReport {
    let mut sightings: BTreeMap<_, Vec<(&String, &Hazard)>> = BTreeMap::new();
    for (touch, findings) in runs {
        for hazard in &findings.hazards {
            sightings.entry((&hazard.class, hazard.kind(), &hazard.field)).or_default().push((touch, hazard));
        }
    }
    let mut hazards: Vec<_> = sightings.into_values().map(merge_sightings).collect();
    hazards.extend(Cycles::of(runs).risks(runs));

    let stopped = |(class, findings): (&String, &Findings)| {
        Some(NotChecked { class: class.clone(), reason: findings.stopped.clone()? })
    };
    let not_checked: Vec<_> = runs.iter().filter_map(stopped).collect();
    CheckReport { hazards, checked: runs.len() - not_checked.len(), not_checked, ..CheckReport::default() }
}

fn merge_sightings(mut sightings: Vec<(&String, &Hazard)>) -> Hazard {
    sightings.sort_by_key(|&(touch, hazard)| *touch != hazard.class);
    let mut merged = sightings[0].1.clone();
    for (touch, hazard) in sightings {
        if !merged.first_touches.contains(touch) {
            merged.first_touches.push(touch.clone());
        }
        match (&mut merged.facts, &hazard.facts) {
            (Facts::FailedInit { unusable, .. }, Facts::FailedInit { unusable: more, .. }) => {
                let new: Vec<_> = more.iter().filter(|class| !unusable.contains(class)).cloned().collect();
                unusable.extend(new);
            }
            // Another way into a cycle can make other code read the field.
            (Facts::EarlyRead { .. }, _) if merged.notes.iter().all(|note| note.at != hazard.at) => {
                let mut read = hazard.notes[0].clone();
                read.text = format!("also {}, if {touch} is first", read.text);
                merged.notes.push(read);
            }
            _ => {}
        }
    }
    merged
}
