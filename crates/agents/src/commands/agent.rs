//! Loads an agent into the running VM.

use minijvm_interpreter::Thread;
use minijvm_jdk::extension::{agent_result_label, options};

use crate::Reply;
use crate::instrument;

/// The library that, in HotSpot, loads the Java agent that its argument names.
const JAVA_AGENT_LIBRARY: &str = "instrument";

pub(crate) fn load(thread: &Thread, library: &str, argument: &str) -> Reply {
    if options().dynamic_agents == Some(false) {
        return Err("Dynamic agent loading is not enabled. Start the VM with -XX:+EnableDynamicAgentLoading.".into());
    }
    if library != JAVA_AGENT_LIBRARY {
        return Err(format!("{library} was not loaded: native agents and JDWP are not supported; debug on `java`"));
    }
    let code = instrument::load_agent(thread, argument).err().unwrap_or(0);
    Ok(format!("{}{code}\n", agent_result_label()))
}

/// `JVMTI.agent_load`, which tells a Java agent from a native one by the name of its file.
pub(super) fn load_file(thread: &Thread, path: &str, options: Option<&str>) -> Reply {
    let library = if path.ends_with(".jar") { JAVA_AGENT_LIBRARY } else { path };
    load(thread, library, &options.map_or_else(|| path.into(), |options| format!("{path}={options}")))
}
