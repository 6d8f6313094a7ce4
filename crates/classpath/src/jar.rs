//! Jars, with the versioned entries of multi-release ones.

use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::{SourceError, class_of_resource};

const VERSIONS: &str = "META-INF/versions/";
/// The oldest release whose versioned folder the JDK reads.
const FIRST_VERSIONED_RELEASE: u32 = 8;
/// In place of a release: the view of the bootstrap loader, which knows no versioned entries.
pub const BOOTSTRAP_VIEW: u32 = 0;

pub struct Jar {
    path: PathBuf,
    archive: Archive,
    /// The folders to search, newest release first, ending with the root.
    roots: Vec<String>,
    manifest: String,
}

impl Jar {
    /// Opens a jar as Java `release` sees it.
    pub fn open(path: &Path, release: u32) -> Result<Self, SourceError> {
        let archive =
            Archive::open(path, release == BOOTSTRAP_VIEW).map_err(|problem| SourceError::new(path, problem))?;
        let mut jar = Self { path: path.to_owned(), archive, roots: Vec::new(), manifest: String::new() };
        let bytes = match &jar.archive.manifest {
            Some(name) => jar.read(name)?.unwrap_or_default(),
            None => Vec::new(),
        };
        let text = String::from_utf8_lossy(&bytes);
        // A line that starts with a space continues the one before it.
        jar.manifest = text.replace("\r\n", "\n").replace('\r', "\n").replace("\n ", "");
        // The JDK ignores a last line that has no line break.
        jar.manifest.truncate(jar.manifest.rfind('\n').unwrap_or(0));
        // It also overlooks this attribute if it is split between lines.
        let is_unsplit = text.to_ascii_lowercase().contains("multi-release: true");
        let is_true = jar.attribute("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        // Later releases read the folder of Java 8, but Java 8 itself knew no versioned folders.
        if is_true && is_unsplit && release > FIRST_VERSIONED_RELEASE {
            jar.roots.extend((FIRST_VERSIONED_RELEASE..=release).rev().map(|version| format!("{VERSIONS}{version}/")));
        }
        jar.roots.push(String::new());
        Ok(jar)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An attribute of the manifest's main section, such as `Class-Path`. Of two with one name, the last counts.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let attributes =
            self.manifest.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(": "));
        attributes.filter(|(key, _)| key.eq_ignore_ascii_case(name)).last().map(|(_, value)| value)
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<Vec<u8>>, SourceError> {
        self.roots.iter().find_map(|root| self.read(&format!("{root}{name}.class")).transpose()).transpose()
    }

    pub(super) fn class_names(&self) -> Vec<String> {
        let resources =
            self.archive.names().filter_map(|entry| self.roots.iter().find_map(|root| entry.strip_prefix(root)));
        let visible = resources.filter(|resource| !resource.starts_with("META-INF/"));
        visible.filter_map(class_of_resource).map(str::to_owned).collect()
    }

    fn read(&self, entry: &str) -> Result<Option<Vec<u8>>, SourceError> {
        let in_entry = |problem| SourceError::new(format!("{}!/{entry}", self.path.display()).as_ref(), problem);
        self.archive.read(entry).map_err(in_entry)
    }
}
