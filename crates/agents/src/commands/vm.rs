//! What the VM says of its threads and its settings.

use minijvm_interpreter::{Thread, Value};
use minijvm_jdk::extension;
use minijvm_jdk::fields::{JdkMethod, methods};
use minijvm_sys::process;

use crate::{Reply, caught};

methods! {
    "jdk/internal/vm/VMSupport" {
        SYSTEM_PROPERTIES = "serializePropertiesToByteArray" "()[B",
        AGENT_PROPERTIES = "serializeAgentPropertiesToByteArray" "()[B",
    }
    "jdk/internal/vm/ThreadDumper" {
        DUMP_AS_TEXT = "dumpThreads" "(Ljava/lang/String;Z)[B",
        DUMP_AS_JSON = "dumpThreadsToJson" "(Ljava/lang/String;Z)[B",
    }
    "java/lang/System" { RUN_FINALIZATION = "runFinalization" "()V" }
}

pub(crate) fn threads(thread: &Thread, with_synchronizers: bool) -> String {
    format!("{}\n{}", process::local_time(), extension::thread_dump(thread, with_synchronizers))
}

/// The JDK writes the file, and gives the reply.
pub(super) fn threads_to_file(thread: &Thread, path: &str, as_json: bool, overwrites: bool) -> Reply {
    let dump = if as_json { &DUMP_AS_JSON } else { &DUMP_AS_TEXT };
    if caught(thread, dump.get(thread)).is_err() {
        return Err(format!("Thread.dump_to_file needs JDK 21 or later, and this is {}", extension::full_version()));
    }
    text_from(thread, dump, &[caught(thread, thread.new_string(path))?.into(), overwrites.into()])
}

pub(crate) fn system_properties(thread: &Thread) -> Reply {
    text_from(thread, &SYSTEM_PROPERTIES, &[])
}

pub(crate) fn agent_properties(thread: &Thread) -> Reply {
    text_from(thread, &AGENT_PROPERTIES, &[])
}

/// The method gives UTF-8. Properties come as `Properties.store` writes them, which escapes all but ASCII.
fn text_from(thread: &Thread, method: &JdkMethod, arguments: &[Value]) -> Reply {
    let array = caught(thread, method.call(thread, arguments).and_then(|array| thread.non_null(array.object())))?;
    Ok(String::from_utf8_lossy(&array.to_vec()).into_owned())
}

pub(super) fn version() -> String {
    // A suffix such as `-ea` is left out.
    let number = extension::full_version().split('-').next().unwrap_or_default();
    format!("minijvm version {}\nJDK {number}\n", env!("CARGO_PKG_VERSION"))
}

pub(super) fn command_line() -> String {
    let options = extension::options();
    let mut text = String::from("VM Arguments:\n");
    if !options.vm_arguments.is_empty() {
        text += &format!("jvm_args: {} \n", options.vm_arguments.join(" "));
    }
    let command = options.property("sun.java.command").unwrap_or("<unknown>");
    let class_path = extension::initial_property("java.class.path").filter(|path| !path.is_empty());
    let class_path = class_path.as_deref().unwrap_or("<not set>");
    text + &format!("java_command: {command}\njava_class_path (initial): {class_path}\nLauncher Type: SUN_STANDARD\n")
}

pub(super) fn run_finalization(thread: &Thread) -> Reply {
    caught(thread, RUN_FINALIZATION.call(thread, &[])).map(|_| String::new())
}
