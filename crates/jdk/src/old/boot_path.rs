//! The boot class path of a JDK without modules: `-Xbootclasspath/p`, the endorsed jars, and then the JDK's own.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use minijvm_classpath::{Entry, SourceError};
use minijvm_loader::{BootClass, Origin};
use minijvm_sys::encoding;
use percent_encoding::percent_decode_str;

use super::jars;
use crate::Options;

pub(crate) const PROPERTY: &str = "sun.boot.class.path";
const ENDORSED_FOLDERS: &str = "java.endorsed.dirs";

pub(crate) struct BootPath {
    parts: Vec<Part>,
    home: PathBuf,
    /// The real paths of the JDK's own extensions.
    extensions: OnceLock<Vec<PathBuf>>,
}

struct Part {
    path: PathBuf,
    /// Its path as text, if it is one of the JDK's own jars.
    own_name: Option<&'static str>,
    /// Opened when a search first gets this far. Like `java`, it passes over what is neither a jar nor a folder.
    entry: OnceLock<Option<&'static Entry>>,
}

impl BootPath {
    pub(crate) fn of(home: &Path, options: &Options) -> BootPath {
        let paths_in = |property| options.property(property).map(|paths| split(paths).collect::<Vec<_>>());
        let folders = paths_in(ENDORSED_FOLDERS).unwrap_or_else(|| vec![default_endorsed_folder(home)]);
        let mut paths = options.boot_class_path_prefix.clone();
        paths.extend(folders.iter().flat_map(|folder| archives_in(folder)));
        let replacement = options.boot_class_path_base.clone().or_else(|| paths_in(PROPERTY));
        let standard = jars::boot(home);
        paths.extend(replacement.unwrap_or_else(|| standard.clone()));
        let part = |path: PathBuf| {
            let is_own = standard.contains(&path) && path.extension().is_some();
            Part { own_name: is_own.then(|| &*encoding::decode(&path).leak()), path, entry: OnceLock::new() }
        };
        BootPath { parts: paths.into_iter().map(part).collect(), home: home.into(), extensions: OnceLock::new() }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.parts.iter().map(|part| &part.path)
    }

    pub(crate) fn find(&self, name: &str) -> Result<Option<BootClass>, SourceError> {
        for part in &self.parts {
            if let Some(entry) = part.entry.get_or_init(|| jars::open_once(&part.path).ok())
                && let Some(bytes) = entry.find(name)?
            {
                let origin =
                    part.own_name.map_or_else(|| Origin::Patch(encoding::decode(&part.path).into()), Origin::Jar);
                return Ok(Some((bytes.into(), origin)));
            }
        }
        Ok(None)
    }

    /// Whether `url` names one of the jars that the JDK ships for its extension loader.
    pub(crate) fn is_standard_extension(&self, url: &str) -> bool {
        let Some(path) = url.strip_prefix("file:").filter(|path| path.contains("/lib/ext/")) else { return false };
        let path = PathBuf::from(encoding::encode(&percent_decode_str(path).decode_utf8_lossy()));
        let real_paths = || jars::extensions(&self.home).filter_map(|jar| jar.canonicalize().ok()).collect();
        self.extensions.get_or_init(real_paths).contains(&path)
    }
}

/// The folders of endorsed jars and of extensions, unless the user names others.
pub(crate) fn default_properties(home: &Path) -> [(&'static str, String); 2] {
    let extensions = format!("{}:/usr/java/packages/lib/ext", encoding::decode(home.join("lib/ext")));
    [(ENDORSED_FOLDERS, encoding::decode(default_endorsed_folder(home))), ("java.ext.dirs", extensions)]
}

fn default_endorsed_folder(home: &Path) -> PathBuf {
    home.join("lib/endorsed")
}

fn split(paths: &str) -> impl Iterator<Item = PathBuf> {
    let paths: Vec<_> = env::split_paths(&encoding::encode(paths)).collect();
    paths.into_iter().filter(|path| !path.as_os_str().is_empty())
}

/// In the folder's own order, as HotSpot takes them.
fn archives_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_archive = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar") || ending.eq_ignore_ascii_case("zip"))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_archive)
}
