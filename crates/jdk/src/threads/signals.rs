//! Signals. A handler can do almost nothing, so it writes the signal's number to a pipe, and the Signal Dispatcher
//! thread does the rest: a thread dump for SIGQUIT, and `Signal.dispatch` for those that Java code has asked for.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::{mem, ptr};

use libc::{SIG_IGN, c_int, sighandler_t};

use super::{dump, lifecycle, os};
use crate::bus_errors;
use crate::fields::methods;

methods! { "jdk/internal/misc/Signal" { DISPATCH = "dispatch" "(I)V" } }

/// The handler that, to `Signal.handle0`, means "call `Signal.dispatch`".
const JAVA_HANDLER: sighandler_t = 2;
const DISPATCHER_STACK: usize = 1 << 20;

static PIPE: AtomicI32 = AtomicI32::new(-1);

extern "C" fn forward(signal: c_int) {
    // SAFETY: `write` may be called from a handler, and `errno` is left as the interrupted code had it.
    unsafe {
        let errno = *libc::__errno_location();
        libc::write(PIPE.load(Relaxed), ptr::from_ref(&(signal as u8)).cast(), 1);
        *libc::__errno_location() = errno;
    }
}

/// Installs `handler` if there is one, and returns the previous.
fn exchange_handler(signal: c_int, handler: Option<sighandler_t>) -> Option<sighandler_t> {
    let forward = forward as extern "C" fn(c_int) as sighandler_t;
    // SAFETY: all zero is a valid `sigaction`. A handler is ours, a default, or one that this function returned.
    let previous = unsafe {
        let (mut new, mut previous): (libc::sigaction, libc::sigaction) = (mem::zeroed(), mem::zeroed());
        new.sa_flags = libc::SA_RESTART;
        new.sa_sigaction = handler.map_or(0, |handler| if handler == JAVA_HANDLER { forward } else { handler });
        let new = if handler.is_some() { &raw const new } else { ptr::null() };
        (libc::sigaction(signal, new, &mut previous) == 0).then_some(previous.sa_sigaction)?
    };
    Some(if previous == forward { JAVA_HANDLER } else { previous })
}

/// `Signal.handle0`: returns the previous handler, or `None` if the signal cannot be handled.
pub(crate) fn handle(signal: c_int, handler: sighandler_t) -> Option<sighandler_t> {
    match signal {
        libc::SIGBUS | libc::SIGFPE | libc::SIGILL | libc::SIGSEGV | libc::SIGQUIT => None,
        // Whoever started us asked for that, as `nohup` does.
        libc::SIGHUP | libc::SIGINT | libc::SIGTERM if exchange_handler(signal, None) == Some(SIG_IGN) => Some(SIG_IGN),
        _ => exchange_handler(signal, Some(handler)),
    }
}

/// Installs the VM's own handlers, and starts the dispatcher.
pub(super) fn set_up() -> io::Result<()> {
    let (reader, writer) = io::pipe()?;
    PIPE.store(writer.into_raw_fd(), Relaxed);
    os::spawn(DISPATCHER_STACK, || dispatch_forever(reader))?;
    exchange_handler(libc::SIGQUIT, Some(JAVA_HANDLER));
    // The write that caused one of these fails too. Child processes would inherit `SIG_IGN`, but not a handler.
    extern "C" fn disregard(_: c_int) {}
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        exchange_handler(signal, Some(disregard as *const () as sighandler_t));
    }
    bus_errors::install_handler();
    Ok(())
}

/// Most programs never get a signal, so this becomes a Java thread only at the first.
fn dispatch_forever(mut pipe: PipeReader) {
    const NAME: &str = "Signal Dispatcher";
    os::set_own_name(NAME);
    let mut attached = None;
    let mut number = [0];
    while pipe.read_exact(&mut number).is_ok() {
        let signal = c_int::from(number[0]);
        match &attached {
            None => attached = lifecycle::attach(Some(NAME), &|_| lifecycle::system_group(), true),
            Some(thread) => thread.mutator().leave_native(),
        }
        let Some(thread) = &attached else {
            give_up(signal);
            continue;
        };
        let scope = thread.mutator().scope();
        if signal == libc::SIGQUIT {
            dump::print(thread);
        } else if DISPATCH.call(thread, &[signal.into()]).is_err() {
            thread.take_exception();
            give_up(signal);
        }
        drop(scope);
        thread.mutator().enter_native();
    }
}

/// With no memory left to run a handler, Ctrl-C must still end the program.
fn give_up(signal: c_int) {
    _ = writeln!(io::stderr(), "minijvm: cannot handle signal {signal}: out of memory");
    if matches!(signal, libc::SIGHUP | libc::SIGINT | libc::SIGTERM) {
        exchange_handler(signal, Some(libc::SIG_DFL));
        raise(signal);
    }
}

pub(crate) fn raise(signal: c_int) {
    // SAFETY: `raise` has no preconditions.
    unsafe { libc::raise(signal) };
}
