//! The thread dump that SIGQUIT prints, in the form of HotSpot's, which people and tools already read.

use std::fmt::{self, Write as _};
use std::io::{self, Write as _};

use minijvm_heap::Handle;
use minijvm_interpreter::Thread;
use minijvm_interpreter::sync::Wait;
use minijvm_loader::Class;

use super::object::{self, PRIORITY};
use super::{Snapshot, deadlocked};

pub(super) fn print(observer: &Thread) {
    let mut text = String::new();
    write_dump(&mut text, observer, &Snapshot::of_platform_threads(observer)).expect("writing to a string cannot fail");
    // A closed output is no reason to stop the program.
    _ = observer.mutator().blocked(|| io::stdout().write_all(text.as_bytes()));
}

fn write_dump(out: &mut String, observer: &Thread, threads: &[Snapshot]) -> fmt::Result {
    let name = |thread| format!("{:?}", object::name(observer, thread));
    writeln!(out, "Full thread dump minijvm ({}):", env!("CARGO_PKG_VERSION"))?;
    for thread in threads {
        let (id, priority) = (object::java_id(thread.object), PRIORITY.get(thread.object));
        let daemon = if object::is_daemon(thread.object) { " daemon" } else { "" };
        writeln!(out, "\n{} #{id}{daemon} prio={priority}", name(thread.object))?;
        writeln!(out, "   java.lang.Thread.State: {}", state(thread.wait))?;
        write_stack(out, thread)?;
    }
    let stuck = deadlocked(threads, true);
    if !stuck.is_empty() {
        writeln!(out, "\nFound a Java-level deadlock:")?;
    }
    for thread in stuck {
        if let (Some(lock), Some(holder)) = (thread.blocker, thread.holder) {
            writeln!(out, "{} waits for {}, which is held by {}", name(thread.object), describe(lock), name(holder))?;
        }
    }
    writeln!(out)
}

fn state(wait: Wait) -> &'static str {
    match wait {
        Wait::None | Wait::Initialization(_) => "RUNNABLE",
        Wait::Monitor(_) => "BLOCKED (on object monitor)",
        Wait::Notification { timed: false, .. } => "WAITING (on object monitor)",
        Wait::Notification { timed: true, .. } => "TIMED_WAITING (on object monitor)",
        Wait::Park { timed: false } => "WAITING (parking)",
        Wait::Park { timed: true } => "TIMED_WAITING (parking)",
        Wait::Sleep => "TIMED_WAITING (sleeping)",
    }
}

fn write_stack(out: &mut String, thread: &Snapshot) -> fmt::Result {
    for (depth, place) in thread.places.iter().enumerate() {
        writeln!(out, "\tat {}", printable(&place.to_string()))?;
        if depth == 0 {
            match (thread.wait, thread.blocker.map(describe)) {
                (Wait::Initialization(class), _) => {
                    writeln!(out, "\t- waiting for the initialization of {}", printable(&class.java_name()))?;
                }
                (Wait::Monitor(_), Some(lock)) => writeln!(out, "\t- waiting to lock {lock}")?,
                (Wait::Park { .. }, Some(lock)) => writeln!(out, "\t- parking to wait for {lock}")?,
                (_, Some(lock)) => writeln!(out, "\t- waiting on {lock}")?,
                _ => {}
            }
        }
        for (_, lock) in thread.locked.iter().filter(|(at, _)| *at == depth) {
            writeln!(out, "\t- locked {}", describe(*lock))?;
        }
    }
    Ok(())
}

fn describe(lock: Handle) -> String {
    format!("<{:#018x}> (a {})", lock.bits(), printable(&Class::of_handle(lock).java_name()))
}

/// Names may hold characters that would drive a terminal.
fn printable(text: &str) -> impl fmt::Display {
    text.escape_debug()
}
