//! `check`'s findings as SARIF 2.1.0, within what GitHub's code scanning requires and accepts.

use std::collections::HashMap;
use std::hash::Hasher;
use std::os::unix::ffi::OsStrExt;

use fnv::FnvHasher;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::identity::{Identity, without_numbers};
use super::json::each;
use super::{CheckReport, Hazard, Place};
use crate::naming::simple_name;
use crate::sources::Sources;
use crate::terminal::{listed, shortened};

/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;
/// It shows no more for one result.
const MOST_LOCATIONS: usize = 100;
/// In characters. A result's related locations tell its steps again.
const LONGEST_MESSAGE: usize = 800;

struct Rule {
    id: &'static str,
    level: &'static str,
    short: &'static str,
    full: &'static str,
    help: &'static str,
}

const RULES: [Rule; 5] = [
    Rule {
        id: "early-read",
        level: "warning",
        short: "A static field is read before its class's initialization sets it",
        full: "Code that runs while a class is being initialized reads a field that the initializer sets only later, \
               and so gets null, 0 or false. Whether it happens can depend on which class a program touches first.",
        help: "Set the field above the code that reads it, or move it to a class outside the cycle of initializers.",
    },
    Rule {
        id: "lost-write",
        level: "warning",
        short: "A static initializer overwrites a value that was stored and never read",
        full: "Code that runs while a class is being initialized stores into a field, and the field's own \
               initializer runs afterwards and replaces that value.",
        help: "Initialize the field above the code that stores into it, or drop its initializer.",
    },
    Rule {
        id: "failed-init",
        level: "error",
        short: "A static initializer throws, which leaves classes unusable",
        full: "An initializer never runs twice. Once it has thrown, each use of its class, and of the classes that \
               were waiting for it, ends in a NoClassDefFoundError.",
        help: "Fix the cause of the exception, or move the work that can fail to a method.",
    },
    Rule {
        id: "deadlock",
        level: "error",
        short: "A static initializer never ends, because threads wait for each other",
        full: "No other thread can use a class until its initializer ends. This initializer waits for a thread or a \
               lock that is in turn waiting for the class.",
        help: "Do not wait for other threads in an initializer, and take locks in one order.",
    },
    Rule {
        id: "deadlock-risk",
        level: "warning",
        short: "Two threads could enter a cycle of static initializers from different ends",
        full: "These initializers need each other. If two threads start them at the same moment, each holds one \
               class and waits forever for the other.",
        help: "Move the statics that close the cycle to a class of their own.",
    },
];

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'$');

impl CheckReport {
    pub fn sarif(&self) -> String {
        let findings = self.findings();
        let mut hazards: Vec<_> = findings.all().collect();
        hazards.sort_by_key(|&(_, is_known)| is_known);
        let (mut results, mut occurrences) = (Vec::new(), HashMap::new());
        for (hazard, is_known) in hazards.into_iter().take(MOST_RESULTS) {
            let mut result = result(hazard, findings.sources());
            let hash = fingerprint(hazard);
            let occurrence = occurrences.entry(hash).and_modify(|count| *count += 1).or_insert(1);
            result["partialFingerprints"]["primaryLocationLineHash"] = json!(format!("{hash:016x}:{occurrence}"));
            if let Some(is_known) = is_known {
                result["baselineState"] = json!(if is_known { "unchanged" } else { "new" });
            }
            results.push(result);
        }
        let driver = json!({"name": "minijvm", "version": env!("CARGO_PKG_VERSION"), "rules": each(&RULES, rule)});
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": driver},
                "invocations": [self.invocation()],
                "columnKind": "utf16CodeUnits",
                "results": results,
            }],
        });
        format!("{log:#}\n")
    }

    /// A hazard that is gone is told here, because GitHub would open an alert for a result that is `absent`.
    fn invocation(&self) -> Value {
        let excess = (self.hazards.len() > MOST_RESULTS)
            .then(|| format!("only {MOST_RESULTS} of {} hazards are listed", self.hazards.len()));
        let errors = self.interruption().into_iter().chain(excess).map(|text| ("error", text));
        let skipped = self.not_checked.iter().map(|it| format!("{} was not checked: {}", it.class, it.reason));
        let gone = self.review.gone.iter().map(|it| format!("gone: {} of {}", it.identity.kind, it.identity.label()));
        let notifications = errors.chain(skipped.chain(gone).map(|text| ("note", text)));
        let notifications = notifications.map(|(level, text)| json!({"level": level, "message": message(&text)}));
        json!({
            "executionSuccessful": self.signal.is_none() && self.own_failures.is_empty(),
            "toolExecutionNotifications": notifications.collect::<Value>(),
        })
    }
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.short},
        "fullDescription": {"text": rule.full},
        "help": {"text": rule.help},
        "defaultConfiguration": {"level": rule.level},
        "properties": {"tags": ["reliability"], "problem.severity": rule.level},
    })
}

