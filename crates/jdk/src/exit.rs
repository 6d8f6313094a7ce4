//! The end of the process.

use std::io::{self, Write};

use minijvm_interpreter::Thread;
use parking_lot::Mutex;

use crate::stack_trace;

/// Given the exit code, returns the one to use.
type ExitHook = fn(&Thread, i32) -> i32;

static HOOKS: Mutex<Vec<ExitHook>> = Mutex::new(Vec::new());

/// Held for good by the first thread to end the VM, so that a second cannot cut its hooks short.
static ENDING: Mutex<()> = Mutex::new(());

/// Internal: adds a hook that runs once when the VM exits or halts, after any of Java's shutdown hooks.
pub fn on_exit(hook: ExitHook) {
    HOOKS.lock().push(hook);
}

pub(crate) fn run_hooks(thread: &Thread, code: i32) -> i32 {
    std::mem::forget(thread.mutator().blocked(|| ENDING.lock()));
    let hooks = std::mem::take(&mut *HOOKS.lock());
    hooks.into_iter().fold(code, |code, hook| hook(thread, code))
}

/// Ends the process at once: Java's shutdown hooks have run, or are not to.
pub(crate) fn halt(thread: &Thread, code: i32) -> ! {
    std::process::exit(run_hooks(thread, code))
}

/// Ends the process for a failure so early that no exception can be made for it.
pub(crate) fn fail_to_boot(reason: &str) -> ! {
    _ = writeln!(io::stderr(), "Error occurred during initialization of VM\n{reason}");
    std::process::exit(1)
}

/// Ends the process when C code asks for what the VM cannot do, and no exception can tell it so. It prints the Java
/// stack, if this thread has one; a core dump shows the C caller.
pub(crate) fn abort(reason: &str) -> ! {
    _ = writeln!(io::stderr(), "minijvm: {reason}");
    // SAFETY: this never returns, so the thread stays attached, and it leaves native code first.
    if let Some(thread) = unsafe { Thread::current() } {
        thread.mutator().leave_native();
        stack_trace::visible(thread.view()).iter().for_each(|place| _ = writeln!(io::stderr(), "\tat {place}"));
    }
    std::process::abort()
}
