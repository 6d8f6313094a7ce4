//! What `explain` and `check` have to say, as plain data, and the formats that they say it in.
//!
//! `docs/reports.md` describes the formats. Every string here may come from the program, so each format escapes all.

mod baseline;
mod dot;
mod hazard;
mod html;
mod identity;
mod json;
pub mod loading;
mod review;
mod sarif;
#[cfg(test)]
mod tests;
mod text;
mod tree;

use std::time::Duration;

pub use baseline::Baseline;
pub use hazard::{BlockedThread, Edge, Facts, FieldName, Hazard, Note, Place, Symptom};
use loading::Loading;
pub use review::{Criteria, Findings, Review};
use tree::outline;
pub(crate) use tree::pruned;

use crate::expect::DiffLine;
use crate::sources::Sources;

/// In characters. Generated code can have a whole class on one line.
const LONGEST_SOURCE_LINE: usize = 160;

/// One run of a program.
#[derive(Default)]
pub struct Report {
    /// The shown classes, in the order in which they were triggered.
    pub initializations: Vec<Initialization>,
    /// Whether a main class was started, and the report covers any class.
    pub has_run: bool,
    pub hazards: Vec<Hazard>,
    /// What is possible, but unproven or out of a client's reach.
    pub remarks: Vec<Hazard>,
    pub why: Vec<Why>,
    pub loading: Option<Loading>,
    /// With `--expect`: the expected order against the actual one.
    pub order_diff: Option<Vec<DiffLine>>,
    pub review: Review,
}

#[derive(Clone)]
pub struct Initialization {
    pub class: String,
    pub loader: String,
    /// The jar or folder that the class came from.
    pub source: Option<String>,
    pub thread: String,
    /// Tells threads of the same name apart.
    pub thread_index: usize,
    pub cause: Cause,
    /// The nearest ancestor that is shown.
    pub parent: Option<usize>,
    /// False for the interface of a lambda or a proxy, whose class is not shown.
    pub is_parents_supertype: bool,
    /// Counts the shown `<clinit>` methods from 1, as they start.
    pub order: Option<usize>,
    pub outcome: Outcome,
    pub start: Duration,
    /// Nested initializations included.
    pub duration: Duration,
}

/// What asked for a class to be initialized.
#[derive(Clone)]
pub struct Cause {
    /// One of the trigger names of `docs/reports.md`.
    pub trigger: &'static str,
    /// The field or method that the instruction names, or the JDK method through which the request came.
    pub member: Option<String>,
    pub at: Option<Place>,
}

impl Cause {
    /// "getstatic Tariff.rate"
    pub fn label(&self) -> String {
        match &self.member {
            Some(member) => format!("{} {member}", self.trigger),
            None => self.trigger.to_owned(),
        }
    }

    /// Whether this is step 7 of JVMS 5.5, which runs before the subclass's own `<clinit>`.
    pub fn is_supertype(&self) -> bool {
        matches!(self.trigger, "superclass" | "superinterface")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Done,
    Failed,
    Unfinished,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Done => "done",
            Outcome::Failed => "failed",
            Outcome::Unfinished => "unfinished",
        }
    }
}

/// The answer to `--why`, for one copy of a class.
pub struct Why {
    pub class: String,
    pub loader: Option<String>,
    /// One of the statuses of `docs/reports.md`.
    pub status: &'static str,
    pub summary: String,
    pub notes: Vec<Note>,
    /// Innermost frame first.
    pub stack: Vec<Place>,
}

impl Why {
    /// The notes, and then one for each frame of the stack.
    fn lines(&self) -> impl Iterator<Item = Note> {
        let frame = |at: &Place| Note::new(format!("at {}", at.method_name()), &Some(at.clone()));
        self.notes.iter().cloned().chain(self.stack.iter().map(frame))
    }
}

/// What `check` found.
#[derive(Default)]
pub struct CheckReport {
    pub hazards: Vec<Hazard>,
    pub remarks: Vec<Hazard>,
    /// How many first touches ran to their end.
    pub checked: usize,
    pub not_checked: Vec<NotChecked>,
    /// The signal that cut the run short.
    pub signal: Option<i32>,
    /// Those of `not_checked` that are not to blame for it. With any, the check has failed.
    pub own_failures: Vec<NotChecked>,
    pub review: Review,
}

pub struct NotChecked {
    pub class: String,
    pub reason: String,
}

impl Report {
    pub fn order_differs(&self) -> bool {
        self.order_diff.iter().flatten().any(|line| line.sign != ' ')
    }

    /// The classes whose `<clinit>` ran, in the order in which those started.
    pub fn initializer_order(&self) -> Vec<&str> {
        let mut started: Vec<_> = self.initializations.iter().filter_map(|it| Some((it.order?, &*it.class))).collect();
        started.sort_unstable();
        started.into_iter().map(|(_, class)| class).collect()
    }
}

/// Each note with the source line of its place, as `19 | return late;`, unless the note before has the same place.
fn quoted(notes: Vec<Note>, sources: &Sources) -> impl Iterator<Item = (Note, Option<String>)> {
    let quote = |at: &Place| sources.quote(&at.class, at.file.as_ref()?, at.line?, LONGEST_SOURCE_LINE);
    let mut previous = None;
    notes.into_iter().map(move |note| {
        let line = note.at.as_ref().and_then(quote);
        let is_repeated = line == previous;
        previous = line.clone();
        (note, line.filter(|_| !is_repeated))
    })
}

fn milliseconds(duration: Duration) -> String {
    format!("{:.2} ms", duration.as_secs_f64() * 1e3)
}
