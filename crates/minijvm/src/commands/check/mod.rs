//! `minijvm check`: initializes each class as the first one touched, and reports the hazards that appear.

mod children;
mod subjects;

use anyhow::Result;

use super::FINDINGS;
use super::input::InputArgs;
use crate::output::{Output, OutputArgs};

pub const ABOUT: &str = "\
Find the initialization hazards that depend on which class is touched first

This RUNS the static initializers of its input, with your permissions: check only code that you would run.

Each class that has or inherits an initializer is initialized as the first one touched, in a process of its own with no
input and captured output. The exit code is 3 if there is any hazard.";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    run: children::RunArgs,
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
    Sarif,
}

pub fn run(args: Args) -> Result<i32> {
    if let Some(touch) = children::FirstTouch::of_this_process() {
        return touch.make(args.inputs.options()?, &args.run);
    }
    let subjects = subjects::read(&args.inputs)?;
    let check = subjects.plan()?;
    let format = args.output.format(args.format);
    let output = args.output.open(Output::Stdout)?;
    let report = children::run(check, &subjects.options, &args.run)?;

    match format {
        Format::Text => output.write_styled(&report.text())?,
        Format::Json => output.write(&report.json())?,
        Format::Sarif => output.write(&report.sarif())?,
    }
    if let Some(signal) = report.signal {
        return Ok(128 + signal);
    }
    Ok(if report.hazards.is_empty() { 0 } else { FINDINGS })
}
