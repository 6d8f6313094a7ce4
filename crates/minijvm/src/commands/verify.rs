//! `minijvm verify`: links classes eagerly and reports what would fail at run time.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use minijvm_explain::verify::{Input, verify};
use minijvm_jdk::Vm;

use super::FINDINGS;
use crate::output::{Output, OutputArgs};
use crate::settings::VmArgs;
use crate::{progress, vm_thread};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The jars, folders and class files to verify; give their dependencies with -cp
    #[arg(value_name = "INPUT", required = true, value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    vm: VmArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: Args) -> Result<i32> {
    let release = args.vm.jdk()?.version;
    let inputs = args.inputs.iter().map(|path| Input::open(path, release)).collect::<Result<Vec<_>, _>>()?;
    let mut roots: Vec<_> = inputs.iter().filter_map(|input| input.root.clone()).collect();
    roots.dedup();
    for root in &roots {
        let shown = root.display().to_string();
        ensure!(!shown.contains(':'), "{shown} cannot be on a class path, because its name has a `:`; rename it");
    }
    let mut options = args.vm.options()?;
    options.class_path.splice(..0, roots);
    // The inputs' own loader would be their code.
    options.properties.retain(|(name, _)| name != "java.system.class.loader");
    let class_path = options.class_path.clone();
    let output = args.output.open(Output::Stdout)?;
    let report = vm_thread::run(|| {
        let bar = progress::bar("verifying", inputs.iter().map(|input| input.names.len()).sum());
        Ok(Vm::boot(options)?.enter(|thread| verify(thread, &inputs, &class_path, release, || bar.inc(1)))?)
    })?;
    match args.format {
        Format::Text => output.write_styled(&report.text())?,
        Format::Json => output.write(&report.json())?,
    }
    Ok(if report.has_problems() { FINDINGS } else { 0 })
}
