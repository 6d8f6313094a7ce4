//! Signals. A handler can do almost nothing, so it writes the signal's number to a pipe, and the Signal Dispatcher
//! thread does the rest: a thread dump for SIGQUIT, and `Signal.dispatch` for those that Java code has asked for.

use std::ffi::c_int;
use std::io::{self, PipeReader, Read, Write};

use minijvm_interpreter::Thread;
pub(crate) use minijvm_sys::signal::raise;
use minijvm_sys::signal::{
    self, Action, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM, SIGUSR2, SIGXFSZ,
};
use minijvm_sys::{bus_error, thread as os};

use super::{dump, lifecycle};
use crate::fields::methods;
use crate::{extension_point, jdk};

methods! { "jdk/internal/misc/Signal" { DISPATCH = "dispatch" "(I)V" } }

/// The handler that, to `Signal.handle0`, means "call `Signal.dispatch`".
const JAVA_HANDLER: usize = 2;
const DISPATCHER_STACK: usize = 1 << 20;

/// The signals that run the shutdown hooks.
const SHUTDOWN: [c_int; 3] = [SIGHUP, SIGINT, SIGTERM];
/// The signals that Java code may not handle.
const RESERVED: [c_int; 4] = [SIGFPE, SIGILL, SIGSEGV, SIGQUIT];

/// `Signal.handle0`: returns the previous handler, or `None` if the signal cannot be handled.
///
/// # Safety
/// `handler` is `SIG_DFL`, `SIG_IGN`, [`JAVA_HANDLER`] or one that this function returned.
pub(crate) unsafe fn handle(signal: c_int, handler: usize) -> Option<usize> {
    if RESERVED.contains(&signal) || (SHUTDOWN.contains(&signal) && jdk().options.reduce_signals) {
        return None;
    }
    // Whoever started us asked for that, as `nohup` does.
    if SHUTDOWN.contains(&signal) && signal::action(signal) == Some(Action::IGNORE) {
        return Some(Action::IGNORE.bits());
    }
    let action = match handler {
        JAVA_HANDLER => Action::forward(),
        // SAFETY: the caller's promise.
        _ => unsafe { Action::from_bits(handler) },
    };
    let previous = signal::set_action(signal, action)?;
    Some(if previous == Action::forward() { JAVA_HANDLER } else { previous.bits() })
}

/// Installs the VM's own handlers, and starts the dispatcher.
pub(super) fn set_up() -> io::Result<()> {
    let pipe = signal::open_pipe()?;
    // The write that caused one of the first two fails too. HotSpot uses the third, and so survives it.
    for signal in [SIGPIPE, SIGXFSZ, SIGUSR2] {
        // A handler that a preloaded library or an embedding program has installed stays.
        if matches!(signal::action(signal), Some(Action::DEFAULT | Action::IGNORE)) {
            signal::set_action(signal, Action::disregard());
        }
    }
    // Buffers and memory segments may lie in a mapped file that was truncated. The VM's own accesses to them go through
    // `bus_error::attempt`, so that the error becomes an exception. The message is for any other access.
    bus_error::install_handler(
        "minijvm: bus error in native code: was a mapped file or the JDK truncated, or is the disk full?\n",
    );
    // Every later thread inherits this one's mask, which is that of whoever started the process.
    signal::unblock(&[SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGUSR2]);
    if !jdk().options.reduce_signals {
        signal::set_action(SIGQUIT, Action::forward());
        signal::unblock(&[SIGHUP, SIGINT, SIGTERM, SIGQUIT]);
    }
    os::spawn(DISPATCHER_STACK, || dispatch_forever(pipe))
}

/// Most programs never get a signal, so this becomes a Java thread only at the first.
fn dispatch_forever(mut pipe: PipeReader) {
    const NAME: &str = "Signal Dispatcher";
    os::set_own_name(NAME);
    let mut next_signal = || {
        let mut number = [0];
        pipe.read_exact(&mut number).ok().map(|()| c_int::from(number[0]))
    };
    while let Some(signal) = next_signal() {
        let Some(thread) = lifecycle::attach(Some(NAME), &lifecycle::system_group, true) else {
            give_up(signal);
            continue;
        };
        dispatch(&thread, signal);
        while let Some(signal) = thread.mutator().blocked(&mut next_signal) {
            dispatch(&thread, signal);
        }
        return lifecycle::detach(thread);
    }
}

fn dispatch(thread: &Thread, signal: c_int) {
    let thread = &*thread.scope();
    if signal == SIGQUIT {
        if !extension_point::installed().is_some_and(|extension| extension.takes_quit_signal(thread)) {
            dump::print_thread_dump(thread);
        }
    } else if DISPATCH.call(thread, &[signal.into()]).is_err() {
        thread.take_exception();
        give_up(signal);
    }
}

/// With no memory left to run a handler, Ctrl-C must still end the program.
fn give_up(signal: c_int) {
    _ = writeln!(io::stderr(), "minijvm: cannot handle signal {signal}: out of memory");
    if SHUTDOWN.contains(&signal) {
        if let Some(extension) = extension_point::installed() {
            extension.aborting();
        }
        signal::set_action(signal, Action::DEFAULT);
        raise(signal);
    }
}
