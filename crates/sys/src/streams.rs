//! The standard streams.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};

/// Keeps standard output for the caller alone. What other code or a child process writes there is then discarded.
pub fn take_stdout() -> io::Result<File> {
    let kept = io::stdout().as_fd().try_clone_to_owned()?;
    let nowhere = File::options().write(true).open("/dev/null")?;
    // SAFETY: standard output stays open throughout, and nothing owns its descriptor.
    let status = unsafe { libc::dup2(nowhere.as_raw_fd(), libc::STDOUT_FILENO) };
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(kept.into()) }
}
