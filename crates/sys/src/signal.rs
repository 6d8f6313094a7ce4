//! Signals. A handler can do almost nothing, so the ones here only write: to a pipe, or their last words.

use std::ffi::c_int;
use std::io::{self, PipeReader};
use std::os::fd::IntoRawFd;
use std::sync::OnceLock;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{mem, ptr};

pub use libc::{SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM, SIGUSR2, SIGXFSZ};

/// The end that [`Action::forward`] writes to.
static PIPE: AtomicI32 = AtomicI32::new(-1);

/// What happens when a signal arrives.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Action(libc::sighandler_t);

impl Action {
    pub const DEFAULT: Action = Action(libc::SIG_DFL);
    /// Nothing happens, in child processes too.
    pub const IGNORE: Action = Action(libc::SIG_IGN);

    /// Nothing happens, but child processes get the default action.
    pub fn disregard() -> Action {
        extern "C" fn handler(_: c_int) {}
        Action(handler as *const () as usize)
    }

    /// The signal's number is written, as one byte, to the pipe of [`open_pipe`].
    pub fn forward() -> Action {
        // Actions are compared by address, so there must be one copy of this.
        #[inline(never)]
        extern "C" fn handler(signal: c_int) {
            let number = signal as u8;
            // SAFETY: `write` may be called from a handler, and `errno` is left as the interrupted code had it.
            unsafe {
                let errno = *libc::__errno_location();
                libc::write(PIPE.load(Acquire), (&raw const number).cast(), 1);
                *libc::__errno_location() = errno;
            }
        }
        Action(handler as *const () as usize)
    }

    /// # Safety
    /// `bits` came from [`Action::bits`], or is the address of a C function that may run as a handler.
    pub unsafe fn from_bits(bits: usize) -> Action {
        Action(bits)
    }

    /// As C has it: `SIG_DFL`, `SIG_IGN` or a function's address.
    pub fn bits(self) -> usize {
        self.0
    }
}

/// Opens the pipe that forwarded signals go to from now on.
pub fn open_pipe() -> io::Result<PipeReader> {
    let (reader, writer) = io::pipe()?;
    PIPE.store(writer.into_raw_fd(), Release);
    Ok(reader)
}

/// `None` if there is no such signal.
pub fn action(signal: c_int) -> Option<Action> {
    // SAFETY: all zero is a valid `sigaction`, and nothing is installed.
    unsafe {
        let mut present: libc::sigaction = mem::zeroed();
        let status = libc::sigaction(signal, ptr::null(), &mut present);
        (status == 0).then_some(Action(present.sa_sigaction))
    }
}

/// The signals that ask a process to end, but for any that it was started to ignore, as under `nohup`.
pub fn requests_to_end() -> impl Iterator<Item = c_int> {
    [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| action(signal) != Some(Action::IGNORE))
}

/// Returns the previous action, or `None` if the signal cannot be handled. Interrupted system calls go on.
pub fn set_action(signal: c_int, action: Action) -> Option<Action> {
    // SAFETY: every `Action` is fit to run. One that takes only the signal's number overlooks the other arguments.
    unsafe { install(signal, action.0, libc::SA_RESTART | libc::SA_SIGINFO) }
}

/// Lets the calling thread, and those that it starts, receive `signals`. A process inherits which ones are blocked.
pub fn unblock(signals: &[c_int]) {
    // SAFETY: all zero is an empty set, and the pointers are to it.
    unsafe {
        let mut set: libc::sigset_t = mem::zeroed();
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, ptr::null_mut());
    }
}

/// # Safety
/// `handler` may run as a handler, and has the form that `flags` asks for.
pub(crate) unsafe fn install(signal: c_int, handler: libc::sighandler_t, flags: c_int) -> Option<Action> {
    // SAFETY: all zero is a valid `sigaction`.
    unsafe {
        let (mut new, mut previous): (libc::sigaction, libc::sigaction) = (mem::zeroed(), mem::zeroed());
        new.sa_sigaction = handler;
        new.sa_flags = flags;
        let status = libc::sigaction(signal, &new, &mut previous);
        (status == 0).then_some(Action(previous.sa_sigaction))
    }
}

/// Sends a signal to the calling thread.
pub fn raise(signal: c_int) {
    // SAFETY: `raise` has no preconditions.
    unsafe { libc::raise(signal) };
}

/// Kills every process in the group that `leader` started.
pub fn kill_group(leader: u32) {
    // SAFETY: `killpg` has no preconditions.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

/// Has a segmentation fault print `last_words` before it ends the process.
pub fn explain_segmentation_faults(last_words: &'static str) {
    static LAST_WORDS: OnceLock<&str> = OnceLock::new();
    extern "C" fn handler(signal: c_int) {
        die(signal, &LAST_WORDS);
    }
    LAST_WORDS.get_or_init(|| last_words);
    // SAFETY: the handler takes a signal's number, and calls only what a handler may.
    unsafe { install(SIGSEGV, handler as *const () as usize, libc::SA_ONSTACK) };
}

/// For the handler of a fault: writes to standard error, and lets `signal` end the process once the handler returns.
pub(crate) fn die(signal: c_int, last_words: &OnceLock<&str>) {
    if let Some(text) = last_words.get() {
        // SAFETY: the pointer and the length are of one string.
        unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
    }
    set_action(signal, Action::DEFAULT);
    raise(signal);
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn a_forwarded_signal_arrives_in_the_pipe() {
        let mut pipe = open_pipe().unwrap();
        set_action(libc::SIGUSR1, Action::forward()).unwrap();
        assert_eq!(action(libc::SIGUSR1), Some(Action::forward()));
        raise(libc::SIGUSR1);
        let mut number = [0];
        pipe.read_exact(&mut number).unwrap();
        assert_eq!(number, [libc::SIGUSR1 as u8]);
        assert_eq!(set_action(libc::SIGKILL, Action::IGNORE), None);
    }
}
