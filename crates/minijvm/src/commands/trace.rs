//! `minijvm trace`: runs a program, and reports each bytecode of its own classes.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use minijvm_explain::sources::Sources;
use minijvm_interpreter::Thread;
use minijvm_jdk::{Launch, Vm, has_found_main, on_exit};
use minijvm_study::selection::Selection;
use minijvm_study::trace::Tracer;

use super::NOT_STARTED;
use super::run::DEADLOCK_WATCH;
use crate::output::{self, Output, OutputArgs};
use crate::program::{Program, ProgramArgs};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Trace only this package, class or method, such as com.example.Main.run; may be repeated
    #[arg(long, value_name = "NAME", value_parser = Selection::parse_name)]
    only: Vec<String>,
    /// End the recording after this many steps, and let the program go on
    #[arg(long, value_name = "STEPS", default_value = "10000", value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
    /// The report's format [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArgs,
    /// Folders, joined by `:`, in which to look for source files before the usual ones
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::DirPath)]
    source_path: Vec<String>,
    #[command(flatten)]
    program: ProgramArgs,
}

#[derive(Clone, Copy, PartialEq, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Html,
}

struct Session {
    tracer: Tracer,
    program: String,
    sources: Sources,
    output: Output,
    format: Format,
}

static SESSION: OnceLock<Session> = OnceLock::new();

pub fn run(args: Args) -> Result<i32> {
    let Some(program) = args.program.prepare()? else { return Ok(0) };
    let session = Session {
        tracer: Tracer::new(Selection::new(&args.only), args.limit as usize, &DEADLOCK_WATCH),
        program: program.name.clone(),
        sources: Sources::new(&args.source_path)?.or_in(own_folder(&program)),
        output: args.output.open(Output::kept_stderr()?)?,
        format: args.output.format(args.format),
    };
    let session = SESSION.get_or_init(|| session);
    program.run(|options| {
        let vm = Vm::boot_observed(options, &session.tracer)?;
        on_exit(|thread, code| SESSION.wait().at_exit(thread, code));
        Ok(vm)
    })
}

/// A learner's sources lie where the program does.
fn own_folder(program: &Program) -> Option<&Path> {
    match &program.launch {
        Launch::Source(file) => file.parent(),
        _ => program.options.class_path.first().map(|entry| entry.as_path()),
    }
}

impl Session {
    fn at_exit(&self, thread: &Thread, code: i32) -> i32 {
        let trace = self.tracer.finish(thread);
        // The launcher has said what is wrong, and an earlier trace in the file is worth more than this one.
        if !has_found_main() {
            return code;
        }
        let outcome = match self.format {
            Format::Text => self.output.write_after_program(&trace.text(&self.sources, self.output.width())),
            Format::Json => self.output.write(&trace.json()),
            Format::Html => self.output.write(&trace.html(&self.program, &self.sources)),
        };
        if let Some(note) = trace.limit_note().filter(|_| self.output.is_file()) {
            output::print_note(&format!("note: {note}"));
        }
        if let Some(warning) = trace.filter_warning() {
            output::warn(&warning);
        }
        let Err(error) = outcome else { return code };
        output::print_error(&error);
        if code == 0 { NOT_STARTED } else { code }
    }
}
