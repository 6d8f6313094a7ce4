//! The end of the process.
//!
//! C's `exit` runs the destructors of native libraries. So Java's threads are stopped first, lest one of them use a
//! library that has been taken apart.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use minijvm_interpreter::{Thread, ThreadView};
use parking_lot::Mutex;

use crate::{extension_point, stack_trace};

/// Given the exit code, returns the one to use.
type ExitHook = fn(&Thread, i32) -> i32;

static HOOKS: Mutex<Vec<ExitHook>> = Mutex::new(Vec::new());

/// Held for good by the first thread to end the VM, so that a second cannot cut its hooks short.
static ENDING: Mutex<()> = Mutex::new(());

/// How long a native method that is still running gets to finish, as in HotSpot.
const PATIENCE: Duration = Duration::from_millis(300);

/// Internal: adds a hook that runs once when the VM exits or halts, after any of Java's shutdown hooks.
pub fn on_exit(hook: ExitHook) {
    HOOKS.lock().push(hook);
}

fn run_hooks(thread: &Thread, code: i32) -> i32 {
    std::mem::forget(thread.mutator().blocked(|| ENDING.lock()));
    let hooks = std::mem::take(&mut *HOOKS.lock());
    hooks.into_iter().fold(code, |code, hook| hook(thread, code))
}

/// Runs the hooks, stops every other thread for good, and gives the exit code.
fn end_vm(thread: &Thread, code: i32) -> i32 {
    let code = run_hooks(thread, code);
    if thread.mutator().close_world() {
        let deadline = Instant::now() + PATIENCE;
        let is_busy = |other: &ThreadView| other.id() != thread.id() && is_worth_waiting_for(*other);
        while thread.stop_the_world(|threads| threads.iter().any(is_busy)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    code
}

/// Whether a thread is in the program's own C code, or awaits a child process, which may be about to end too. The rest
/// of the JDK's C code has no destructors, and mostly waits for input.
fn is_worth_waiting_for(thread: ThreadView) -> bool {
    let Some(method) = thread.frames().next().map(|frame| frame.method()) else { return false };
    // A downcall of `java.lang.foreign` is a native method of a hidden class.
    let is_programs = !method.class().is_from_jdk() || method.class().is_hidden();
    let awaits_child = method.name() == "waitForProcessExit0";
    method.is_native() && (is_programs || awaits_child) && !thread.is_retired()
}

/// Ends the VM of a program that has run to its end, and gives the exit code.
pub(crate) fn destroy(thread: &Thread, code: i32) -> i32 {
    let code = end_vm(thread, code);
    minijvm_jni::announce_destroyed();
    code
}

/// Ends the process at once: Java's shutdown hooks have run, or are not to.
pub fn halt(thread: &Thread, code: i32) -> ! {
    let code = end_vm(thread, code);
    minijvm_jni::announce_halt();
    std::process::exit(code)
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
        for place in stack_trace::visible(thread.view().calls()) {
            _ = writeln!(io::stderr(), "\tat {place}");
        }
    }
    if let Some(extension) = extension_point::installed() {
        extension.aborting();
    }
    std::process::abort()
}
