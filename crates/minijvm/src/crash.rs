//! The last words after a panic or a segmentation fault.
//!
//! A Rust panic is a bug in the VM. Unwinding through Java and C frames is not possible, so it ends the process.

use minijvm_interpreter::Thread;
use minijvm_sys::signal;

use crate::output::print_note;

const MAX_FRAMES: usize = 100;
const SEGMENTATION_FAULT: &str = "minijvm: segmentation fault. Native code, Unsafe, -Xverify:none or a damaged JDK can \
    cause one; -Xverify:all checks the JDK's classes. Otherwise it is a bug in minijvm: please report it.\n";

pub fn install_hooks() {
    signal::explain_segmentation_faults(SEGMENTATION_FAULT);
    let print_rust_side = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print_rust_side(panic);
        // SAFETY: the hook never returns, so the thread stays attached, and its frames' methods are no objects.
        if let Some(thread) = unsafe { Thread::current() } {
            print_note("Java stack of this thread:");
            for frame in thread.frames().take(MAX_FRAMES) {
                let line = frame.line().map(|line| format!(", line {line}")).unwrap_or_default();
                print_note(&format!("    at {}{line}", frame.method()));
            }
        }
        print_note("This is a bug in minijvm, not in the Java program. Please report it with the text above.");
        std::process::abort()
    }));
}
