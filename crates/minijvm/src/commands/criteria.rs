//! The options of `check` and `explain` that narrow a report, compare it and add source lines to it.

use anyhow::{Context, Result, ensure};
use minijvm_explain::only::Only;
use minijvm_explain::report::{Baseline, Criteria};
use minijvm_explain::sources::Sources;
use minijvm_loader::source::read_file;
use minijvm_sys::encoding;

use crate::output::OutputArgs;

#[derive(clap::Args)]
#[group(skip)]
pub struct CriteriaArgs {
    /// Report only on this package with its subpackages, or this class; may be repeated
    #[arg(long, value_name = "PACKAGE", value_parser = Only::parse_name)]
    only: Vec<String>,
    /// An earlier JSON report of check or explain. Its findings are known, and only new ones fail
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    baseline: Option<String>,
    /// Folders, joined by `:`, in which to look for source files before the usual ones
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::DirPath)]
    source_path: Vec<String>,
}

impl CriteriaArgs {
    /// Call it before the output is opened, which may be the same file as the baseline.
    pub fn read(&self, output: &OutputArgs, writes_json: bool) -> Result<Criteria> {
        let mut baseline = None;
        if let Some(path) = &self.baseline {
            let file = read_file(encoding::encode(path).as_ref()).context("--baseline")?;
            baseline = Some(Baseline::parse(&file).with_context(|| format!("cannot use {path} as a baseline"))?);
            ensure!(
                writes_json || !output.is_same_file(path),
                "the report would replace the baseline {path} with another format; add `--format json`"
            );
        }
        let sources = Sources::new(&self.source_path)?;
        Ok(Criteria { only: Only::new(&self.only), baseline, sources, ..Criteria::default() })
    }
}
