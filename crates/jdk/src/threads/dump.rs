//! The thread dump of SIGQUIT and `jstack`, in the form of HotSpot's, which people and tools already read.

use std::fmt::{self, Write as _};
use std::io::{self, Write as _};

use minijvm_heap::Handle;
use minijvm_interpreter::Thread;
use minijvm_interpreter::sync::Wait;
use minijvm_loader::Class;

use super::object::{self, PRIORITY};
use super::{Snapshot, deadlocked, live};
use crate::stack_trace::Place;

/// Prints a thread dump on standard output.
pub fn print_thread_dump(observer: &Thread) {
    let text = thread_dump(observer, false);
    // A closed output is no reason to stop the program.
    _ = observer.mutator().blocked(|| io::stdout().write_all(text.as_bytes()));
}

/// Every platform thread's stack, and any deadlock. To find their `java.util.concurrent` locks takes a collection.
pub fn thread_dump(observer: &Thread, with_synchronizers: bool) -> String {
    let observer = &*observer.scope();
    let synchronizers = with_synchronizers.then(|| Snapshot::held_synchronizers(observer));
    let mut dump = Dump { out: String::new(), observer };
    dump.all(&Snapshot::of_platform_threads(observer), synchronizers).expect("writing to a string cannot fail");
    dump.out
}

struct Dump<'t> {
    out: String,
    observer: &'t Thread,
}

