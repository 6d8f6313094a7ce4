//! `minijvm check`: initializes each class as the first one touched, and reports the hazards that appear.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use minijvm_explain::check::{Check, Runner, probe};
use minijvm_explain::{Recorder, Settings};
use minijvm_jdk::{Jdk, Vm};
use minijvm_loader::source::{ClassPath, Entry};

use super::FINDINGS;
use super::input::{Input, InputArgs, find_class};
use crate::output::{Output, OutputArgs};
use crate::program::class_file;
use crate::{progress, vm_thread};

pub const ABOUT: &str = "\
Find the initialization hazards that depend on which class is touched first

This RUNS the static initializers of its input, with your permissions: check only code that you would run.

Each class that has or inherits an initializer is initialized as the first one touched, in a process of its own with no
input and captured output. The exit code is 3 if there is any hazard.";

/// A child process has its parent's command line. These variables give it a class, and a file for what it finds.
const FIRST_TOUCH: &str = "MINIJVM_CHECK_FIRST_TOUCH";
const FINDINGS_FILE: &str = "MINIJVM_CHECK_FINDINGS";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// How long one class may take to initialize before it is listed as not checked
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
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

/// The classes of one input: the folder or jar that it adds to the class path, and the one class that it names.
struct Subjects {
    root: Option<PathBuf>,
    class: Option<String>,
}

pub fn run(args: Args) -> Result<i32> {
    let (inputs, jdk, mut options) = args.inputs.read()?;
    let inputs: Vec<_> = inputs.into_iter().map(|input| Subjects::of(input, &jdk)).collect::<Result<_>>()?;
    options.class_path.splice(0..0, inputs.iter().filter_map(|input| input.root.clone()));
    if let Some((class, findings)) = env::var(FIRST_TOUCH).ok().zip(env::var_os(FINDINGS_FILE)) {
        return vm_thread::run(|| {
            let recorder = Recorder::start(Settings::default());
            Ok(probe(&Vm::boot_observed(options, recorder)?, recorder, &class, args.timeout, findings.into())?)
        });
    }

    let check = plan(&inputs, &options.class_path, &jdk)?;
    let format = args.output.format(args.format);
    let output = args.output.open(Output::Stdout)?;
    let executable = env::current_exe().context("cannot find minijvm's own file")?;
    let command = |class: &str, findings: &Path| {
        let mut command = Command::new(&executable);
        command.args(env::args_os().skip(1)).env(FIRST_TOUCH, class).env(FINDINGS_FILE, findings);
        command
    };
    let bar = progress::bar("checking", check.steps());
    let report = check.run(&Runner { command: &command, timeout: args.timeout, progress: &|| bar.inc(1) });
    drop(bar);
    let report = report.context("cannot run a child process")?;

    match format {
        Format::Text => output.write_styled(&report.text())?,
        Format::Json => output.write(&report.json())?,
        Format::Sarif => output.write(&report.sarif())?,
    }
    Ok(if report.hazards.is_empty() { 0 } else { FINDINGS })
}

impl Subjects {
    fn of(input: Input, jdk: &Jdk) -> Result<Subjects> {
        Ok(match input {
            Input::File(path) if path.is_file() && path.extension().is_some_and(|it| it == "class") => {
                let located = class_file::locate(&path, jdk)?;
                Subjects { root: Some(located.root), class: Some(located.name) }
            }
            Input::File(path) => Subjects { root: Some(path), class: None },
            Input::Class(name) => Subjects { root: None, class: Some(name) },
        })
    }
}

fn plan(inputs: &[Subjects], paths: &[PathBuf], jdk: &Jdk) -> Result<Check> {
    let class_path = &ClassPath::open(paths, jdk.version);
    let mut names = Vec::new();
    for input in inputs {
        if let Some(class) = &input.class {
            names.push(find_class(class_path, class, paths, jdk.version)?.0);
        } else if let Some(root) = &input.root {
            let classes = Entry::open(root, jdk.version)?.class_names()?;
            ensure!(!classes.is_empty(), "{} holds no class files", root.display());
            names.extend(classes);
        }
    }
    names.sort_unstable();
    names.dedup();
    let check = Check::plan(class_path, &names)?;
    // Otherwise the wrong folder would pass as free of hazards.
    if let unreadable @ [first, ..] = check.unreadable() {
        ensure!(unreadable.len() < names.len(), "no class can be checked, such as {}: {}", first.class, first.reason);
    }
    Ok(check)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let duration = number.and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0, such as 5 or 0.5")
}
