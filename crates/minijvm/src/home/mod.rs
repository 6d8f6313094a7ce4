//! A *home* is a folder that passes for a JDK. Its programs are one copy of minijvm under many names, and the rest is
//! links into a real JDK.
//!
//! The programs are files and not symbolic links, because tools resolve the path of `java` to find the JDK around it.

mod jshell;
mod layout;
mod make;
mod marker;
mod tools;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use minijvm_jdk::Jdk;
use minijvm_sys::encoding;

pub use self::make::make;
pub use self::tools::command_line_of;
use crate::output;

/// What this process stands for, which follows from the name of its file.
pub enum Role {
    Minijvm,
    /// A home's `bin/java`.
    Java,
    /// Another of a home's programs, such as `javac`.
    Tool(&'static str),
}

/// The kernel's name for the file that is running stays the same while a home is made again, but for this ending.
const REPLACED: &str = " (deleted)";

/// The home that this process's file is in, and that file's name.
static OWN_PLACE: LazyLock<Option<(PathBuf, String)>> = LazyLock::new(|| {
    let program = env::current_exe().ok()?;
    Some((Jdk::home_of(&program)?.into(), program.file_name()?.to_str()?.trim_end_matches(REPLACED).into()))
});

impl Role {
    pub fn of_this_process() -> Role {
        match OWN_PLACE.as_ref().map(|(_, name)| name.as_str()) {
            None => Role::Minijvm,
            Some(name) if name.starts_with("minijvm") => Role::Minijvm,
            Some("java") => Role::Java,
            Some(tool) => Role::Tool(tool),
        }
    }
}

/// The home that this process's file is in.
pub fn own_folder() -> Option<&'static Path> {
    OWN_PLACE.as_ref().map(|(home, _)| &**home)
}

/// A home goes on running its copy of minijvm whatever becomes of the original, but not without a word.
pub fn warn_if_outdated() {
    let Some((home, name)) = &*OWN_PLACE else { return };
    let Some(original) = marker::original_of(home) else { return };
    let (shown, folder) = (original.display(), quoted(home));
    let again = format!("run `minijvm home {folder}`");
    match marker::is_copy_of(&home.join("bin").join(name), &original) {
        Ok(true) => {}
        Ok(false) => {
            output::warn(&format!("{shown} has changed since this home copied it; {again} to update the home"))
        }
        Err(_) if original.exists() => {}
        Err(_) => output::warn(&format!(
            "the minijvm that made this home has gone from {shown}; {again}, or `{} home {folder}` to keep the home's copy",
            quoted(&home.join("bin/java"))
        )),
    }
}

/// `path` as one word for a shell.
pub fn quoted(path: &Path) -> String {
    let text = encoding::decode(path);
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "/._-+".contains(letter));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
