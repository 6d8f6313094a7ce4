//! A Rust panic is a bug in the VM. Unwinding through Java and C frames is not possible, so it ends the process.

use minijvm_interpreter::Thread;

use crate::output::print_note;

const MAX_FRAMES: usize = 100;

pub fn install_hook() {
    let print_rust_side = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print_rust_side(panic);
        if let Some(thread) = Thread::current() {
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
