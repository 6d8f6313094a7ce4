//! Where reports and messages go. Nothing here panics on a closed pipe or a full disk, as `println!` would.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use clap::ValueEnum;
use minijvm_explain::terminal;
use minijvm_jdk::BootError;
use minijvm_sys::encoding;
use rustix::termios::tcgetwinsize;

/// Below this, wrapped text is harder to read than what the terminal makes of long lines.
const NARROWEST: usize = 20;

#[derive(clap::Args)]
#[group(skip)]
pub struct OutputArgs {
    /// Write the report to this file; %p stands for the process id
    #[arg(short, long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    output: Option<String>,
}

pub enum Output {
    Stdout,
    Stderr,
    /// A copy of standard error, which stays open if the Java program closes `System.err`.
    KeptStderr(File),
    File(String, File),
}

impl OutputArgs {
    /// The format to write. With none `chosen` it is text, which gets a warning if the file's name promises another.
    pub fn format<Format: ValueEnum + Default>(&self, chosen: Option<Format>) -> Format {
        chosen.unwrap_or_else(|| {
            self.expect_text(|name| Format::from_str(name, false).is_ok());
            Format::default()
        })
    }

    /// Warns if the file's name promises a format other than text. The command may or may not have that one.
    pub fn expect_text(&self, has_format: impl Fn(&str) -> bool) {
        let Some(path) = &self.output else { return };
        let promised = match &*path.rsplit_once('.').unwrap_or_default().1.to_lowercase() {
            "html" | "htm" => "html",
            "dot" | "gv" => "dot",
            "json" => "json",
            "sarif" => "sarif",
            _ => return,
        };
        if has_format(promised) {
            warn(&format!("{path} will hold plain text; add `--format {promised}`"));
        } else {
            warn(&format!("{path} will hold plain text: this command cannot write {promised}"));
        }
    }

    pub fn open(&self, default: Output) -> Result<Output> {
        self.output.as_deref().map_or(Ok(default), Output::file)
    }

    /// Whether the report would replace the file at `other`.
    pub fn is_same_file(&self, other: &str) -> bool {
        let identity = |path: &str| std::fs::metadata(encoding::encode(path)).ok().map(|it| (it.dev(), it.ino()));
        let own = self.output.as_deref().and_then(|typed| identity(&path_for(typed)));
        own.is_some_and(|own| Some(own) == identity(other))
    }
}

fn path_for(typed: &str) -> String {
    typed.replace("%p", &std::process::id().to_string())
}

impl Output {
    /// Opens the file, so that a wrong path shows before the work starts. Its content stays until a report is written.
    pub fn file(typed: &str) -> Result<Output> {
        let path = path_for(typed);
        let opened = File::options().create(true).append(true).open(encoding::encode(&path));
        let file = opened.with_context(|| format!("cannot write {path}"))?;
        Ok(Output::File(path, file))
    }

    pub fn kept_stderr() -> Result<Output> {
        let copy = io::stderr().as_fd().try_clone_to_owned().context("cannot write to standard error")?;
        Ok(Output::KeptStderr(copy.into()))
    }

    pub fn is_file(&self) -> bool {
        matches!(self, Output::File(..))
    }

    /// How many columns a line may take: `COLUMNS`, or else the terminal's width, if this is one.
    pub fn width(&self) -> Option<usize> {
        let size = || match self {
            Output::Stdout => tcgetwinsize(io::stdout()),
            Output::Stderr => tcgetwinsize(io::stderr()),
            Output::KeptStderr(file) | Output::File(_, file) => tcgetwinsize(file),
        };
        let wanted = std::env::var("COLUMNS").ok().and_then(|columns| columns.trim().parse().ok());
        wanted.or_else(|| size().ok().map(|size| size.ws_col.into())).filter(|&width| width >= NARROWEST)
    }

    /// Writes a whole report as it is. In a file it replaces what was there.
    pub fn write(&self, report: &str) -> Result<()> {
        self.deliver(report, &mut io::stdout(), &mut io::stderr())
    }

    /// Writes a whole report that has ANSI styles, within the [width](Self::width). The styles reach only a terminal,
    /// and only if `NO_COLOR` allows.
    pub fn write_styled(&self, report: &str) -> Result<()> {
        let fitted = self.width().map(|width| terminal::fitted(report, width));
        let report = fitted.as_deref().unwrap_or(report);
        let plain = || anstream::adapter::strip_str(report).to_string();
        match self {
            Output::File(..) => self.write(&plain()),
            Output::KeptStderr(file) if AutoStream::choice(file) == ColorChoice::Never => self.write(&plain()),
            Output::KeptStderr(_) => self.write(report),
            _ => self.deliver(report, &mut anstream::stdout(), &mut anstream::stderr()),
        }
    }

    /// The same, but outside a file a blank line sets the report off from what the program has printed.
    pub fn write_after_program(&self, report: &str) -> Result<()> {
        if self.is_file() { self.write_styled(report) } else { self.write_styled(&format!("\n{report}")) }
    }

    fn deliver(&self, report: &str, stdout: &mut dyn Write, stderr: &mut dyn Write) -> Result<()> {
        let send =
            |sink: &mut dyn Write| ignore_closed_pipe(sink.write_all(report.as_bytes()).and_then(|()| sink.flush()));
        match self {
            Output::Stdout => send(stdout).context("cannot write to standard output"),
            Output::Stderr => send(stderr).context("cannot write to standard error"),
            Output::KeptStderr(file) => send(&mut &*file).context("cannot write to standard error"),
            Output::File(path, file) => {
                make_room(file, report).and_then(|()| send(&mut &*file)).with_context(|| format!("cannot write {path}"))
            }
        }
    }
}

/// Empties a file, but only once the disk has taken `report` too: the file may be the only copy of a baseline.
fn make_room(mut file: &File, report: &str) -> io::Result<()> {
    let before = file.metadata()?;
    // A pipe or a device has no content to remove.
    if !before.is_file() || before.len() == 0 {
        return Ok(());
    }
    let trial = file.write_all(report.as_bytes());
    file.set_len(if trial.is_ok() { 0 } else { before.len() })?;
    trial
}

/// A reader that has gone, as after `| head`, has all that it wanted.
pub fn ignore_closed_pipe(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// A mistake that is worded as `java` words it, because scripts and test suites look for those words.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LauncherError(pub String);

pub fn print_error(error: &anyhow::Error) {
    let label = if error.is::<LauncherError>() { "Error" } else { "error" };
    let text = format!("{label}: {error:#}");
    match error.downcast_ref() {
        Some(BootError::Exception(_)) => print_line(&printable_stack_trace(&text)),
        _ => print_note(&text),
    }
}

/// Spells out control characters, except those that start the line of a frame or a cause.
fn printable_stack_trace(text: &str) -> String {
    const CAUSE: &str = "\nCaused by: ";
    const FRAME: &str = "\n\tat ";
    let printable = |exception: &str| Vec::from_iter(exception.split(FRAME).map(terminal::printable)).join(FRAME);
    Vec::from_iter(text.split(CAUSE).map(printable)).join(CAUSE)
}

pub fn warn(message: &str) {
    print_note(&format!("warning: {message}"));
}

/// Prints a line on standard error. It may quote the user's text, so control characters are spelled out.
pub fn print_note(line: &str) {
    print_line(&terminal::printable(line));
}

fn print_line(line: &str) {
    // There is nowhere left to report that standard error has failed.
    let _ = Output::Stderr.write(&format!("{line}\n"));
}
