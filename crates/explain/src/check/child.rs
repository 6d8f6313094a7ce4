//! The parent's side of one first touch.
//!
//! The child's standard output is a pipe. It sends an empty line when its VM has booted, and then its findings as a
//! line of JSON.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use minijvm_sys::signal::{self, SIGBUS, SIGFPE, SIGILL, SIGSEGV};

use super::Runner;
use super::probe::Observed;

/// The child times the initializer itself. It gets this much more to boot and to report, and is then killed.
const GRACE: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How much of the end of its standard error is searched for its last words.
const TAIL_SIZE: u64 = 4096;

pub(super) const INTERRUPTED: &str = "a signal ended the check first";

pub(super) enum Outcome {
    Seen(Observed),
    /// The class is not to blame, so the check cannot pass.
    OwnFailure(String),
}

pub(super) fn touch(runner: &Runner, classes: &[&str]) -> io::Result<Outcome> {
    let stopped = |reason: String| Ok(Outcome::Seen(Observed { stopped: Some(reason), ..Observed::default() }));
    if (runner.signal)().is_some() {
        return stopped(INTERRUPTED.to_owned());
    }
    // This file has no name, so nothing can leave it behind.
    let mut errors = tempfile::tempfile()?;
    let mut command = (runner.command)(classes);
    // In a group of its own, whatever the initializer starts can be ended with it.
    command.process_group(0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
    let mut child = command.spawn()?;
    let pipe = BufReader::new(child.stdout.take().expect("it is piped"));
    let lines = receive(runner, pipe);
    signal::kill_group(child.id());
    let status = child.wait()?;

    let Some(lines) = lines? else {
        let is_interrupted = (runner.signal)().is_some();
        return stopped(if is_interrupted { INTERRUPTED } else { "its process stopped answering" }.to_owned());
    };
    if let Some(observed) = lines.get(1).and_then(|json| serde_json::from_slice(json).ok()) {
        return Ok(Outcome::Seen(observed));
    }
    let mut tail = Vec::new();
    errors.seek(SeekFrom::Start(errors.metadata()?.len().saturating_sub(TAIL_SIZE)))?;
    errors.read_to_end(&mut tail)?;
    let last_words = String::from_utf8_lossy(&tail).lines().next_back().map(|line| format!(": {line}"));
    let reason = format!("its process ended with {status}{}", last_words.unwrap_or_default());
    if lines.len() == 1 && is_native_codes_doing(status) { stopped(reason) } else { Ok(Outcome::OwnFailure(reason)) }
}

/// The child's lines, or `None` if its time is up or a signal has come.
fn receive(runner: &Runner, pipe: impl BufRead + Send + 'static) -> io::Result<Option<Vec<Vec<u8>>>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(pipe.split(b'\n').take(2).collect::<io::Result<_>>()))?;
    let started = Instant::now();
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(lines) => return lines.map(Some),
            Err(RecvTimeoutError::Timeout)
                if (runner.signal)().is_none() && started.elapsed() < runner.timeout.saturating_add(GRACE) => {}
            Err(_) => return Ok(None),
        }
    }
}

/// JNI code and `Unsafe` can call `exit` or cause a fault. A kill or an abort is the system's doing, or ours.
fn is_native_codes_doing(status: ExitStatus) -> bool {
    status.signal().is_none_or(|signal| [SIGSEGV, SIGBUS, SIGILL, SIGFPE].contains(&signal))
}
