//! `minijvm explain`: runs a program, and reports how its classes were initialized.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use clap::{Args as _, Command, FromArgMatches};
use minijvm_classpath::{ClassPath, read_file};
use minijvm_explain::report::{Criteria, Facts, Hazard, Report};
use minijvm_explain::{Recorder, Settings, deadlock, expect};
use minijvm_interpreter::Thread;
use minijvm_jdk::{Jdk, Vm, on_exit};
use minijvm_sys::encoding;
use parking_lot::Mutex;

use super::criteria::CriteriaArgs;
use super::{FINDINGS, NOT_STARTED};
use crate::arguments::split_variable;
use crate::output::{self, Output, OutputArgs};
use crate::program::{Program, ProgramArgs};
use crate::settings::searched_paths;

/// Holds options of `explain` for a plain run, whose command line a build tool writes.
const VARIABLE: &str = "MINIJVM_EXPLAIN";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    program: ProgramArgs,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct ReportArgs {
    /// Show the JDK's classes too, and fold no jar
    #[arg(long)]
    all: bool,
    /// Give the stack that initialized this class, or say why nothing did; may be repeated
    #[arg(long, value_name = "CLASS")]
    why: Vec<String>,
    /// Show the class loaders, and who was asked for each class
    #[arg(long)]
    loaders: bool,
    /// Exit with code 3 if there is any hazard that the baseline lacks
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
    criteria: CriteriaArgs,
}

impl ReportArgs {
    pub fn of_the_environment() -> Result<Option<ReportArgs>> {
        let Some(value) = std::env::var_os(VARIABLE).map(encoding::decode) else { return Ok(None) };
        let words = split_variable(&value, VARIABLE)?;
        if words.is_empty() {
            return Ok(None);
        }
        let bare = Command::new(VARIABLE).no_binary_name(true).disable_help_flag(true).args_override_self(true);
        let matches = ReportArgs::augment_args(bare).try_get_matches_from(words);
        matches.and_then(|matches| ReportArgs::from_arg_matches(&matches)).map(Some).map_err(|error| {
            let text = error.to_string();
            let problem = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
            let problem = problem.map(str::trim).collect::<Vec<_>>().join(" ");
            anyhow!("{VARIABLE}: {problem}; it holds options of `minijvm explain`, such as `--format text`")
        })
    }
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
    criteria: Arc<Criteria>,
    /// The probable deadlocks of the latest report. Its lock also keeps reports apart.
    standing: Mutex<Vec<Hazard>>,
}

static SESSION: OnceLock<Session> = OnceLock::new();

pub fn run(args: Args) -> Result<i32> {
    let Some(program) = args.program.prepare()? else { return Ok(0) };
    start_session(&program, args.report)?.run(program)
}

pub fn run_for_the_environment(program: Program, args: ReportArgs) -> Result<i32> {
    start_session(&program, args).context(VARIABLE)?.run(program)
}

fn start_session(program: &Program, args: ReportArgs) -> Result<&'static Session> {
    let criteria = args.criteria.read(&args.output, args.format == Some(Format::Json))?;
    let criteria = Arc::new(Criteria { is_unfolded: args.all, ..criteria });
    let expected = match &args.expect {
        Some(path) => Some(expect::parse(&read_file(encoding::encode(path).as_ref())?)),
        None => None,
    };
    let class_path = if args.why.is_empty() {
        ClassPath::default()
    } else {
        let release = Jdk::find(program.options.java_home.as_deref())?.version;
        ClassPath::open(searched_paths(&program.options.class_path), release)
    };
    let output = args.output.open(Output::kept_stderr()?)?;
    let recorder =
        Recorder::start(Settings { all: args.all, why: args.why, class_path, loaders: args.loaders, expected });
    let (format, deny) = (args.output.format(args.format), args.deny);
    Ok(SESSION.get_or_init(|| Session { recorder, output, format, deny, criteria, standing: Mutex::default() }))
}

impl Session {
    fn run(&'static self, program: Program) -> Result<i32> {
        program.run(|options| {
            let vm = Vm::boot_observed(options, self.recorder)?;
            on_exit(|thread, code| SESSION.wait().at_exit(thread, code));
            deadlock::watch(&vm, |thread, deadlocks| self.at_look(thread, deadlocks))?;
            Ok(vm)
        })
    }

    fn report(&self, thread: &Thread, deadlocks: &[Hazard]) -> Report {
        let mut report = self.recorder.report(thread, deadlocks);
        report.apply(&self.criteria);
        report
    }

    fn at_look(&self, thread: &Thread, deadlocks: &[Hazard]) {
        let mut standing = thread.mutator().blocked(|| self.standing.lock());
        let is_proven = deadlocks.iter().any(Hazard::is_proven_deadlock);
        if is_proven || deadlocks.iter().any(|new| standing.iter().all(|known| known.class != new.class)) {
            let report = self.report(thread, deadlocks);
            self.deliver(&report);
            if is_proven || (self.deny && report.findings().has_new()) {
                std::process::exit(FINDINGS);
            }
            *standing = deadlocks.to_vec();
        }
    }

    fn at_exit(&self, thread: &Thread, code: i32) -> i32 {
        // The lock stays taken, so that this report is the last.
        let standing = parking_lot::MutexGuard::leak(thread.mutator().blocked(|| self.standing.lock()));
        let report = self.report(thread, standing);
        // Ctrl-C after a probable deadlock has nothing to add to the report that is already there.
        let is_stuck = report.hazards.iter().any(|it| matches!(it.facts, Facts::Deadlock { .. }) && !it.has_timeout);
        let is_delivered = is_stuck || self.deliver(&report);
        // A misspelled filter must not turn a gate into one that always opens.
        let denies_nothing = self.deny && report.filter_matches_nothing();
        if report.order_differs() || (self.deny && report.findings().has_new()) {
            FINDINGS
        } else if (is_delivered && !denies_nothing) || code != 0 {
            code
        } else {
            NOT_STARTED
        }
    }

    /// Writes the report, or else says why it could not. Tells whether it could.
    fn deliver(&self, report: &Report) -> bool {
        let outcome = self.write(report);
        if let Some(warning) = report.filter_warning() {
            output::warn(&warning);
        }
        if let Err(error) = &outcome {
            output::print_error(error);
        }
        outcome.is_ok()
    }

    fn write(&self, report: &Report) -> Result<()> {
        match self.format {
            Format::Text => self.output.write_after_program(&report.text(self.output.width()))?,
            Format::Json => self.output.write(&report.json())?,
            Format::Dot => self.output.write(&report.dot())?,
            Format::Html => self.output.write(&report.html())?,
        }
        // A log should show why the command failed, even if the report is in a file.
        if self.output.is_file() {
            let denied = report.findings().new_hazards().filter(|it| self.deny && !it.is_proven_deadlock());
            let proven = report.hazards.iter().filter(|it| it.is_proven_deadlock());
            let hazards = denied.chain(proven).map(|hazard| hazard.text(&self.criteria.sources));
            Output::Stderr.write_styled(&hazards.chain(report.order_text()).collect::<String>())?;
        }
        Ok(())
    }
}
