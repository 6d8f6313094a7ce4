//! `minijvm explain`: runs a program, and reports how its classes were initialized.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use minijvm_explain::report::{Facts, Hazard, Report};
use minijvm_explain::{Recorder, Settings, deadlock, expect};
use minijvm_interpreter::Thread;
use minijvm_jdk::{Jdk, Options, Vm, on_exit};
use minijvm_loader::source::{ClassPath, read_file};
use minijvm_sys::encoding;
use parking_lot::Mutex;

use super::{FINDINGS, NOT_STARTED};
use crate::output::{self, Output, OutputArgs};
use crate::program::ProgramArgs;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Show the JDK's classes too
    #[arg(long)]
    all: bool,
    /// Give the stack that initialized this class, or say why nothing did; may be repeated
    #[arg(long, value_name = "CLASS")]
    why: Vec<String>,
    /// Show the class loaders, and who was asked for each class
    #[arg(long)]
    loaders: bool,
    /// Exit with code 3 if there is any hazard
    #[arg(long)]
    deny: bool,
    /// Exit with code 3 and a diff unless initializers start in the order that this file lists, one class per line
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    expect: Option<String>,
    /// The report's format [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    program: ProgramArgs,
}

#[derive(Clone, Copy, PartialEq, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Dot,
    Html,
}

/// A run ends on whichever thread exits, or on the one that watches for deadlocks.
struct Session {
    recorder: &'static Recorder,
    output: Output,
    format: Format,
    deny: bool,
    /// The probable deadlocks of the latest report. Its lock also keeps reports apart.
    standing: Mutex<Vec<Hazard>>,
}

static SESSION: OnceLock<Session> = OnceLock::new();

pub fn run(args: Args) -> Result<i32> {
    let Some(program) = args.program.prepare()? else { return Ok(0) };
    let expected = args
        .expect
        .map(|path| read_file(encoding::encode(&path).as_ref()))
        .transpose()?
        .map(|file| expect::parse(&file));
    let class_path = if args.why.is_empty() { ClassPath::default() } else { class_path(&program.options)? };
    let output = args.output.open(Output::kept_stderr()?)?;
    let recorder =
        Recorder::start(Settings { all: args.all, why: args.why, class_path, loaders: args.loaders, expected });
    let (format, deny) = (args.output.format(args.format), args.deny);
    let session = SESSION.get_or_init(|| Session { recorder, output, format, deny, standing: Mutex::default() });

    program.run(|options| {
        let vm = Vm::boot_observed(options, recorder)?;
        on_exit(|thread, code| SESSION.wait().at_exit(thread, code));
        deadlock::watch(&vm, |thread, deadlocks| session.at_look(thread, deadlocks))?;
        Ok(vm)
    })
}

fn class_path(options: &Options) -> Result<ClassPath> {
    let release = Jdk::find(options.java_home.as_deref())?.version;
    let working_folder = options.class_path.is_empty().then_some(Path::new("."));
    let entries = options.class_path.iter().map(PathBuf::as_path).chain(working_folder);
    Ok(ClassPath::open(entries, release))
}

impl Session {
    fn at_look(&self, thread: &Thread, deadlocks: &[Hazard]) {
        let mut standing = thread.mutator().blocked(|| self.standing.lock());
        let is_proven = deadlocks.iter().any(Hazard::is_proven_deadlock);
        if is_proven || deadlocks.iter().any(|new| standing.iter().all(|known| known.class != new.class)) {
            self.deliver(&self.recorder.report(thread, deadlocks));
            if is_proven || self.deny {
                std::process::exit(FINDINGS);
            }
            *standing = deadlocks.to_vec();
        }
    }

    fn at_exit(&self, thread: &Thread, code: i32) -> i32 {
        // The lock stays taken, so that this report is the last.
        let standing = parking_lot::MutexGuard::leak(thread.mutator().blocked(|| self.standing.lock()));
        let report = self.recorder.report(thread, standing);
        // Ctrl-C after a probable deadlock has nothing to add to the report that is already there.
        let is_stuck = report.hazards.iter().any(|hazard| matches!(hazard.facts, Facts::Deadlock { .. }));
        let is_delivered = is_stuck || self.deliver(&report);
        if report.order_differs() || (self.deny && !report.hazards.is_empty()) {
            FINDINGS
        } else if is_delivered || code != 0 {
            code
        } else {
            NOT_STARTED
        }
    }

    /// Writes the report, or else says why it could not.
    fn deliver(&self, report: &Report) -> bool {
        let is_in_file = matches!(self.output, Output::File(..));
        let outcome = match self.format {
            // A blank line sets the report off from what the program printed.
            Format::Text if !is_in_file => self.output.write_styled(&format!("\n{}", report.text())),
            Format::Text => self.output.write_styled(&report.text()),
            Format::Json => self.output.write(&report.json()),
            Format::Dot => self.output.write(&report.dot()),
            Format::Html => self.output.write(&report.html()),
        };
        // A log should show why the command failed, even if the report is in a file.
        let reasons = report.hazards.iter().filter(|it| self.deny || it.is_proven_deadlock()).map(Hazard::text);
        let reasons: String = reasons.chain(report.order_text()).collect();
        let outcome = outcome.and_then(|()| if is_in_file { Output::Stderr.write_styled(&reasons) } else { Ok(()) });
        outcome.inspect_err(output::print_error).is_ok()
    }
}