impl Dump<'_> {
    fn all(&mut self, threads: &[Snapshot], synchronizers: Option<Vec<(Handle, Handle)>>) -> fmt::Result {
        writeln!(self.out, "Full thread dump minijvm ({} interpreted mode):", env!("CARGO_PKG_VERSION"))?;
        for thread in threads {
            self.heading(thread)?;
            self.stack(thread)?;
            if let Some(guest) = &thread.guest {
                writeln!(self.out, "   Mounted virtual thread #{}", object::java_id(guest.object))?;
                self.stack(guest)?;
            }
            if let Some(synchronizers) = &synchronizers {
                self.synchronizers(thread, synchronizers)?;
            }
        }
        self.deadlocks(threads)?;
        writeln!(self.out)
    }

    fn name(&self, thread: Handle) -> String {
        format!("{:?}", object::name(self.observer, thread))
    }

    fn heading(&mut self, thread: &Snapshot) -> fmt::Result {
        let (name, id) = (self.name(thread.object), object::java_id(thread.object));
        let daemon = if object::is_daemon(thread.object) { " daemon" } else { "" };
        let milliseconds = live::cpu_time(thread.object, false).unwrap_or_default().as_secs_f64() * 1e3;
        let os_id = live::os_id(thread.object).unwrap_or(0);
        let (activity, state) = state(thread.guest.as_ref().map_or(thread.wait, |guest| guest.wait));
        write!(self.out, "\n{name} #{id}{daemon} prio={} os_prio=0 ", PRIORITY.get(thread.object))?;
        writeln!(self.out, "cpu={milliseconds:.2}ms tid={id:#018x} nid={os_id} {activity}")?;
        match &thread.guest {
            Some(guest) => writeln!(self.out, "   Carrying virtual thread #{}", object::java_id(guest.object)),
            None => writeln!(self.out, "   java.lang.Thread.State: {state}"),
        }
    }

    fn stack(&mut self, thread: &Snapshot) -> fmt::Result {
        let out = &mut self.out;
        for (depth, place) in thread.places.iter().enumerate() {
            writeln!(out, "\tat {}", printable(&with_module(place)))?;
            if depth == 0 {
                match (thread.wait, thread.blocker.map(describe)) {
                    (Wait::Initialization(class), _) => {
                        writeln!(out, "\t- waiting for the initialization of {}", printable(&class.java_name()))?;
                    }
                    (Wait::Monitor(_), Some(lock)) => writeln!(out, "\t- waiting to lock {lock}")?,
                    (Wait::Park { .. }, Some(lock)) => writeln!(out, "\t- parking to wait for  {lock}")?,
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

    fn synchronizers(&mut self, thread: &Snapshot, all: &[(Handle, Handle)]) -> fmt::Result {
        writeln!(self.out, "\n   Locked ownable synchronizers:")?;
        let mut held = all.iter().filter(|(_, holder)| holder.same(thread.object)).peekable();
        if held.peek().is_none() {
            writeln!(self.out, "\t- None")?;
        }
        held.try_for_each(|(lock, _)| writeln!(self.out, "\t- {}", describe(*lock)))
    }

    fn deadlocks(&mut self, threads: &[Snapshot]) -> fmt::Result {
        // On a cycle, each thread is followed by the one that it waits for.
        let stuck = deadlocked(threads, true);
        let cycles: Vec<_> = stuck.chunk_by(|one, next| one.holder.is_some_and(|it| it.same(next.object))).collect();
        cycles.iter().try_for_each(|cycle| self.deadlock(cycle))?;
        match cycles.len() {
            0 => Ok(()),
            1 => writeln!(self.out, "\nFound 1 deadlock."),
            count => writeln!(self.out, "\nFound {count} deadlocks."),
        }
    }

    fn deadlock(&mut self, cycle: &[&Snapshot]) -> fmt::Result {
        writeln!(self.out, "\nFound one Java-level deadlock:\n{:=<29}", "")?;
        for thread in cycle {
            let (Some(lock), Some(holder)) = (thread.blocker, thread.holder) else { continue };
            let (address, class) = (format!("{:#018x}", lock.bits()), class_name(lock));
            let wait = match thread.wait {
                Wait::Monitor(_) => format!("waiting to lock monitor {address} (object {address}, a {class})"),
                _ => format!("waiting for ownable synchronizer {address}, (a {class})"),
            };
            let (name, holder) = (self.name(thread.object), self.name(holder));
            writeln!(self.out, "{name}:\n  {wait},\n  which is held by {holder}\n")?;
        }
        writeln!(self.out, "Java stack information for the threads listed above:\n{:=<51}", "")?;
        for thread in cycle {
            let name = self.name(thread.object);
            writeln!(self.out, "{name}:")?;
            self.stack(thread)?;
        }
        Ok(())
    }
}

/// The end of a thread's first line, and of its second.
fn state(wait: Wait) -> (&'static str, &'static str) {
    const CONDITION: &str = "waiting on condition";
    match wait {
        Wait::None => ("runnable", "RUNNABLE"),
        Wait::Initialization(_) => (CONDITION, "RUNNABLE"),
        Wait::Monitor(_) => ("waiting for monitor entry", "BLOCKED (on object monitor)"),
        Wait::Notification { timed: false, .. } => ("in Object.wait()", "WAITING (on object monitor)"),
        Wait::Notification { timed: true, .. } => ("in Object.wait()", "TIMED_WAITING (on object monitor)"),
        Wait::Park { timed: false } => (CONDITION, "WAITING (parking)"),
        Wait::Park { timed: true } => (CONDITION, "TIMED_WAITING (parking)"),
        Wait::Sleep => (CONDITION, "TIMED_WAITING (sleeping)"),
    }
}

/// As in `java.lang.Thread.run(java.base@25/Thread.java:1474)`.
fn with_module(place: &Place) -> String {
    let (class, mut text) = (place.method.class(), place.to_string());
    if let Some(module) = module_label(class) {
        text.insert_str(format!("{}.{}(", class.java_name(), place.method.name()).len(), &format!("{module}/"));
    }
    text
}

/// The name and any version of a class's module, as in `java.base@25`. An unnamed module has none.
pub fn module_label(class: Class) -> Option<String> {
    let module = class.module();
    let name = module.name()?;
    Some(module.version().map_or_else(|| name.into(), |version| format!("{name}@{version}")))
}

fn describe(lock: Handle) -> String {
    format!("<{:#018x}> (a {})", lock.bits(), class_name(lock))
}

fn class_name(object: Handle) -> String {
    printable(&Class::of_handle(object).java_name()).to_string()
}

/// Names may hold characters that would drive a terminal.
fn printable(text: &str) -> impl fmt::Display {
    text.escape_debug()
}
