//! The options that narrow a report, compare it and add source lines to it.

use std::error::Error;

use anyhow::{Context, Result, bail, ensure};
use minijvm_classpath::read_file;
use minijvm_explain::only::Only;
use minijvm_explain::report::{Baseline, Criteria};
use minijvm_explain::sources::Sources;
use minijvm_explain::suggest;
use minijvm_sys::encoding;

use crate::output::OutputArgs;

#[derive(clap::Args)]
#[group(skip)]
pub struct CriteriaArgs {
    /// Report only on this package with its subpackages, or this class; may be repeated
    #[arg(long, value_name = "PACKAGE", value_parser = Only::parse_name)]
    only: Vec<String>,
    /// An earlier JSON report. Its findings are known, and only new ones fail
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    baseline: Option<String>,
    /// Folders, joined by `:`, in which to look for source files before the usual ones
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::DirPath)]
    source_path: Vec<String>,
}

impl CriteriaArgs {
    /// For `check` and `explain`. Call it before the output is opened, which may be the same file as the baseline.
    pub fn read(&self, output: &OutputArgs, writes_json: bool) -> Result<Criteria> {
        let baseline = self.baseline(Baseline::parse, output, writes_json)?;
        Ok(Criteria { only: self.only(), baseline, sources: self.sources()?, ..Criteria::default() })
    }

    pub fn only(&self) -> Only {
        Only::new(&self.only)
    }

    pub fn sources(&self) -> Result<Sources> {
        Ok(Sources::new(&self.source_path)?)
    }

    pub fn baseline<T, E: Error + Send + Sync + 'static>(
        &self,
        parse: fn(&[u8]) -> Result<T, E>,
        output: &OutputArgs,
        writes_json: bool,
    ) -> Result<Option<T>> {
        let Some(path) = &self.baseline else { return Ok(None) };
        let file = read_file(encoding::encode(path).as_ref()).context("--baseline")?;
        let baseline = parse(&file).with_context(|| format!("cannot use {path} as a baseline"))?;
        ensure!(
            writes_json || !output.is_same_file(path),
            "the report would replace the baseline {path} with another format; add `--format json`"
        );
        Ok(Some(baseline))
    }
}

/// With a misspelled name in `--only`, the run would pass whatever it found. `classes` have dots, and come from `origin`.
pub fn expect_matches(only: &Only, classes: &[impl AsRef<str>], origin: &str) -> Result<()> {
    let Some(name) = only.unmatched(classes).first().copied() else { return Ok(()) };
    let packages = classes.iter().filter_map(|class| Some(class.as_ref().rsplit_once('.')?.0));
    let hint = suggest::nearest(name, packages).map(|it| format!("; did you mean {it}?")).unwrap_or_default();
    bail!("--only {name} matches no class of {origin}{hint}")
}
