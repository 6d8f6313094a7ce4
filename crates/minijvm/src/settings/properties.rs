//! `-Dname=value`, and the properties that it may not set or that do nothing here.

use minijvm_jdk::Jdk;

use crate::output;

/// Only the module options set these, which may have a number after them.
const MODULE_PROPERTIES: [&str; 9] = [
    "addexports",
    "addmods",
    "addopens",
    "addreads",
    "enable.native.access",
    "limitmods",
    "patch",
    "path",
    "upgrade.path",
];

/// Only `-XX:MaxDirectMemorySize` sets this.
pub const MAX_DIRECT_MEMORY: &str = "sun.nio.MaxDirectMemorySize";

/// The names and values that `flags` set, each given without its `-D`.
pub fn parse(flags: &[String], jdk: &Jdk) -> Vec<(String, String)> {
    let mut properties = Vec::new();
    for flag in flags {
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let ignore = |reason| output::warn(&format!("-D{name} is ignored: {reason}"));
        match name {
            _ if is_module_property(name) => ignore("the name is reserved; use a module option"),
            MAX_DIRECT_MEMORY => ignore("use -XX:MaxDirectMemorySize"),
            _ => properties.push((name.into(), value.into())),
        }
        match name {
            "com.sun.management.jmxremote.port" => ignore("minijvm starts no JMX agent"),
            "java.ext.dirs" | "java.endorsed.dirs" if !value.is_empty() && jdk.has_modules() => {
                ignore("put the jars on the class path")
            }
            _ => {}
        }
    }
    properties
}

fn is_module_property(name: &str) -> bool {
    let Some(name) = name.strip_prefix("jdk.module.") else { return false };
    let mut rests = MODULE_PROPERTIES.iter().filter_map(|reserved| name.strip_prefix(reserved));
    rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
}
