//! The subcommands. Each has a module with an `Args` for clap and a `run` that returns the exit code.

mod check;
mod criteria;
mod explain;
mod generate;
mod home;
mod input;
mod inspect;
mod run;
mod trace;
mod verify;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::home::Role;
use crate::output::Output;
use crate::{advice, arguments, locale, output};

/// The exit code of `java`, and so of the commands that run a program, when it cannot be started.
const NOT_STARTED: i32 = 1;
/// The exit code of the other commands on a wrong call or unreadable input.
const WRONG_CALL: i32 = 2;
/// The exit code when a command finds what it looks for.
const FINDINGS: i32 = 3;

/// A fast JVM bytecode interpreter that explains class initialization
#[derive(Parser)]
#[command(name = "minijvm", version, disable_version_flag = true)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true, arg_required_else_help = true)]
#[command(override_usage = run::USAGE, after_help = run::OTHER_FLAGS)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Args,
    /// Print the manual page or a shell's completions
    #[arg(long, value_name = "WHAT", exclusive = true, help_heading = "Packaging")]
    generate: Option<generate::Kind>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program, even one whose main class has a subcommand's name
    #[command(after_help = run::OTHER_FLAGS)]
    Run(run::Args),
    /// Run a program, and report the order of its static initializers and their hazards
    #[command(after_help = run::OTHER_FLAGS)]
    Explain(explain::Args),
    /// Run a program, and show each bytecode of its classes, with the frame and the VM's own events
    #[command(after_help = run::OTHER_FLAGS)]
    Trace(trace::Args),
    /// Run each class's static initializer as the first one, and report the hazards that appear
    #[command(long_about = check::ABOUT)]
    Check(check::Args),
    /// Show a class as the VM holds it: layout, statics and method tables. Nothing is initialized
    Inspect(inspect::Args),
    /// Link jars, folders or class files without running them, and list what would fail
    Verify(verify::Args),
    /// Make a JAVA_HOME whose java, javac and other tools run on minijvm, for Maven, Gradle and the like
    Home(home::Args),
}

/// Carries out a command line, given without the program's name, and returns the exit code.
pub fn dispatch(words: Vec<String>) -> i32 {
    let mut grammar = Cli::command();
    let mut scanner = arguments::Scanner::new(&grammar);
    crate::home::warn_if_outdated();
    let respelled = match Role::of_this_process() {
        Role::Minijvm => scanner.respell(words, &["home", "trace"]),
        Role::Java => scanner.respell(words, &advice::SUBCOMMANDS),
        Role::Tool(name) => crate::home::command_line_of(name, words).and_then(|words| scanner.respell_for_tool(words)),
    };
    let failure = if scanner.runs_a_program() { NOT_STARTED } else { WRONG_CALL };
    let wants_help_on_stderr = scanner.wants_help_on_stderr();
    let outcome = respelled.and_then(|words| {
        // SAFETY: only a command starts threads, and none has run yet.
        unsafe { locale::widen_for(&words) };
        let matches = grammar.try_get_matches_from_mut(words);
        match matches.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches)) {
            Ok(cli) => cli.run(),
            Err(help) if wants_help_on_stderr && !help.use_stderr() => {
                Output::Stderr.write_styled(&help.render().ansi().to_string()).map(|()| 0)
            }
            Err(help_or_error) => {
                output::ignore_closed_pipe(help_or_error.print())?;
                Ok(if help_or_error.use_stderr() { failure } else { 0 })
            }
        }
    });
    outcome.unwrap_or_else(|error| {
        output::print_error(&error);
        failure
    })
}

impl Cli {
    fn run(self) -> anyhow::Result<i32> {
        if let Some(kind) = self.generate {
            return generate::run(kind, Cli::command());
        }
        match self.command.unwrap_or(Command::Run(self.run)) {
            Command::Run(args) => run::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Trace(args) => trace::run(args),
            Command::Home(args) => home::run(args),
            Command::Check(args) => check::run(args),
            Command::Inspect(args) => inspect::run(args),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_grammar_is_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }

    #[test]
    fn each_subcommand_can_be_suggested() {
        let mut grammar = <super::Cli as clap::CommandFactory>::command();
        grammar.build();
        assert!(grammar.get_subcommands().map(|command| command.get_name()).eq(crate::advice::SUBCOMMANDS));
    }
}
