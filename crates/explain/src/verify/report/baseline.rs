//! `verify --baseline`: which findings an earlier report had, and which of its findings no longer appear.
//!
//! No line, offset or name of a jar takes part in the comparison.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::causes::{without_hashes, without_loaders};
use super::{BrokenService, Conflict, Findings, MissingUse, Problem, Report, SealedPackage, Skipped};
use crate::groups::grouped;
use crate::naming::dotted;
use crate::stored::{self, StoredError};
use crate::terminal::listed;

/// The fields with a default are newer than the first release.
#[derive(Deserialize)]
pub struct Baseline {
    problems: Vec<Problem>,
    missing: Vec<MissingPackage>,
    not_checked: Vec<Skipped>,
    #[serde(default)]
    missing_uses: Vec<MissingUse>,
    #[serde(default)]
    conflicts: Vec<Conflict>,
    #[serde(default)]
    sealed_packages: Vec<SealedPackage>,
    #[serde(default)]
    services: Vec<BrokenService>,
}

#[derive(Deserialize)]
struct MissingPackage {
    classes: Vec<String>,
    referenced_by: Vec<String>,
}

/// A finding of the baseline that no longer appears.
pub(super) struct Gone {
    /// What `--only` is held against.
    pub classes: Vec<String>,
    pub text: String,
    pub json: Value,
}

impl Gone {
    fn new(kind: &str, finding: impl Serialize, classes: &[impl AsRef<str>], text: String) -> Gone {
        let mut json = json!(finding);
        json["kind"] = kind.into();
        Gone { classes: classes.iter().map(|it| it.as_ref().to_owned()).collect(), text, json }
    }
}

impl Baseline {
    pub fn parse(file: &[u8]) -> Result<Baseline, StoredError> {
        let report = stored::parse(file)?;
        if report.get("hazards").is_some() {
            return Err(StoredError::NotOfVerify);
        }
        Baseline::deserialize(report).map_err(StoredError::DamagedOfVerify)
    }

    /// The users of each missing class. The first release listed them only for its whole package.
    fn users_of_missing(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let exact = grouped(&self.missing_uses, |it| &*it.missing);
        let mut users: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for package in &self.missing {
            for class in &package.classes {
                let of_class = match exact.get(&**class) {
                    Some(uses) => uses.iter().map(|it| &*it.class).collect(),
                    None => package.referenced_by.iter().map(String::as_str).collect(),
                };
                users.insert(&**class, of_class);
            }
        }
        // The first release gave a problem for each private access in a nest whose host lacked a supertype.
        for problem in self.problems.iter().filter(|it| it.message.contains("Nest host resolution of")) {
            let absent = dotted(problem.message.trim_end_matches(')').rsplit(' ').next().unwrap_or_default());
            if let Some(users) = users.get_mut(&*absent) {
                users.insert(&problem.class);
            }
        }
        users
    }
}

impl Report {
    pub fn compare_with(&mut self, baseline: &Baseline) {
        let mut gone = Vec::new();
        for it in compare_problems(&mut self.problems, &baseline.problems) {
            let text = format!("{}: {}: {}", it.method_name(), it.error, it.message);
            gone.push(Gone::new("problem", it, &[&it.class], text));
        }
        gone.extend(compare_missing(&mut self.missing, baseline));
        for it in compare(&mut self.skipped, &baseline.not_checked, |it| vec![without_lone_numbers(&it.class)]) {
            gone.push(Gone::new("not-checked", it, &[&it.class], format!("{} was not checked", it.class)));
        }
        for it in compare(&mut self.conflicts, &baseline.conflicts, |it| it.classes.clone()) {
            let text = format!("{} and {} differed in {}", it.winner, it.hidden, listed(&it.classes, 3));
            gone.push(Gone::new("conflict", it, &it.classes, text));
        }
        for it in compare(&mut self.sealed, &baseline.sealed_packages, |it| vec![it.package.clone()]) {
            let text = format!("the sealed package {} was split", it.package);
            gone.push(Gone::new("sealed-package", it, &[&it.package], text));
        }
        let entry = |it: &BrokenService| {
            vec![format!("{} {} {}", it.service, it.provider, it.reason == BrokenService::MISSING)]
        };
        for it in compare(&mut self.services, &baseline.services, entry) {
            let text = format!("{}: {} {}", it.file, it.provider, it.reason);
            gone.push(Gone::new("service", it, &[&it.provider, &it.service], text));
        }
        self.gone = Some(gone);
    }
}

