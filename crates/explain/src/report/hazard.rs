//! A finding. The serde form here only carries it from a child process of `check`; `json` has the public form.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Hazard {
    pub class: String,
    pub field: Option<String>,
    /// Other fields that go wrong for the same cause, each as `class.field`.
    pub further_fields: Vec<String>,
    /// Other classes that fail for the same cause.
    pub further_classes: Vec<String>,
    pub at: Option<Place>,
    /// One line that names the problem.
    pub summary: String,
    /// What happened, in order.
    pub notes: Vec<Note>,
    pub cycle: Vec<Edge>,
    /// From `check`: the classes that show the hazard when touched first, the most direct one first.
    pub first_touches: Vec<String>,
    /// From `check`: what a client would use to make the first touch, or for a deadlock risk each of the two.
    pub entries: Vec<String>,
    /// Why this is only a remark, if it is one.
    pub doubt: Option<String>,
    /// The statement of the field's own initializer that led to it.
    pub origin: Option<Place>,
    pub symptoms: Vec<Symptom>,
    /// Whether it is a deadlock that a timeout ends.
    pub has_timeout: bool,
    /// The file of the Java program that shows it.
    pub reproducer: Option<String>,
    pub facts: Facts,
}

/// A wrong value that stays behind.
#[derive(Clone, Serialize, Deserialize)]
pub struct Symptom {
    /// A field that an initializer set, and perhaps a field of the object in it.
    pub path: Vec<FieldName>,
    pub value: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FieldName {
    pub class: String,
    pub name: String,
}

/// What is particular to each kind of hazard.
#[derive(Clone, Serialize, Deserialize)]
pub enum Facts {
    EarlyRead { read: String, set: String, set_at: Option<Place> },
    LostWrite { stored: String, set: String, set_at: Option<Place> },
    FailedInit { cause: String, caught_at: Option<Place>, unusable: Vec<String>, missing: Option<String> },
    Deadlock { proven: bool, threads: Vec<BlockedThread> },
    DeadlockRisk,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BlockedThread {
    pub name: String,
    pub initializing: Vec<String>,
    pub waits_for: String,
    pub at: Option<Place>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub text: String,
    pub at: Option<Place>,
}

/// One class asks for another to be initialized, or one thread waits for another.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub label: String,
    pub at: Option<Place>,
}

/// A line of a method. It prints as a stack trace would: `Tariff.<clinit>(Main.java:10)`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub class: String,
    pub method: String,
    pub file: Option<String>,
    pub line: Option<u16>,
}

