//! Which classes a run of `check` can speak of. `--only` and `--baseline` are held against these.

use std::collections::HashSet;

use anyhow::Result;
use minijvm_classpath::ClassPath;
use minijvm_explain::check::Check;
use minijvm_explain::report::Criteria;

use super::subjects::Subjects;
use crate::commands::criteria::expect_matches;

#[derive(Default)]
pub struct Scope {
    /// The classes that are on the class path, and are no subjects.
    dependencies: HashSet<String>,
}

impl Scope {
    /// Fails if a name of `--only` matches no class, since the run would pass whatever it found.
    pub fn of(check: &Check, subjects: &Subjects, criteria: &Criteria) -> Result<Scope> {
        if criteria.only.is_everything() && criteria.baseline.is_none() {
            return Ok(Scope::default());
        }
        let own: HashSet<_> = check.subjects().iter().cloned().collect();
        let on_the_path = ClassPath::open(&subjects.options.class_path, subjects.jdk.version).class_names()?;
        let others: HashSet<_> = on_the_path.iter().map(|name| name.replace('/', ".")).collect();

        let all: Vec<_> = own.union(&others).collect();
        expect_matches(&criteria.only, &all, "the inputs or the class path")?;
        Ok(Scope { dependencies: &others - &own })
    }

    pub fn leaves_out(&self, class: &str) -> bool {
        self.dependencies.contains(class)
    }
}
