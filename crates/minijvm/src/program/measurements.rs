//! The options that measure a run, and their reports at its end.

use std::sync::OnceLock;

use anyhow::{Context, Result};
use minijvm_interpreter::Thread;
use minijvm_interpreter::probing::Prober;
use minijvm_jdk::Options;
use minijvm_study::profile::Sampler;
use minijvm_study::selection::Selection;
use minijvm_study::statistics::Counter;
use minijvm_study::{optimized, probers};

use crate::output::{self, Output};

#[derive(clap::Args)]
#[group(skip)]
pub struct MeasurementArgs {
    /// At exit, print counts of instructions, methods, classes and collections; `=all` lists every method
    #[arg(long, value_name = "all", num_args = 0..=1, require_equals = true, default_missing_value = "brief")]
    #[arg(value_parser = ["brief", "all"], hide_possible_values = true)]
    stats: Option<String>,
    /// Sample where the time goes, and write a flame graph to a .svg file or folded stacks to any other
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    profile: Option<String>,
    /// At exit, print the optimized code of this method, class or package, and what was inlined; may be repeated
    #[arg(long, value_name = "METHOD", value_parser = Selection::parse_name)]
    show_optimized: Vec<String>,
}

struct Measurements {
    stderr: Output,
    /// With whether to list everything.
    counter: Option<(Counter, bool)>,
    profile: Option<ProfileRequest>,
    optimized: Option<Selection>,
}

struct ProfileRequest {
    sampler: Sampler,
    file: Output,
    /// It has one if it is a flame graph.
    title: Option<String>,
}

static MEASUREMENTS: OnceLock<Measurements> = OnceLock::new();

impl MeasurementArgs {
    /// Has the VM that boots with `options` measured. It `compiles_first` if the program is a source file.
    pub fn start(&self, options: &mut Options, program: &str, compiles_first: bool) -> Result<()> {
        if self.stats.is_none() && self.profile.is_none() && self.show_optimized.is_empty() {
            return Ok(());
        }
        let wanted = Measurements {
            stderr: Output::kept_stderr()?,
            counter: self.stats.as_ref().map(|detail| (Counter::new(compiles_first), detail == "all")),
            profile: self.profile.as_deref().map(|path| ProfileRequest::open(path, program)).transpose()?,
            optimized: (!self.show_optimized.is_empty()).then(|| Selection::new(&self.show_optimized)),
        };
        let Measurements { counter, profile, .. } = MEASUREMENTS.get_or_init(|| wanted);
        let counter = counter.as_ref().map(|(counter, _)| counter as &dyn Prober);
        let sampler = profile.as_ref().map(|profile| &profile.sampler as &dyn Prober);
        options.prober = probers::joined(counter.into_iter().chain(sampler).collect());
        minijvm_jdk::on_exit(|thread, code| MEASUREMENTS.wait().report(thread, code));
        Ok(())
    }
}

impl Measurements {
    /// A profile that cannot be written fails a run that went well.
    fn report(&self, thread: &Thread, code: i32) -> i32 {
        // With `--profile Main.class 25`, the file is the program, and must stay.
        if !minijvm_jdk::has_found_main() {
            return code;
        }
        let counts = self.counter.as_ref().map(|(counter, whole)| counter.report(thread, *whole));
        let written = self.profile.as_ref().map_or(Ok(()), |profile| profile.write(thread));
        let code_shown = self.optimized.as_ref().map(|selection| optimized::report(thread, selection));
        // There is nowhere left to report that standard error has failed.
        let _ = self.stderr.write_styled(&String::from_iter(code_shown.into_iter().chain(counts)));
        let Err(error) = written else { return code };
        output::print_error(&error);
        if code == 0 { 1 } else { code }
    }
}

impl ProfileRequest {
    fn open(path: &str, program: &str) -> Result<ProfileRequest> {
        let file = Output::file(path).context("--profile")?;
        let title = path.to_lowercase().ends_with(".svg").then(|| format!("Processor time of {program}"));
        Ok(ProfileRequest { sampler: Sampler::default(), file, title })
    }

    fn write(&self, thread: &Thread) -> Result<()> {
        let profile = self.sampler.profile(thread);
        if let Some(warning) = profile.warning() {
            output::warn(&warning);
        }
        match &self.title {
            Some(title) => self.file.write(&profile.flame_graph(title)?),
            None => self.file.write(&profile.folded()),
        }
    }
}
