//! The report of `minijvm verify` as JSON.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Report;
use crate::groups::grouped;
use crate::naming::package;
use crate::stored::VERSION;

impl Report {
    pub fn json(&self) -> String {
        let mut report = json!({
            "version": VERSION,
            "classes": self.classes.len(),
            "problems": self.problems,
            "missing": self.missing_packages(),
            "missing_uses": self.missing,
            "not_checked": self.skipped,
            "conflicts": self.conflicts,
            "sealed_packages": self.sealed,
            "services": self.services,
            "warnings": self.warnings.iter().map(|(_, text)| text).collect::<Vec<_>>(),
        });
        if let Some(gone) = &self.gone {
            report["gone"] = gone.iter().map(|it| it.json.clone()).collect();
        }
        format!("{report:#}\n")
    }

    fn missing_packages(&self) -> Vec<Value> {
        let mut packages = Vec::new();
        for (package, uses) in grouped(&self.missing.0, |it| package(&it.finding.missing)) {
            let classes: BTreeSet<_> = uses.iter().map(|it| &it.finding.missing).collect();
            let users: BTreeSet<_> = uses.iter().map(|it| &it.finding.class).collect();
            let mut entry = json!({"package": package, "classes": classes, "referenced_by": users});
            if uses.iter().all(|it| it.known) {
                entry["known"] = true.into();
            }
            packages.push(entry);
        }
        packages
    }
}
