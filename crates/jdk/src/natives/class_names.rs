//! The class names that programs give as strings. The JDK's C code screens them before a VM sees them, so these rules
//! are its rules, which are a little looser than those for class files.

use minijvm_interpreter::{Result, Thread};

/// The most bytes that a class file can give a name.
const LONGEST: usize = u16::MAX as usize;

/// A class or package name with slashes for dots.
pub(super) fn internal_name(name: &str) -> String {
    name.replace('.', "/")
}

/// Whether a loader may be asked for this internal name of a class or array class.
pub(super) fn is_well_formed(name: &str) -> bool {
    match name.trim_start_matches('[') {
        plain if plain.len() == name.len() => is_path(plain),
        "Z" | "B" | "C" | "S" | "I" | "J" | "F" | "D" => true,
        element => element.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).is_some_and(is_path),
    }
}

/// Only its last part may be empty.
fn is_path(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('/') && !name.contains("//") && !name.contains([';', '['])
}

/// Throws `exception` if no class file could hold the name.
pub(super) fn check_length(thread: &Thread, name: &str, exception: &str) -> Result<()> {
    if cesu8::to_java_cesu8(name).len() <= LONGEST {
        return Ok(());
    }
    Err(thread.throw(exception, &format!("Class name exceeds maximum length of {LONGEST}: {name}")))
}
