//! What `minijvm verify` found, as text and as JSON. Add JSON fields, but never rename or remove one.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::json;

use crate::naming::{dotted, package};
use crate::terminal::{ERROR, FAINT, GOOD, PLACE, PLAIN, STRONG, Table, WARNING, counted, listed, printable, styled};

const JSON_VERSION: u32 = 1;

/// How many entries of each list of warnings the text shows.
const SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub(super) enum Stage {
    Format,
    Metadata,
    Bytecode,
    References,
}

impl From<Stage> for &str {
    fn from(stage: Stage) -> Self {
        ["format", "metadata", "bytecode", "references"][stage as usize]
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

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
}

#[derive(Default)]
struct MissingPackage {
    classes: BTreeSet<String>,
    referenced_by: BTreeSet<String>,
}

#[derive(Serialize)]
struct Skipped {
    class: String,
    reason: String,
}

#[derive(Default)]
pub struct Report {
    pub(super) classes: usize,
    pub(super) problems: Vec<Problem>,
    missing: BTreeMap<String, MissingPackage>,
    /// The classes that cannot be loaded, through no fault of their own.
    skipped: Vec<Skipped>,
    warnings: Vec<String>,
}

impl Report {
    pub(super) fn note_missing(&mut self, absent: &str, referrer: &str) {
        let absent = dotted(absent);
        let missing = self.missing.entry(package(&absent).to_owned()).or_default();
        missing.classes.insert(absent);
        missing.referenced_by.insert(dotted(referrer));
    }

    pub(super) fn skip(&mut self, class: &str, reason: String) {
        self.skipped.push(Skipped { class: dotted(class), reason });
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    pub(super) fn sorted(mut self) -> Self {
        self.problems.sort();
        self.problems.dedup();
        self
    }

    pub fn has_problems(&self) -> bool {
        !self.problems.is_empty()
    }

    pub fn json(&self) -> String {
        let missing = self
            .missing
            .iter()
            .map(|(package, it)| json!({"package": package, "classes": it.classes, "referenced_by": it.referenced_by}));
        let report = json!({
            "version": JSON_VERSION,
            "classes": self.classes,
            "problems": self.problems,
            "missing": missing.collect::<Vec<_>>(),
            "not_checked": self.skipped,
            "warnings": self.warnings,
        });
        format!("{report:#}\n")
    }

    pub fn text(&self) -> String {
        let mut text: String = self.problems.iter().map(Problem::text).collect();
        text += &self.missing_text();
        let skipped = self.skipped.iter().map(|it| format!("{} is not checked in full: {}", it.class, it.reason));
        text += &warnings_text(&skipped.collect::<Vec<_>>());
        text += &warnings_text(&self.warnings);
        let verdict = match self.problems.len() {
            0 => styled(GOOD, "no problems"),
            count => styled(ERROR, &counted(count, "problem")),
        };
        text + &format!("Verified {}: {verdict}\n", counted(self.classes, "class"))
    }

    fn missing_text(&self) -> String {
        let mut table = Table::default();
        for (package, it) in &self.missing {
            let names: Vec<_> = it.classes.iter().filter_map(|class| class.rsplit('.').next()).collect();
            table.row([
                (STRONG, if package.is_empty() { "(unnamed package)".into() } else { package.clone() }),
                (PLAIN, counted(it.classes.len(), "class")),
                (PLAIN, format!("used by {}", it.referenced_by.len())),
                (FAINT, listed(&names, 3)),
            ]);
        }
        match self.missing.values().map(|it| it.classes.len()).sum() {
            0 => String::new(),
            count => {
                let (label, classes) = (styled(WARNING, "warning:"), counted(count, "class"));
                format!("{label} {classes} missing from the class path\n{}\n", table.render("  "))
            }
        }
    }
}

fn warnings_text(warnings: &[String]) -> String {
    let line = |warning: &String| format!("{} {}\n", styled(WARNING, "warning:"), printable(warning));
    let mut text: String = warnings.iter().take(SHOWN).map(line).collect();
    if warnings.len() > SHOWN {
        text += &format!("  and {} more, which --format json lists\n", warnings.len() - SHOWN);
    }
    if text.is_empty() { text } else { text + "\n" }
}

impl Problem {
    fn text(&self) -> String {
        let mut place = self.class.clone();
        place.extend(self.method.iter().map(|method| format!(".{method}")));
        let source = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}, "),
            (Some(file), None) => format!("{file}, "),
            (None, Some(line)) => format!("line {line}, "),
            (None, None) => String::new(),
        };
        format!(
            "{} {} {}\n  {}: {}\n\n",
            styled(ERROR, &format!("error[{}]:", <&str>::from(self.stage))),
            styled(STRONG, &place),
            styled(PLACE, &format!("({source}in {})", self.input)),
            printable(&self.error),
            printable(&self.message),
        )
    }
}
