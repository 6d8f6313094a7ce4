//! What a tool can ask for.

use minijvm_interpreter::Thread;
use minijvm_jdk::extension::{self, Flag};

use super::Request;
use crate::Reply;
use crate::commands::{agent, vm};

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
        "printflag" => Ok(match Flag::named(first) {
            Some(flag) => format!("{flag}\n"),
            None => format!("no such flag '{first}'\n"),
        }),
        "setflag" => Flag::set(first, second).map(|()| String::new()),
        other => Err(format!("Operation {other} not recognized!")),
    }
}
