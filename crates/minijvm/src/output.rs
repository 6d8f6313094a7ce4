//! Where reports and messages go. Nothing here panics on a closed pipe or a full disk, as `println!` would.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct OutputArgs {
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    output: Option<PathBuf>,
}

pub enum Output {
    Stdout,
    Stderr,
    /// A copy of standard error, which stays open if the Java program closes `System.err`.
    KeptStderr(File),
    File(PathBuf, File),
}

impl OutputArgs {
    /// Opens the file, so that a wrong path shows before the work starts. Its content stays until a report is written.
    pub fn open(&self, default: Output) -> Result<Output> {
        let Some(path) = &self.output else { return Ok(default) };
        let file = File::options().create(true).append(true).open(path);
        Ok(Output::File(path.clone(), file.with_context(|| format!("cannot write {}", path.display()))?))
    }
}

impl Output {
    pub fn kept_stderr() -> Result<Output> {
        let copy = io::stderr().as_fd().try_clone_to_owned().context("cannot write to standard error")?;
        Ok(Output::KeptStderr(copy.into()))
    }

    /// Writes a whole report as it is. In a file it replaces what was there.
    pub fn write(&self, report: &str) -> Result<()> {
        self.deliver(report, &mut io::stdout(), &mut io::stderr())
    }

    /// Writes a whole report that has ANSI styles. They reach only a terminal, and only if `NO_COLOR` allows.
    pub fn write_styled(&self, report: &str) -> Result<()> {
        let plain = || anstream::adapter::strip_str(report).to_string();
        match self {
            Output::File(..) => self.write(&plain()),
            Output::KeptStderr(file) if AutoStream::choice(file) == ColorChoice::Never => self.write(&plain()),
            Output::KeptStderr(_) => self.write(report),
            _ => self.deliver(report, &mut anstream::stdout(), &mut anstream::stderr()),
        }
    }

    fn deliver(&self, report: &str, stdout: &mut dyn Write, stderr: &mut dyn Write) -> Result<()> {
        let send =
            |sink: &mut dyn Write| ignore_closed_pipe(sink.write_all(report.as_bytes()).and_then(|()| sink.flush()));
        match self {
            Output::Stdout => send(stdout).context("cannot write to standard output"),
            Output::Stderr => send(stderr).context("cannot write to standard error"),
            Output::KeptStderr(file) => send(&mut &*file).context("cannot write to standard error"),
            Output::File(path, file) => {
                empty(file).and_then(|()| send(&mut &*file)).with_context(|| format!("cannot write {}", path.display()))
            }
        }
    }
}

/// A pipe or a device has no content to remove.
fn empty(file: &File) -> io::Result<()> {
    if file.metadata()?.is_file() { file.set_len(0) } else { Ok(()) }
}

/// A reader that has gone, as after `| head`, has all that it wanted.
pub fn ignore_closed_pipe(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

pub fn print_error(error: &anyhow::Error) {
    print_note(&format!("error: {error:#}"));
}

/// Prints a line on standard error. It may quote the user's text, so control characters are spelled out.
pub fn print_note(line: &str) {
    // There is nowhere left to report that standard error has failed.
    let _ = Output::Stderr.write(&format!("{}\n", minijvm_explain::terminal::printable(line)));
}
