//! What `explain` and `check` have to say, as plain data, and the formats that they say it in.
//!
//! `docs/reports.md` describes the formats. Every string here may come from the program, so each format escapes all.

mod dot;
mod hazard;
mod html;
mod json;
pub mod loading;
mod sarif;
mod text;

use std::time::Duration;

pub use hazard::{BlockedThread, Edge, Facts, FieldName, Hazard, Note, Place, Symptom};
use loading::Loading;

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
}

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

/// A class name after a space if both orders have it there, `-` if only the expected one does, or else `+`.
pub struct DiffLine {
    pub sign: char,
    pub class: String,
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

    /// The tree from top to bottom: each initialization with the lines to draw before it.
    fn outline(&self) -> Vec<(String, &Initialization)> {
        let parents: Vec<_> = self.initializations.iter().map(|it| it.parent).collect();
        outline(&parents).into_iter().map(|(lines, index)| (lines, &self.initializations[index])).collect()
    }

    /// The trigger, and for a supertype the fact that surprises people.
    fn trigger_text(&self, initialization: &Initialization) -> String {
        let label = initialization.cause.label();
        match initialization.parent.map(|parent| &self.initializations[parent]) {
            Some(subclass) if initialization.is_parents_supertype && initialization.order.is_some() => {
                format!("{label}, runs before {}", subclass.class)
            }
            _ => label,
        }
    }
}

/// Orders a forest depth first, and draws its branches. A chain can be thousands deep, so this does not recurse.
fn outline(parents: &[Option<usize>]) -> Vec<(String, usize)> {
    let mut children = vec![Vec::new(); parents.len()];
    let mut pending = Vec::new();
    for (index, parent) in parents.iter().enumerate().rev() {
        match *parent {
            Some(parent) => children[parent].push(index),
            None => pending.push((index, String::new(), "", "")),
        }
    }
    let mut rows = Vec::new();
    while let Some((index, above, branch, below)) = pending.pop() {
        rows.push((format!("{above}{branch}"), index));
        for (from_end, &child) in children[index].iter().enumerate() {
            let (branch, continuation) = if from_end == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            pending.push((child, format!("{above}{below}"), branch, continuation));
        }
    }
    rows
}

fn milliseconds(duration: Duration) -> String {
    format!("{:.2} ms", duration.as_secs_f64() * 1e3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outline_keeps_each_subtree_together_when_threads_interleave() {
        let rows = outline(&[None, None, Some(0), Some(1), Some(2), Some(0)]);
        let drawn: Vec<_> = rows.iter().map(|(lines, index)| format!("{lines}{index}")).collect();
        assert_eq!(drawn, ["0", "├─ 2", "│  └─ 4", "└─ 5", "1", "└─ 3"]);
    }
}