fn result(hazard: &Hazard, sources: &Sources) -> Value {
    let related = hazard.notes.iter().enumerate().filter_map(|(index, note)| {
        let mut related = location(note.at.as_ref()?, sources);
        related["id"] = json!(index);
        related["message"] = message(note.text.trim_start());
        Some(related)
    });
    let mut text = shortened(&hazard.message(), LONGEST_MESSAGE);
    text.extend(hazard.first_touches.first().map(|class| format!("; first touch: {class}")));
    text.extend((!hazard.entries.is_empty()).then(|| format!("; entry: {}", listed(&hazard.entries, 2))));
    let subject = hazard.field.as_ref().map_or(hazard.class.clone(), |field| format!("{}.{field}", hazard.class));
    json!({
        "ruleId": hazard.kind(),
        "level": hazard.severity(),
        "message": message(&text),
        "locations": [location(&primary_place(hazard, sources), sources)],
        "relatedLocations": related.take(MOST_LOCATIONS).collect::<Value>(),
        "partialFingerprints": {"subject/v1": subject},
        "properties": {"firstTouches": hazard.first_touches, "entries": hazard.entries},
    })
}

/// It stays the same when lines move, so that an alert stays one alert.
fn fingerprint(hazard: &Hazard) -> u64 {
    let subjects = Vec::from_iter(Identity::of(hazard).subjects());
    let mut hasher = FnvHasher::default();
    hasher.write(without_numbers(&format!("{} {}", hazard.kind(), subjects.join(" "))).as_bytes());
    hasher.finish()
}

/// An alert needs a place, and shows code only if that is in the repository.
fn primary_place(hazard: &Hazard, sources: &Sources) -> Place {
    let places = || hazard.at.iter().chain(hazard.notes.iter().filter_map(|note| note.at.as_ref()));
    let is_in_repository = |place: &&Place| {
        sources.find(&place.class, &file_name(place)).is_some_and(|file| file.path.starts_with(sources.repository()))
    };
    let of_the_class = || Place { class: hazard.class.clone(), method: "<clinit>".to_owned(), file: None, line: None };
    places().find(is_in_repository).or(places().next()).cloned().unwrap_or_else(of_the_class)
}

/// A class that was compiled with `-g:none` names no file. Java's rule for public classes gives the likely one.
fn file_name(place: &Place) -> String {
    let likely = || format!("{}.java", simple_name(&place.class).split('$').next().unwrap_or_default());
    place.file.clone().filter(|file| !file.is_empty()).unwrap_or_else(likely)
}

/// Without the source, a path has only what the class file knows: the package's folders and the file's name.
fn location(place: &Place, sources: &Sources) -> Value {
    let (name, line) = (file_name(place), place.line.unwrap_or(1).max(1));
    let source = sources.find(&place.class, &name);
    let package = &place.class[..place.class.rfind('.').map_or(0, |dot| dot + 1)];
    let in_package = package.replace('.', "/") + name.rsplit('/').next().unwrap_or_default();
    let in_repository = source.as_ref().and_then(|source| source.path.strip_prefix(sources.repository()).ok());
    let path = in_repository.map_or(in_package.as_bytes(), |path| path.as_os_str().as_bytes());
    let region = match source.as_ref().and_then(|source| source.columns(line)) {
        Some(it) => json!({"startLine": line, "startColumn": it.start, "endLine": line, "endColumn": it.end}),
        None => json!({"startLine": line}),
    };
    json!({
        "logicalLocations": [{"fullyQualifiedName": place.method_name(), "kind": "function"}],
        "physicalLocation": {
            "artifactLocation": {"uri": percent_encode(path, ESCAPED_IN_PATHS).to_string()},
            "region": region,
        },
    })
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}
