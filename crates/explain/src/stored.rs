//! What the baselines of all commands share: reading a JSON report of an earlier run, and pairing its findings with
//! fresh ones.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::groups::grouped;

/// The `version` of every JSON report.
pub const VERSION: u32 = 1;

/// Why a file cannot be used. Each message goes after the file's name and a colon.
#[derive(Debug, thiserror::Error)]
pub enum StoredError {
    #[error("it is empty; write it with `--format json --output FILE`")]
    Empty,
    #[error("it is not a whole JSON report ({0}); write it with `--format json --output FILE`")]
    NotJson(String),
    #[error("it is a SARIF log; write it with `--format json`")]
    Sarif,
    #[error("it is not a report of minijvm: it has no `version` number")]
    NoVersion,
    #[error("it has version {0}, and this minijvm reads version {VERSION}")]
    OtherVersion(u64),
    #[error("it is a report of `verify`, not of `check` or `explain`")]
    OfVerify,
    #[error("it is a report of `check` or `explain`, not of `verify`")]
    NotOfVerify,
    #[error("it is a damaged report: {0}")]
    Damaged(serde_json::Error),
    #[error("it is not a whole report of `verify`: {0}")]
    DamagedOfVerify(serde_json::Error),
}

/// The report in a file, which is UTF-8 unless a byte order mark says UTF-16. The result is a JSON object.
pub fn parse(file: &[u8]) -> Result<Value, StoredError> {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    let text = text.trim_end();
    if text.is_empty() {
        return Err(StoredError::Empty);
    }
    let report: Value = serde_json::from_str(text).map_err(|error| StoredError::NotJson(error.to_string()))?;
    match report["version"].as_u64() {
        Some(version) if version == u64::from(VERSION) => Ok(report),
        Some(version) => Err(StoredError::OtherVersion(version)),
        None if report["runs"].is_array() => Err(StoredError::Sarif),
        None => Err(StoredError::NoVersion),
    }
}

/// The keys of either side that have a partner on the other. Compilers renumber lambdas and anonymous classes as code
/// moves, so keys that are left over also pair if they are equal when `unnumbered`. Such a key has one partner at most,
/// so that a finding in one anonymous class does not excuse the same in a second one.
pub fn paired<K: Ord + Clone>(stored: &BTreeSet<K>, fresh: &BTreeSet<K>, unnumbered: impl Fn(&K) -> K) -> BTreeSet<K> {
    let mut paired = stored & fresh;
    let mut vacant = grouped(stored.difference(fresh), |key| unnumbered(key));
    for key in fresh.difference(stored) {
        if let Some(partner) = vacant.get_mut(&unnumbered(key)).and_then(Vec::pop) {
            paired.extend([partner.clone(), key.clone()]);
        }
    }
    paired
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_taken_as_people_save_them() {
        let text = "\u{feff}{\"version\": 1,\r\n \"class\": \"Größe\"} \r\n\r\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for file in [text.as_bytes(), &utf16] {
            assert_eq!(parse(file).unwrap()["class"], "Größe");
        }
    }

    #[test]
    fn other_files_are_refused_with_the_reason() {
        for (file, reason) in [
            (" \n", "empty"),
            ("{\"version\": 1, \"haz", "line 1 column"),
            ("3 classes checked", "not a whole JSON report"),
            ("[1]", "no `version`"),
            ("{\"version\": 2}", "version 2"),
            ("{\"version\": \"2.1.0\", \"runs\": []}", "SARIF"),
        ] {
            let message = parse(file.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(reason), "{message}");
        }
    }
}
