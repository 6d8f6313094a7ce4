//! What a tool can ask for.

use std::fs;

use minijvm_interpreter::Thread;
use minijvm_jdk::extension::{self, Flag};

use super::Request;
use crate::commands::{self, agent, heap, vm};
use crate::snapshot::Objects;
use crate::{Reply, heap_dump};

pub(super) fn perform(thread: &Thread, request: &Request) -> Reply {
    let [first, second, third] = [0, 1, 2].map(|index| request.argument(index));
    match request.operation.as_str() {
        "getversion" => Ok("2".into()),
        "load" => agent::load(thread, first, third),
        "properties" => vm::system_properties(thread),
        "agentProperties" => vm::agent_properties(thread),
        "threaddump" => Ok(vm::threads(thread, first.contains('l'))),
        "datadump" => {
            extension::print_thread_dump(thread);
            Ok(String::new())
        }
        "jcmd" => commands::run(thread, first),
        "dumpheap" if first.is_empty() => Err("No dump file specified".into()),
        "dumpheap" => Ok(heap::dump(thread, first, objects(second)?, Some(third).filter(|it| !it.is_empty()), false)),
        "inspectheap" => inspect_heap(thread, objects(first)?, second),
        "printflag" => Ok(match Flag::named(first) {
            Some(flag) => format!("{flag}\n"),
            None => format!("no such flag '{first}'\n"),
        }),
        "setflag" => Flag::set(first, second).map(|()| String::new()),
        other => Err(format!("Operation {other} not recognized!")),
    }
}

fn objects(option: &str) -> Result<Objects, String> {
    match option {
        "" | "-live" => Ok(Objects::Live),
        "-all" => Ok(Objects::All),
        _ => Err(format!("Invalid argument {option}: it must be -live or -all")),
    }
}

/// The histogram goes to the tool, unless that names a file.
fn inspect_heap(thread: &Thread, objects: Objects, path: &str) -> Reply {
    let histogram = heap::histogram(thread, objects);
    if path.is_empty() {
        return Ok(histogram);
    }
    match thread.mutator().blocked(|| fs::write(path, histogram)) {
        Ok(()) => Ok(format!("Heap inspection file created: {path}\n")),
        Err(error) => Err(format!("Unable to create {path}: {}", heap_dump::reason(&error))),
    }
}
