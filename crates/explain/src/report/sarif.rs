//! `check`'s findings as SARIF 2.1.0, which code-scanning services read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::each;
use super::{CheckReport, Hazard, Place};

const RULES: [(&str, &str); 5] = [
    ("early-read", "A static field is read before its class's initialization sets it"),
    ("lost-write", "A static initializer overwrites a value that was stored and never read"),
    ("failed-init", "A static initializer throws, which leaves classes unusable"),
    ("deadlock", "A static initializer never ends, because threads wait for each other"),
    ("deadlock-risk", "Two threads could enter a cycle of static initializers from different ends"),
];

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'$');

impl CheckReport {
    pub fn sarif(&self) -> String {
        let driver = json!({
            "name": "minijvm",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": each(&RULES, |(id, text)| json!({"id": id, "shortDescription": {"text": text}})),
        });
        let notifications = each(
            &self.not_checked,
            |it| json!({"level": "note", "message": message(&format!("{} was not checked: {}", it.class, it.reason))}),
        );
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": driver},
                "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
                "results": each(&self.hazards, result),
            }],
        });
        format!("{log:#}\n")
    }
}

fn result(hazard: &Hazard) -> Value {
    let related = hazard.notes.iter().enumerate().filter_map(|(index, note)| {
        let mut related = location(note.at.as_ref()?);
        (related["id"], related["message"]) = (json!(index), message(note.text.trim_start()));
        Some(related)
    });
    let subject = hazard.field.as_ref().map_or(hazard.class.clone(), |field| format!("{}.{field}", hazard.class));
    json!({
        "ruleId": hazard.kind(),
        "level": hazard.severity(),
        "message": message(&format!("{}; first touch: {}", hazard.message(), hazard.first_touches[0])),
        "locations": each(hazard.at.as_slice(), location),
        "relatedLocations": related.collect::<Value>(),
        "partialFingerprints": {"subject/v1": subject},
        "properties": {"firstTouches": hazard.first_touches, "entries": hazard.entries},
    })
}

/// A class file knows its package and the name of its source file, so the path is relative to a source root.
fn location(place: &Place) -> Value {
    let mut location = json!({"logicalLocations": [{"fullyQualifiedName": place.method_name(), "kind": "function"}]});
    if let Some(file) = &place.file {
        let package = &place.class[..place.class.rfind('.').map_or(0, |dot| dot + 1)];
        let uri = utf8_percent_encode(&(package.replace('.', "/") + file), ESCAPED_IN_PATHS).to_string();
        location["physicalLocation"] = json!({"artifactLocation": {"uri": uri}});
        if let Some(line) = place.line.filter(|&line| line > 0) {
            location["physicalLocation"]["region"] = json!({"startLine": line});
        }
    }
    location
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}