/// Marks each finding that has only stored keys, and gives the stored findings of which no key is left.
fn compare<'a, T>(fresh: &mut Findings<T>, stored: &'a [T], keys: impl Fn(&T) -> Vec<String>) -> Vec<&'a T> {
    let old: BTreeSet<_> = stored.iter().flat_map(&keys).collect();
    let new: BTreeSet<_> = fresh.all().flat_map(&keys).collect();
    fresh.mark_known(|it| keys(it).iter().all(|key| old.contains(key)));
    stored.iter().filter(|it| !keys(it).iter().any(|key| new.contains(key))).collect()
}

/// A use is known if the same class lacked the same class before.
fn compare_missing(fresh: &mut Findings<MissingUse>, baseline: &Baseline) -> Vec<Gone> {
    let mut users = baseline.users_of_missing();
    let pairs =
        users.iter().flat_map(|(&missing, users)| users.iter().map(move |it| (missing, without_lone_numbers(it))));
    let pairs: BTreeSet<_> = pairs.collect();
    fresh.mark_known(|it| pairs.contains(&(&it.missing, without_lone_numbers(&it.class))));
    for still_missing in fresh.all() {
        users.remove(&*still_missing.missing);
    }
    let gone = |(class, users): (&str, BTreeSet<&str>)| {
        let finding = json!({"class": class, "referenced_by": users});
        Gone::new("missing", finding, &Vec::from_iter(users), format!("{class} was missing"))
    };
    users.into_iter().map(gone).collect()
}

/// A problem is the same if its class, method and error are.
fn compare_problems<'a>(fresh: &mut Findings<Problem>, stored: &'a [Problem]) -> Vec<&'a Problem> {
    let old: BTreeSet<_> = stored.iter().map(identity).collect();
    let new: BTreeSet<_> = fresh.all().map(identity).collect();
    let paired = stored::paired(&old, &new, |it| without_lone_numbers(it));
    fresh.mark_known(|it| paired.contains(&identity(it)));
    stored.iter().filter(|it| !paired.contains(&identity(it))).collect()
}

fn identity(problem: &Problem) -> String {
    let message = without_hashes(without_loaders(&problem.message));
    format!("{} {} {} {message}", problem.class, problem.method.as_deref().unwrap_or_default(), problem.error)
}

/// Drops the numbers that stand alone or after a `$`, and keeps those in a name such as `Base64`.
fn without_lone_numbers(text: &str) -> String {
    let mut kept = String::new();
    for letter in text.chars() {
        if !letter.is_ascii_digit() || kept.ends_with(|it: char| it.is_alphanumeric() || it == '_') {
            kept.push(letter);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(method: &str, message: &str) -> Problem {
        let stored = json!({"class": "A", "input": "", "stage": "references", "method": method, "error": "E", "message": message});
        Problem::deserialize(stored).unwrap()
    }

    /// Which fresh problems are known, and how many stored ones are gone.
    fn compared(stored: &[Problem], fresh: &[Problem]) -> (Vec<bool>, usize) {
        let mut fresh: Findings<_> = fresh.iter().cloned().collect();
        let gone = compare_problems(&mut fresh, stored).len();
        (fresh.0.iter().map(|it| it.known).collect(), gone)
    }

    #[test]
    fn a_renumbered_lambda_is_known_and_a_second_one_is_not() {
        let [first, second] = ["lambda$run$0()V", "lambda$run$1()V"].map(|method| [problem(method, "m()")]);
        assert_eq!(compared(&first, &second), (vec![true], 0));
        assert_eq!(compared(&first, &[second, first.clone()].concat()), (vec![false, true], 0));
    }

    #[test]
    fn offsets_hash_codes_and_loaders_do_not_count_but_names_do() {
        for (before, after, is_same) in [
            ("Bad return type (@1: areturn)", "Bad return type (@17: areturn)", true),
            ("not exported to unnamed module @0x6859892", "not exported to unnamed module @0xf4c066f", true),
            (
                "field B.x (A is in unnamed module of loader 'app')",
                "field B.x (A is in module m of loader L @1f)",
                true,
            ),
            ("'void B.read16()'", "'void B.read32()'", false),
        ] {
            let outcome = compared(&[problem("m()V", before)], &[problem("m()V", after)]);
            assert_eq!(outcome, (vec![is_same], usize::from(!is_same)), "{after}");
        }
    }
}
