//! What the VM says of its threads and its settings.

use minijvm_interpreter::Thread;
use minijvm_jdk::extension;
use minijvm_jdk::fields::{JdkMethod, methods};
use minijvm_sys::process;

use crate::{Reply, caught};

methods! {
    "jdk/internal/vm/VMSupport" {
        SYSTEM_PROPERTIES = "serializePropertiesToByteArray" "()[B",
        AGENT_PROPERTIES = "serializeAgentPropertiesToByteArray" "()[B",
    }
}

pub(crate) fn threads(thread: &Thread, with_synchronizers: bool) -> String {
    format!("{}\n{}", process::local_time(), extension::thread_dump(thread, with_synchronizers))
}

pub(crate) fn system_properties(thread: &Thread) -> Reply {
    properties(thread, &SYSTEM_PROPERTIES)
}

pub(crate) fn agent_properties(thread: &Thread) -> Reply {
    properties(thread, &AGENT_PROPERTIES)
}

/// They come as `Properties.store` writes them, which escapes all but ASCII.
fn properties(thread: &Thread, serialize: &JdkMethod) -> Reply {
    let array = caught(thread, serialize.call(thread, &[]).and_then(|array| thread.non_null(array.object())))?;
    Ok(String::from_utf8_lossy(&array.to_vec()).into_owned())
}
