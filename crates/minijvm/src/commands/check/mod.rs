//! `minijvm check`: initializes each class as the first one touched, and reports the hazards that appear.

mod children;
mod scope;
mod subjects;

use std::sync::Arc;

use anyhow::{Result, bail};
use minijvm_explain::terminal::counted;

use super::FINDINGS;
use super::criteria::CriteriaArgs;
use super::input::InputArgs;
use crate::output::{self, Output, OutputArgs};

pub const ABOUT: &str = "\
Find the initialization hazards that depend on which class is touched first

This RUNS the static initializers of its input, with your permissions: check only code that you would run.

Each class that has or inherits an initializer is initialized as the first one touched, in a process of its own with no
input and captured output. The exit code is 3 if there is any hazard that the baseline lacks.";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    run: children::RunArgs,
    /// Also exit with code 3 if a class was not checked, unless the baseline lists it as such
    #[arg(long)]
    strict: bool,
    /// The report's format [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    criteria: CriteriaArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

#[derive(Clone, Copy, PartialEq, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Sarif,
}

pub fn run(args: Args) -> Result<i32> {
    if let Some(touch) = children::FirstTouch::of_this_process() {
        return touch.make(args.inputs.options()?, &args.run);
    }
    let criteria = Arc::new(args.criteria.read(&args.output, args.format == Some(Format::Json))?);
    let subjects = subjects::read(&args.inputs)?;
    let check = subjects.plan()?;
    let scope = scope::Scope::of(&check, &subjects, &criteria)?;
    let format = args.output.format(args.format);
    let output = args.output.open(Output::Stdout)?;
    let mut report = children::run(check, &subjects.options, &args.run)?;
    for skipped in &mut report.not_checked {
        skipped.reason = subjects.unpacked.aliases.apply(&skipped.reason);
    }
    report.apply(&criteria, |class| scope.leaves_out(class));

    match format {
        Format::Text => output.write_styled(&report.text())?,
        Format::Json => output.write(&report.json())?,
        Format::Sarif => output.write(&report.sarif())?,
    }
    if let Some(signal) = report.signal {
        return Ok(128 + signal);
    }
    if let Some(failure) = report.own_failures.first() {
        bail!("the check is incomplete: {} was not checked, since {}", failure.class, failure.reason);
    }
    let skipped = if args.strict { report.newly_not_checked() } else { 0 };
    if skipped > 0 {
        output::print_note(&format!("error: {} not checked, which --strict does not allow", counted(skipped, "class")));
    }
    Ok(if report.findings().has_new() || skipped > 0 { FINDINGS } else { 0 })
}
