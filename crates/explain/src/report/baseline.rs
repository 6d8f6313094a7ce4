//! `--baseline`: which hazards an earlier report already had, and which of its hazards no longer appear.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::identity::{Identity, without_numbers};
use crate::stored::{self, StoredError};

pub struct Baseline {
    pub(super) hazards: Vec<StoredHazard>,
    not_checked: BTreeSet<String>,
}

#[derive(Clone)]
pub(super) struct StoredHazard {
    pub identity: Identity,
    pub json: Value,
}

#[derive(Deserialize)]
struct StoredReport {
    hazards: Vec<Value>,
    #[serde(default)]
    not_seen: Vec<Value>,
    #[serde(default)]
    not_checked: Vec<StoredClass>,
    signal: Option<i32>,
}

#[derive(Deserialize)]
struct StoredClass {
    class: String,
}

pub(super) struct Matching {
    /// For each fresh hazard.
    pub is_known: Vec<bool>,
    /// For each stored hazard: whether a fresh one covers some of it.
    pub is_covered: Vec<bool>,
}

/// A kind of hazard, and a field or class.
type Key<'a> = (&'a str, String);

impl Baseline {
    pub fn parse(file: &[u8]) -> Result<Baseline, StoredError> {
        let report = stored::parse(file)?;
        if report.get("problems").is_some() {
            return Err(StoredError::OfVerify);
        }
        let report = StoredReport::deserialize(report).map_err(StoredError::Damaged)?;
        let mut hazards = Vec::new();
        for mut json in report.hazards.into_iter().chain(report.not_seen) {
            let identity = Identity::deserialize(&json).map_err(StoredError::Damaged)?;
            if let Some(fields) = json.as_object_mut() {
                fields.shift_remove("known");
            }
            hazards.push(StoredHazard { identity, json });
        }
        // Nobody accepted the classes that a signal kept a run from reaching.
        let accepted = report.not_checked.iter().filter(|_| report.signal.is_none());
        Ok(Baseline { hazards, not_checked: accepted.map(|it| without_numbers(&it.class)).collect() })
    }

    pub(super) fn lists_as_not_checked(&self, class: &str) -> bool {
        self.not_checked.contains(&without_numbers(class))
    }

    pub(super) fn compare(&self, fresh: &[Identity]) -> Matching {
        let stored: Vec<_> = self.hazards.iter().map(|it| &it.identity).collect();
        let old = stored.iter().flat_map(|it| keys(it)).collect();
        let new = fresh.iter().flat_map(keys).collect();
        let paired = stored::paired(&old, &new, |(kind, subject)| (*kind, without_numbers(subject)));
        let mut matching = Matching {
            is_known: fresh.iter().map(|it| !it.is_cycle() && keys(it).all(|key| paired.contains(&key))).collect(),
            is_covered: stored.iter().map(|it| !it.is_cycle() && keys(it).any(|key| paired.contains(&key))).collect(),
        };
        matching.add_cycles(&stored, fresh);
        matching
    }
}

fn keys(hazard: &Identity) -> impl Iterator<Item = Key<'_>> {
    hazard.subjects().into_iter().map(|subject| (&*hazard.kind, subject))
}

/// The classes of a cycle, and the first touches that lead into it, without their numbers.
struct Cycle<'a> {
    index: usize,
    kind: &'a str,
    classes: BTreeSet<String>,
    ways_in: BTreeSet<String>,
}

fn cycles<'a>(hazards: impl Iterator<Item = &'a Identity>) -> Vec<Cycle<'a>> {
    let cycle = |(index, hazard): (usize, &'a Identity)| Cycle {
        index,
        kind: &hazard.kind,
        classes: hazard.classes().into_iter().map(without_numbers).collect(),
        ways_in: hazard.first_touches.iter().map(|class| without_numbers(class)).collect(),
    };
    hazards.enumerate().filter(|(_, hazard)| hazard.is_cycle()).map(cycle).collect()
}

impl Matching {
    /// A report shows one round trip through a tangle of classes, and the next may show another. So after the equal
    /// cycles are paired, a stored cycle that is left stands for one fresh cycle that it overlaps.
    fn add_cycles(&mut self, stored: &[&Identity], fresh: &[Identity]) {
        let (stored, fresh) = (cycles(stored.iter().copied()), cycles(fresh.iter()));
        for new in &fresh {
            for old in stored.iter().filter(|old| old.kind == new.kind && old.classes == new.classes) {
                (self.is_known[new.index], self.is_covered[old.index]) = (true, true);
            }
        }
        for new in &fresh {
            let overlaps = |old: &&Cycle| {
                let shares_a_class = !old.classes.is_disjoint(&new.classes);
                old.kind == new.kind && (shares_a_class || old.ways_in.intersection(&new.classes).count() > 1)
            };
            let partner = stored.iter().filter(|old| !self.is_covered[old.index]).find(overlaps);
            if let Some(old) = partner.filter(|_| !self.is_known[new.index]) {
                (self.is_known[new.index], self.is_covered[old.index]) = (true, true);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn compare(stored: &[Value], fresh: &[Value]) -> (Vec<bool>, Vec<bool>) {
        let baseline = Baseline::parse(json!({"version": 1, "hazards": stored}).to_string().as_bytes()).unwrap();
        let fresh: Vec<_> = fresh.iter().map(|it| Identity::deserialize(it).unwrap()).collect();
        let matching = baseline.compare(&fresh);
        (matching.is_known, matching.is_covered)
    }

    fn read(class: &str, field: &str, further: &[&str]) -> Value {
        json!({"kind": "early-read", "class": class, "field": field, "further_fields": further})
    }

    fn risk(classes: &[&str]) -> Value {
        let cycle: Vec<_> = classes.iter().map(|class| json!({"from": class})).collect();
        json!({"kind": "deadlock-risk", "class": classes[0], "cycle": cycle})
    }

    #[test]
    fn a_hazard_is_known_if_all_its_fields_are() {
        let stored = [read("A", "x", &[]), read("A", "y", &[]), read("B", "z", &[])];
        assert_eq!(compare(&stored, &[read("A", "y", &["A.x"])]), (vec![true], vec![true, true, false]));
        assert_eq!(compare(&stored, &[read("A", "x", &["A.w"])]), (vec![false], vec![true, false, false]));
        let lost = json!({"kind": "lost-write", "class": "A", "field": "x"});
        assert_eq!(compare(&stored[..1], &[lost]), (vec![false], vec![false]));
    }

    #[test]
    fn a_renumbered_class_is_known_and_a_second_one_is_not() {
        let stored = [read("A$1", "x", &[])];
        assert_eq!(compare(&stored, &[read("A$2", "x", &[])]), (vec![true], vec![true]));
        assert_eq!(compare(&stored, &[read("A$2", "x", &[]), read("A$1", "x", &[])]).0, [false, true]);
    }

    #[test]
    fn a_cycle_is_known_by_its_classes() {
        let stored = [risk(&["A", "B"]), risk(&["X", "Y"])];
        assert_eq!(compare(&stored, &[risk(&["B", "A"]), risk(&["P", "Q"])]), (vec![true, false], vec![true, false]));
        assert_eq!(compare(&stored, &[risk(&["C", "A"])]).0, [true]);
        assert_eq!(compare(&stored, &[risk(&["C", "A"]), risk(&["A", "B"])]).0, [false, true]);
    }
}
