//! Jars, with the versioned entries of multi-release ones.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use zip::ZipArchive;

use super::{Problem, SourceError, class_of_resource, read_bounded};

const MANIFEST: &str = "META-INF/MANIFEST.MF";
const VERSIONS: &str = "META-INF/versions/";
/// The oldest release whose versioned folder the JDK reads.
const FIRST_VERSIONED_RELEASE: u32 = 8;

pub struct Jar {
    path: PathBuf,
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// The folders to search, newest release first, ending with the root.
    roots: Vec<String>,
    manifest: String,
}

impl Jar {
    /// Opens a jar as Java `release` sees it.
    pub fn open(path: &Path, release: u32) -> Result<Self, SourceError> {
        let file = File::open(path).map_err(|error| SourceError::new(path, error))?;
        let archive = ZipArchive::new(BufReader::new(file)).map_err(|error| SourceError::new(path, error))?;
        let manifest = archive.file_names().find(|name| name.eq_ignore_ascii_case(MANIFEST)).map(str::to_owned);
        let mut jar =
            Self { path: path.to_owned(), archive: Mutex::new(archive), roots: Vec::new(), manifest: String::new() };
        if let Some(bytes) = manifest.map_or(Ok(None), |name| jar.read(&name))? {
            // A line that starts with a space continues the one before it.
            jar.manifest = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n").replace("\n ", "");
        }
        // The JDK ignores a last line that has no line break.
        jar.manifest.truncate(jar.manifest.rfind('\n').unwrap_or(0));
        if jar.attribute("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
            jar.roots.extend((FIRST_VERSIONED_RELEASE..=release).rev().map(|version| format!("{VERSIONS}{version}/")));
        }
        jar.roots.push(String::new());
        Ok(jar)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An attribute of the manifest's main section, such as `Class-Path`.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let mut attributes =
            self.manifest.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(": "));
        attributes.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<Vec<u8>>, SourceError> {
        self.roots.iter().find_map(|root| self.read(&format!("{root}{name}.class")).transpose()).transpose()
    }

    pub(super) fn class_names(&self) -> Vec<String> {
        let archive = self.archive.lock();
        let resources =
            archive.file_names().filter_map(|entry| self.roots.iter().find_map(|root| entry.strip_prefix(root)));
        let visible = resources.filter(|resource| !resource.starts_with("META-INF/"));
        visible.filter_map(class_of_resource).map(str::to_owned).collect()
    }

    fn read(&self, entry: &str) -> Result<Option<Vec<u8>>, SourceError> {
        let mut archive = self.archive.lock();
        let Some(index) = archive.index_for_name(entry) else { return Ok(None) };
        let bytes = archive.by_index(index).map_err(Problem::from).and_then(|file| {
            let size = file.size();
            read_bounded(file, size)
        });
        bytes
            .map(Some)
            .map_err(|problem| SourceError::new(format!("{}!/{entry}", self.path.display()).as_ref(), problem))
    }
}
