//! The parent's side of one first touch.

use std::fs::{self, File};
use std::io;
use std::process::{Child, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::Runner;
use super::probe::Findings;

/// The child times the initializer itself. It gets this much more to boot and to report, and is then killed.
const GRACE: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub(super) fn touch(runner: &Runner, class: &str) -> io::Result<Findings> {
    let folder = tempfile::Builder::new().prefix("minijvm-check").tempdir()?;
    let (findings, errors) = (folder.path().join("findings"), folder.path().join("errors"));
    let mut command = (runner.command)(class, &findings);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&errors)?).spawn()?;
    let status = wait(&mut child, runner.timeout.saturating_add(GRACE))?;

    let written = fs::read(&findings).ok().and_then(|json| serde_json::from_slice(&json).ok());
    Ok(written.unwrap_or_else(|| {
        let errors = fs::read(&errors).unwrap_or_default();
        let last_words = String::from_utf8_lossy(&errors).lines().next_back().map(|line| format!(": {line}"));
        let reason = format!("its process ended with {status}{}", last_words.unwrap_or_default());
        Findings { stopped: Some(reason), ..Findings::default() }
    }))
}

fn wait(child: &mut Child, limit: Duration) -> io::Result<ExitStatus> {
    let started = Instant::now();
    while child.try_wait()?.is_none() && started.elapsed() < limit {
        std::thread::sleep(POLL_INTERVAL);
    }
    child.kill()?;
    child.wait()
}
