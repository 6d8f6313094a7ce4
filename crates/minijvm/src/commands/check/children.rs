//! The processes of `check`: how the parent starts them, and what each does.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs, io, mem, thread};

use anyhow::{Context, Result, bail};
use minijvm_explain::Recorder;
use minijvm_explain::check::{Check, Checked, Runner, probe};
use minijvm_explain::report::CheckReport;
use minijvm_jdk::{Options, Vm};
use minijvm_sys::signal::{self, Action};
use minijvm_sys::{encoding, streams};

use crate::{progress, vm_thread};

/// A child process has its parent's command line. These variables give it its classes, and what the inputs came to.
const FIRST_TOUCH: &str = "MINIJVM_CHECK_FIRST_TOUCH";
const CLASS_PATH: &str = "MINIJVM_CHECK_CLASS_PATH";
const MODULES: &str = "MINIJVM_CHECK_MODULES";

static SIGNAL: OnceLock<i32> = OnceLock::new();

#[derive(clap::Args)]
#[group(skip)]
pub struct RunArgs {
    /// How long one class may take to initialize before it is listed as not checked
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// Write Java programs that show the hazards on any JVM into this folder
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    reproducers: Option<String>,
}

pub fn run(check: Check, options: &Options, args: &RunArgs) -> Result<CheckReport> {
    let executable = env::current_exe().context("cannot find minijvm's own file")?;
    let class_path = env::join_paths(&options.class_path).context("a name with a `:` cannot be on a class path")?;
    let modules = check.modules().join(",");
    let command = |classes: &[&str]| {
        let mut command = Command::new(&executable);
        command.args(env::args_os().skip(1)).env(FIRST_TOUCH, classes.join("/"));
        command.env(CLASS_PATH, &class_path).env(MODULES, &modules);
        command
    };
    let folder = args.reproducers.as_deref().map(|folder| PathBuf::from(encoding::encode(folder)));
    if let Some(folder) = &folder {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }

    let bar = progress::bar("checking", check.steps());
    let (progress, signal) = (&|| bar.inc(1), &|| SIGNAL.get().copied());
    let runner = Runner { command: &command, timeout: args.timeout, progress, signal };
    let mut checked = noting_signals(|| check.run(&runner))?.context("cannot run a child process")?;
    if let Some(folder) = &folder {
        write_reproducers(&mut checked, folder)?;
    }
    Ok(checked.report)
}

/// While `work` runs, a signal that would end the process sets [`SIGNAL`] instead.
fn noting_signals<T>(work: impl FnOnce() -> T) -> Result<T> {
    let mut pipe = signal::open_pipe()?;
    thread::Builder::new().spawn(move || {
        let mut number = [0];
        pipe.read_exact(&mut number)?;
        SIGNAL.get_or_init(|| number[0].into());
        // A write to a closed pipe would be a signal of its own.
        io::copy(&mut pipe, &mut io::sink())
    })?;
    let mut before = Vec::new();
    for number in signal::requests_to_end() {
        if let Some(action) = signal::set_action(number, Action::forward()) {
            before.push((number, action));
        }
    }
    let outcome = work();
    for (number, action) in before {
        signal::set_action(number, action);
    }
    Ok(outcome)
}

fn write_reproducers(checked: &mut Checked, folder: &Path) -> Result<()> {
    for reproducer in &checked.reproducers {
        let path = folder.join(&reproducer.file_name);
        fs::write(&path, &reproducer.source).with_context(|| format!("cannot write {}", path.display()))?;
        checked.report.hazards[reproducer.hazard].reproducer = Some(path.display().to_string());
    }
    Ok(())
}

/// What a child process is to do: initialize `class` before any other, and then the `followers`.
pub struct FirstTouch {
    class: String,
    followers: Vec<String>,
}

impl FirstTouch {
    pub fn of_this_process() -> Option<FirstTouch> {
        let joined = env::var(FIRST_TOUCH).ok()?;
        let mut classes = joined.split('/').map(str::to_owned);
        Some(FirstTouch { class: classes.next()?, followers: classes.collect() })
    }

    pub fn make(self, mut options: Options, args: &RunArgs) -> Result<i32> {
        let pipe = streams::take_stdout()?;
        let class_path = env::var_os(CLASS_PATH).filter(|paths| !paths.is_empty());
        options.class_path = class_path.iter().flat_map(env::split_paths).collect();
        let modules: Vec<_> = env::var(MODULES)?.split_terminator(',').map(str::to_owned).collect();
        for module in &modules {
            options.add_module(module);
        }
        vm_thread::run(|| {
            let recorder = Recorder::start_for_check(modules);
            let vm = match Vm::boot_observed(options, recorder) {
                Ok(vm) => vm,
                Err(error) => {
                    // The parent kills this process once the pipe closes, and quotes only its last line.
                    mem::forget(pipe);
                    bail!("{}", error.to_string().lines().next().unwrap_or_default())
                }
            };
            Ok(probe(&vm, recorder, &self.class, self.followers, args.timeout, pipe)?)
        })
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let duration = number.and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0, such as 5 or 0.5")
}
