//! What `-XX:+HeapDumpOnOutOfMemoryError`, `-XX:OnOutOfMemoryError`, `-XX:+CrashOnOutOfMemoryError` and
//! `-XX:+ExitOnOutOfMemoryError` ask for, in that order.
//!
//! As in HotSpot, they apply when the heap is full or an array is too long, and not to an error that the library
//! throws, as it does for direct buffers, nor to a thread that cannot start. Supervisors know the lines and the codes.

use std::io::{self, Write};
use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, Ordering};

use minijvm_interpreter::Thread;
use minijvm_sys::encoding;
use parking_lot::Mutex;

use crate::{exit, extension_point, flags, jdk};

const EXIT_CODE: i32 = 3;

/// Acts on the first error only. If this returns, the error is thrown.
pub(crate) fn react(thread: &Thread, message: &str) {
    static HAS_REACTED: AtomicBool = AtomicBool::new(false);
    static DUMPING: Mutex<()> = Mutex::new(());
    let heap_dump = flags::heap_dump();
    let dumper = extension_point::installed().filter(|_| heap_dump.on_out_of_memory);
    // Other threads that run out wait for the dump, lest they drop what fills the heap, or end the process.
    let dumping = dumper.map(|_| thread.mutator().blocked(|| DUMPING.lock()));
    if HAS_REACTED.swap(true, Ordering::Relaxed) {
        return;
    }
    let options = &jdk().options;
    let error = format!("java.lang.OutOfMemoryError: {message}");
    if let Some(dumper) = dumper {
        say(&error);
        dumper.dump_heap(thread, &heap_dump, &mut say);
    }
    drop(dumping);
    if !options.on_out_of_memory.is_empty() {
        thread.mutator().blocked(|| run_commands(&options.on_out_of_memory.join(";"), &error));
    }
    if options.crash_on_out_of_memory {
        say(&format!("Aborting due to {error}"));
        exit::abort(&error);
    }
    if options.exit_on_out_of_memory {
        say(&format!("Terminating due to {error}"));
        exit::halt(thread, EXIT_CODE);
    }
}

/// Replaces `%p` by the process's id, and `%%` by `%`.
pub fn with_process_id(pattern: &str) -> String {
    let parts: Vec<_> = pattern.split("%%").map(|part| part.replace("%p", &process::id().to_string())).collect();
    parts.join("%")
}

fn run_commands(commands: &str, error: &str) {
    say(&format!("#\n# {error}\n# -XX:OnOutOfMemoryError=\"{commands}\""));
    for command in commands.split(';').map(str::trim).filter(|command| !command.is_empty()) {
        let command = with_process_id(command);
        say(&format!("#   Executing /bin/sh -c \"{command}\"..."));
        if let Err(error) = Command::new("/bin/sh").arg("-c").arg(encoding::encode(&command)).status() {
            say(&format!("#   It could not be started: {error}"));
        }
    }
}

fn say(line: &str) {
    _ = if jdk().options.messages_on_stderr {
        writeln!(io::stderr(), "{line}")
    } else {
        writeln!(io::stdout(), "{line}")
    };
}
