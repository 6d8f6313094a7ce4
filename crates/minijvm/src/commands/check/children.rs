//! The processes of `check`: how the parent starts one, and what it does.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use minijvm_explain::check::{Check, Runner, probe};
use minijvm_explain::report::CheckReport;
use minijvm_explain::{Recorder, Settings};
use minijvm_jdk::{Options, Vm};

use crate::{progress, vm_thread};

/// A child process has its parent's command line. These variables give it a class, and a file for what it finds.
const FIRST_TOUCH: &str = "MINIJVM_CHECK_FIRST_TOUCH";
const FINDINGS_FILE: &str = "MINIJVM_CHECK_FINDINGS";
const CLASS_PATH: &str = "MINIJVM_CHECK_CLASS_PATH";

#[derive(clap::Args)]
#[group(skip)]
pub struct RunArgs {
    /// How long one class may take to initialize before it is listed as not checked
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
}

pub fn run(check: Check, options: &Options, args: &RunArgs) -> Result<CheckReport> {
    let timeout = args.timeout;
    let executable = env::current_exe().context("cannot find minijvm's own file")?;
    let class_path = env::join_paths(&options.class_path).context("a name with a `:` cannot be on a class path")?;
    let command = |class: &str, findings: &Path| {
        let mut command = Command::new(&executable);
        command
            .args(env::args_os().skip(1))
            .env(FIRST_TOUCH, class)
            .env(FINDINGS_FILE, findings)
            .env(CLASS_PATH, &class_path);
        command
    };
    let bar = progress::bar("checking", check.steps());
    check.run(&Runner { command: &command, timeout, progress: &|| bar.inc(1) }).context("cannot run a child process")
}

pub struct FirstTouch {
    class: String,
    findings: PathBuf,
}

impl FirstTouch {
    pub fn of_this_process() -> Option<FirstTouch> {
        Some(FirstTouch { class: env::var(FIRST_TOUCH).ok()?, findings: env::var_os(FINDINGS_FILE)?.into() })
    }

    pub fn make(self, mut options: Options, args: &RunArgs) -> Result<i32> {
        options.class_path = env::split_paths(&env::var_os(CLASS_PATH).unwrap_or_default()).collect();
        vm_thread::run(|| {
            let recorder = Recorder::start(Settings::default());
            Ok(probe(&Vm::boot_observed(options, recorder)?, recorder, &self.class, args.timeout, self.findings)?)
        })
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let duration = number.and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0, such as 5 or 0.5")
}
