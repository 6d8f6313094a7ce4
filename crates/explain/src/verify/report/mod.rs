//! What `minijvm verify` found. The structs are its JSON: add fields, but never rename or remove one.

mod baseline;
mod causes;
mod json;
mod text;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use baseline::Baseline;

use crate::naming::dotted;
use crate::only::Only;
use baseline::Gone;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    Format,
    Metadata,
    Bytecode,
    References,
}

impl Stage {
    fn name(self) -> &'static str {
        match self {
            Stage::Format => "format",
            Stage::Metadata => "metadata",
            Stage::Bytecode => "bytecode",
            Stage::References => "references",
        }
    }
}

/// The error that a program would get.
#[derive(Default)]
pub(super) struct Failure {
    pub error: String,
    pub message: String,
    /// The class that is not on the class path, if that is all that is wrong.
    pub absent_class: Option<String>,
}

impl Failure {
    pub fn new(exception_class: &str, message: String) -> Self {
        Self { error: dotted(exception_class), message, absent_class: None }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Problem {
    pub class: String,
    pub input: String,
    pub stage: Stage,
    pub file: Option<String>,
    pub line: Option<u16>,
    pub method: Option<String>,
    pub offset: Option<usize>,
    pub error: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_copy: Option<HiddenCopy>,
}

/// A copy of a class that has or inherits the member that a problem is about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct HiddenCopy {
    pub class: String,
    pub winner: String,
    pub hidden: String,
}

/// A place that needs a class which the class path lacks.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct MissingUse {
    pub missing: String,
    pub class: String,
    pub input: String,
    pub file: Option<String>,
    pub line: Option<u16>,
    pub method: Option<String>,
}

/// A class that cannot be loaded, through no fault of its own.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Skipped {
    pub class: String,
    pub reason: String,
}

/// The classes of which two jars or folders have different copies.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Conflict {
    pub winner: String,
    pub hidden: String,
    pub classes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SealedPackage {
    pub package: String,
    pub sealed_by: String,
    pub also_in: Vec<String>,
}

/// A line of a service file at which `ServiceLoader` throws.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BrokenService {
    pub input: String,
    pub file: String,
    pub line: usize,
    pub service: String,
    pub provider: String,
    /// It follows the provider's name in a sentence.
    pub reason: String,
}

impl BrokenService {
    pub const MISSING: &str = "is missing";
}

/// Findings of one kind.
#[derive(Serialize)]
pub(super) struct Findings<T>(Vec<Marked<T>>);

#[derive(Serialize)]
struct Marked<T> {
    #[serde(flatten)]
    finding: T,
    /// Whether the baseline has it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    known: bool,
}

impl<T> Default for Findings<T> {
    fn default() -> Self {
        Findings(Vec::new())
    }
}

impl<T> FromIterator<T> for Findings<T> {
    fn from_iter<I: IntoIterator<Item = T>>(findings: I) -> Self {
        Findings(findings.into_iter().map(|finding| Marked { finding, known: false }).collect())
    }
}

impl<T> Findings<T> {
    pub fn add(&mut self, finding: T) {
        self.0.push(Marked { finding, known: false });
    }

    pub fn all(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|it| &it.finding)
    }

    /// Those that the baseline lacks.
    fn fresh(&self) -> Vec<&T> {
        self.0.iter().filter(|it| !it.known).map(|it| &it.finding).collect()
    }

    fn known_count(&self) -> usize {
        self.0.iter().filter(|it| it.known).count()
    }

    fn mark_known(&mut self, is_known: impl Fn(&T) -> bool) {
        self.0.iter_mut().for_each(|it| it.known = is_known(&it.finding));
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.0.retain_mut(|it| keep(&mut it.finding));
    }
}

impl<T: Ord> Findings<T> {
    fn sort(&mut self) {
        self.0.sort_by(|a, b| a.finding.cmp(&b.finding));
        self.0.dedup_by(|a, b| a.finding == b.finding);
    }
}

#[derive(Default)]
pub struct Report {
    /// The name of each class that was verified, once for each copy.
    pub(super) classes: Vec<String>,
    pub(super) problems: Findings<Problem>,
    pub(super) missing: Findings<MissingUse>,
    pub(super) skipped: Findings<Skipped>,
    pub(super) conflicts: Findings<Conflict>,
    pub(super) sealed: Findings<SealedPackage>,
    pub(super) services: Findings<BrokenService>,
    /// Each with the class that it is about, if there is one.
    pub(super) warnings: Vec<(Option<String>, String)>,
    /// `None` without a baseline.
    gone: Option<Vec<Gone>>,
}

impl Report {
    /// Notes that the place of `user` needs the class `absent`.
    pub(super) fn note_missing(&mut self, absent: &str, user: Problem) {
        let Problem { class, input, file, line, method, .. } = user;
        self.missing.add(MissingUse { missing: dotted(absent), class, input, file, line, method });
    }

    pub(super) fn skip(&mut self, class: &str, reason: String) {
        self.skipped.add(Skipped { class: dotted(class), reason });
    }

    pub(super) fn sorted(mut self) -> Self {
        self.problems.sort();
        self.missing.sort();
        // The bytecode stage knows only the class that asked, which adds nothing to a use in one of its methods.
        let user = |it: &MissingUse| (it.missing.clone(), it.class.clone());
        let in_methods: BTreeSet<_> = self.missing.all().filter(|it| it.method.is_some()).map(user).collect();
        self.missing.retain(|it| it.method.is_some() || !in_methods.contains(&user(it)));
        self
    }

    /// Drops what is about other classes. Compare with the baseline first, or those would count as gone.
    pub fn narrow(&mut self, only: &Only) {
        self.classes.retain(|class| only.covers(class));
        self.problems.retain(|it| only.covers(&it.class));
        self.missing.retain(|it| only.covers(&it.class));
        self.skipped.retain(|it| only.covers(&it.class));
        self.conflicts.retain(|it| {
            it.classes.retain(|class| only.covers(class));
            !it.classes.is_empty()
        });
        self.sealed.retain(|it| only.covers(&it.package));
        self.services.retain(|it| only.covers(&it.provider) || only.covers(&it.service));
        self.warnings.retain(|(class, _)| class.as_ref().is_none_or(|class| only.covers(class)));
        if let Some(gone) = &mut self.gone {
            gone.retain(|it| it.classes.iter().any(|class| only.covers(class)));
        }
    }

    pub fn has_new_problems(&self) -> bool {
        !self.problems.fresh().is_empty()
    }

    /// Whether a class is missing or was not checked, and the baseline does not say so.
    pub fn has_new_gaps(&self) -> bool {
        // A provider's other faults do not count: many frameworks read service files by rules of their own.
        let lacks_a_provider = self.services.fresh().iter().any(|it| it.reason == BrokenService::MISSING);
        lacks_a_provider || !self.missing.fresh().is_empty() || !self.skipped.fresh().is_empty()
    }
}