impl Hazard {
    /// A hazard with no field, place, notes or cycle yet.
    pub fn new(class: &str, summary: String, facts: Facts) -> Self {
        Hazard {
            class: class.to_owned(),
            field: None,
            further_fields: Vec::new(),
            further_classes: Vec::new(),
            at: None,
            summary,
            notes: Vec::new(),
            cycle: Vec::new(),
            first_touches: Vec::new(),
            entries: Vec::new(),
            doubt: None,
            origin: None,
            symptoms: Vec::new(),
            has_timeout: false,
            reproducer: None,
            facts,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self.facts {
            Facts::EarlyRead { .. } => "early-read",
            Facts::LostWrite { .. } => "lost-write",
            Facts::FailedInit { .. } => "failed-init",
            Facts::Deadlock { .. } => "deadlock",
            Facts::DeadlockRisk => "deadlock-risk",
        }
    }

    /// An error stopped something; a warning is a wrong value, or a hang that is not certain.
    pub fn is_error(&self) -> bool {
        matches!(self.facts, Facts::FailedInit { .. }) || self.is_proven_deadlock() || self.has_timeout
    }

    pub fn is_proven_deadlock(&self) -> bool {
        matches!(self.facts, Facts::Deadlock { proven: true, .. })
    }

    pub fn severity(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    /// The usual way out.
    pub fn help(&self) -> &'static str {
        match &self.facts {
            Facts::EarlyRead { .. } if self.cycle.is_empty() => "set the field above the code that reads it",
            Facts::EarlyRead { .. } if self.cycle[0].label.starts_with("super") => {
                "a supertype's initializer runs first, so move its use of the subclass to a holder class"
            }
            Facts::EarlyRead { .. } => "set the field before the cycle starts, or move it to a class outside the cycle",
            Facts::LostWrite { .. } => {
                "initialize the field above the code that stores into it, or drop its initializer"
            }
            Facts::FailedInit { .. } => "an initializer never runs twice: fix the cause, or move the work to a method",
            Facts::Deadlock { threads, .. }
                if threads.iter().any(|it| it.waits_for.starts_with("the lock of loader")) =>
            {
                "loaders that delegate to each other must be parallel capable, and hold no lock of their own meanwhile"
            }
            Facts::Deadlock { threads, .. } if threads.iter().all(|thread| thread.initializing.is_empty()) => {
                "have every thread take its locks in the same order"
            }
            Facts::Deadlock { .. } => {
                "other threads cannot use a class until its initializer ends, so it must not wait for them"
            }
            Facts::DeadlockRisk if self.cycle.iter().any(|edge| edge.to.starts_with("the monitor of ")) => {
                "initialize the class before taking the monitor, or keep the monitor out of its initializer"
            }
            Facts::DeadlockRisk => "move the statics that close the cycle to a class of their own",
        }
    }

    /// The notes, and then the classes that are involved.
    fn lines(&self) -> Vec<Note> {
        let classes = match (&self.facts, self.cycle.first()) {
            (Facts::FailedInit { unusable, .. }, _) => Some(format!("left unusable: {}", unusable.join(", "))),
            (Facts::Deadlock { .. }, _) | (_, None) => None,
            (_, Some(first)) => {
                Some(self.cycle.iter().fold(format!("cycle: {}", first.from), |path, edge| path + " -> " + &edge.to))
            }
        };
        self.notes.iter().cloned().chain(classes.map(|text| Note::new(text, &None))).collect()
    }

    /// The lines for a reader who has seen the summary: without the package of the hazard's class, except in quotes.
    pub fn brief_lines(&self) -> Vec<Note> {
        let Some(dot) = self.class.rfind('.') else { return self.lines() };
        let package = format!(" {}", &self.class[..=dot]);
        let shorten = |Note { text, at }| {
            let (before, quoted, after) = match text.find('"').zip(text.rfind('"')) {
                Some((first, last)) => (&text[..first], &text[first..last], &text[last..]),
                None => (&text[..], "", ""),
            };
            let before = format!(" {before}").replace(&package, " ");
            Note { text: format!("{}{quoted}{}", &before[1..], after.replace(&package, " ")), at }
        };
        self.lines().into_iter().map(shorten).collect()
    }

    /// The whole finding in one line.
    pub fn message(&self) -> String {
        let notes = self.lines().into_iter().map(|note| match &note.at {
            Some(place) => format!("{} at {}", note.text.trim_start(), place.source()),
            None => note.text.trim_start().to_owned(),
        });
        format!("{}: {}", self.summary, notes.collect::<Vec<_>>().join("; "))
    }
}

impl Note {
    pub fn new(text: String, at: &Option<Place>) -> Self {
        Note { text, at: at.clone() }
    }

    /// "`text` by Invoice.\<clinit>"
    pub fn by(text: String, at: &Option<Place>) -> Self {
        let author = at.as_ref().map_or("native code".to_owned(), Place::method_name);
        Note::new(format!("{text} by {author}"), at)
    }
}

impl Edge {
    /// The edges for `steps`, with one for the middle of a long way. Each class on it can have a finding of its own,
    /// and the report must still grow linearly.
    pub fn abridge<T>(steps: &[T], edge: impl Fn(&T) -> Edge) -> Vec<Edge> {
        const KEPT_AT_EACH_END: usize = 6;
        if steps.len() <= 2 * KEPT_AT_EACH_END + 2 {
            return steps.iter().map(edge).collect();
        }
        let (start, rest) = steps.split_at(KEPT_AT_EACH_END);
        let (middle, end) = rest.split_at(rest.len() - KEPT_AT_EACH_END);
        let label = format!("through {} more classes", middle.len() - 1);
        let bridge = Edge { to: edge(&end[0]).from, label, ..edge(&middle[0]) };
        start.iter().map(&edge).chain([bridge]).chain(end.iter().map(&edge)).collect()
    }

    /// "Tariff needs Invoice: invokestatic Invoice.symbol"
    pub fn note(&self) -> Note {
        Note::new(format!("{} needs {}: {}", self.from, self.to, self.label), &self.at)
    }
}

impl Place {
    /// `Tariff.<clinit>`
    pub fn method_name(&self) -> String {
        format!("{}.{}", self.class, self.method)
    }

    /// `Main.java:10`
    pub fn source(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            (Some(file), None) => file.clone(),
            (None, _) => "Unknown Source".to_owned(),
        }
    }

    /// The source text of an optional place.
    pub(super) fn source_of(place: &Option<Place>) -> String {
        place.as_ref().map(Place::source).unwrap_or_default()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.method_name(), self.source())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brief_lines_drop_the_package_from_names_and_not_from_values() {
        let mut hazard = Hazard::new("a.b.Config", String::new(), Facts::DeadlockRisk);
        hazard.notes.push(Note::new("a.b.Config is \"in a.b.Impl\" by a.b.Other, xa.b.Third".to_owned(), &None));
        assert_eq!(hazard.brief_lines()[0].text, "Config is \"in a.b.Impl\" by Other, xa.b.Third");
    }
}
