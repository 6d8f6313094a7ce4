//! What the manifest of an agent's jar asks for.

use std::path::{Path, PathBuf};

use minijvm_classpath::{BOOTSTRAP_VIEW, Jar, SourceError};
use minijvm_sys::encoding;
use percent_encoding::percent_decode_str;

pub(super) struct AgentJar {
    /// As the user gave it.
    pub(super) path: String,
    /// The text after `=`, for the agent to read.
    pub(super) options: Option<String>,
    /// The class that starts it, if the manifest names one.
    pub(super) class: Option<String>,
    pub(super) boot_class_path: Vec<PathBuf>,
    pub(super) can_redefine: bool,
    pub(super) can_retransform: bool,
    pub(super) can_prefix_natives: bool,
}

impl AgentJar {
    /// `argument` is `jar` or `jar=options`, and `attribute` is the one that names the class.
    pub(super) fn named_by(argument: &str, attribute: &str) -> Result<AgentJar, SourceError> {
        let (path, options) = argument.split_once('=').map_or((argument, None), |(path, rest)| (path, Some(rest)));
        Ok(AgentJar { options: options.map(String::from), ..AgentJar::read(path, attribute)? })
    }

    pub(super) fn read(path: &str, attribute: &str) -> Result<AgentJar, SourceError> {
        let file = PathBuf::from(encoding::encode(path));
        let jar = Jar::open(&file, BOOTSTRAP_VIEW)?;
        let value = |name| jar.attribute(name).map(str::trim);
        let is_true = |name| value(name).is_some_and(|value| value.eq_ignore_ascii_case("true"));
        // Relative entries start from where the jar really is.
        let folder = file.canonicalize().unwrap_or(file).with_file_name("");
        let entries = value("Boot-Class-Path").unwrap_or_default().split(' ').filter(|entry| !entry.is_empty());
        Ok(AgentJar {
            path: path.into(),
            options: None,
            class: value(attribute).map(String::from),
            boot_class_path: entries.map(|entry| path_of(entry, &folder)).collect(),
            can_redefine: is_true("Can-Redefine-Classes"),
            can_retransform: is_true("Can-Retransform-Classes"),
            can_prefix_natives: is_true("Can-Set-Native-Method-Prefix"),
        })
    }
}

/// An entry of `Boot-Class-Path` is the path of a URI.
fn path_of(entry: &str, folder: &Path) -> PathBuf {
    let without_query = entry.split_once('?').map_or(entry, |(path, _)| path);
    folder.join(encoding::encode(&percent_decode_str(without_query).decode_utf8_lossy()))
}
