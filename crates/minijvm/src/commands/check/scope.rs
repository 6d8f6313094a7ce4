//! Which classes a run of `check` can speak of. `--only` and `--baseline` are held against these.

use std::collections::HashSet;

use anyhow::{Result, bail};
use minijvm_explain::report::Criteria;
use minijvm_explain::suggest;
use minijvm_jdk::Jdk;
use minijvm_loader::source::{ClassPath, Image};

use super::subjects::Subjects;
use crate::commands::input::InputArgs;

#[derive(Default)]
pub struct Scope {
    /// The classes that are on the class path, and in no input's jar or folder.
    dependencies: HashSet<String>,
}

impl Scope {
    /// Fails if a name of `--only` matches no class, since the run would pass whatever it found.
    pub fn of(subjects: &Subjects, inputs: &InputArgs, criteria: &Criteria) -> Result<Scope> {
        if criteria.only.is_everything() && criteria.baseline.is_none() {
            return Ok(Scope::default());
        }
        let jdk = Jdk::find(subjects.options.java_home.as_deref())?;
        let paths = &subjects.options.class_path;
        let (own_paths, other_paths) = paths.split_at(paths.len().saturating_sub(inputs.options()?.class_path.len()));
        let mut own = ClassPath::open(own_paths, jdk.version).class_names()?;
        if !subjects.modules.is_empty() {
            own.extend(Image::open(jdk.image())?.class_names()?);
        }
        let others = ClassPath::open(other_paths, jdk.version).class_names()?;
        let [own, others] =
            [own, others].map(|names| names.iter().map(|it| it.replace('/', ".")).collect::<HashSet<_>>());

        let all: Vec<_> = own.union(&others).map(String::as_str).collect();
        if let Some(name) = criteria.only.unmatched(&all).first() {
            let packages = all.iter().filter_map(|class| Some(class.rsplit_once('.')?.0));
            let hint = suggest::nearest(name, packages).map(|it| format!("; did you mean {it}?")).unwrap_or_default();
            bail!("--only {name} matches no class of the inputs or the class path{hint}");
        }
        Ok(Scope { dependencies: &others - &own })
    }

    pub fn leaves_out(&self, class: &str) -> bool {
        self.dependencies.contains(class)
    }
}
