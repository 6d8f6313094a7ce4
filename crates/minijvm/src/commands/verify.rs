//! `minijvm verify`: links classes eagerly and reports what would fail at run time.

use anyhow::{Result, ensure};
use minijvm_explain::verify::{self, verify};
use minijvm_jdk::{Jdk, Vm};
use minijvm_loader::source::ClassPath;

use super::FINDINGS;
use super::input::{Input, InputArgs, find_class};
use crate::output::{Output, OutputArgs};
use crate::{progress, vm_thread};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The report's format [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: Args) -> Result<i32> {
    let (typed, Jdk { version: release, .. }, mut options) = args.inputs.read()?;
    let (mut inputs, mut roots) = (Vec::new(), Vec::new());
    for input in typed {
        match input {
            Input::File(path) => {
                let input = verify::Input::open(&path, release)?;
                roots.extend(input.root.clone());
                inputs.push(input);
            }
            Input::Class(typed) => {
                let class_path = ClassPath::open(&options.class_path, release);
                let (name, origin) = find_class(&class_path, &typed, &options.class_path, release)?;
                inputs.push(verify::Input::class_in(origin, name, release)?);
            }
        }
    }
    roots.dedup();
    for root in &roots {
        let shown = root.display().to_string();
        ensure!(!shown.contains(':'), "{shown} cannot be on a class path, because its name has a `:`; rename it");
    }
    options.class_path.splice(..0, roots);
    // The inputs' own loader would be their code.
    options.properties.retain(|(name, _)| name != "java.system.class.loader");
    let class_path = options.class_path.clone();
    let format = args.output.format(args.format);
    let output = args.output.open(Output::Stdout)?;
    let report = vm_thread::run(|| {
        let bar = progress::bar("verifying", inputs.iter().map(|input| input.names.len()).sum());
        Ok(Vm::boot(options)?.enter(|thread| verify(thread, &inputs, &class_path, release, || bar.inc(1)))?)
    })?;
    match format {
        Format::Text => output.write_styled(&report.text())?,
        Format::Json => output.write(&report.json())?,
    }
    Ok(if report.has_problems() { FINDINGS } else { 0 })
}
