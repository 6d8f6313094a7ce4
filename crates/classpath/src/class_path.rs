//! An ordered list of folders and jars, for the bootstrap loader's appended path and for tools.
//! The application loader reads its own class path, in Java.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Jar, Problem, SourceError, class_of_resource, read_file};

#[derive(Default)]
pub struct ClassPath {
    entries: Vec<Entry>,
    /// What was appended while it was in use.
    rest: OnceLock<Box<ClassPath>>,
}

pub enum Entry {
    Folder(PathBuf),
    Jar(Jar),
}

/// A class file, and the folder or jar that holds it.
pub struct Found<'a> {
    pub bytes: Vec<u8>,
    pub origin: &'a Path,
}

impl ClassPath {
    /// Opens every path as Java `release` sees it. Like `java`, it passes over any that is neither a folder nor a jar.
    pub fn open(paths: impl IntoIterator<Item: AsRef<Path>>, release: u32) -> Self {
        let entries = paths.into_iter().filter_map(|path| Entry::open(path.as_ref(), release).ok()).collect();
        Self { entries, rest: OnceLock::new() }
    }

    pub fn append(&self, entry: Entry) {
        let mut last = self;
        let mut added = Box::new(Self { entries: vec![entry], rest: OnceLock::new() });
        while let Err(refused) = last.rest.set(added) {
            last = last.rest.wait();
            added = refused;
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(Some(self), |path| path.rest.get().map(Box::as_ref)).flat_map(|path| &path.entries)
    }

    /// The first class file for an internal name.
    pub fn find(&self, name: &str) -> Result<Option<Found<'_>>, SourceError> {
        for entry in self.entries() {
            if let Some(bytes) = entry.find(name)? {
                return Ok(Some(Found { bytes, origin: entry.path() }));
            }
        }
        Ok(None)
    }

    /// The internal names of all classes, sorted, each once.
    pub fn class_names(&self) -> Result<Vec<String>, SourceError> {
        let lists: Vec<_> = self.entries().map(Entry::class_names).collect::<Result<_, _>>()?;
        Ok(sorted_set(lists.concat()))
    }
}

impl Entry {
    pub fn open(path: &Path, release: u32) -> Result<Self, SourceError> {
        if path.is_dir() { Ok(Self::Folder(path.to_owned())) } else { Jar::open(path, release).map(Self::Jar) }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Folder(path) => path,
            Self::Jar(jar) => jar.path(),
        }
    }

    pub fn find(&self, name: &str) -> Result<Option<Vec<u8>>, SourceError> {
        // No class name has these parts (JVMS 4.2.1), and as a path they would leave the folder.
        if name.split('/').any(|part| part.is_empty() || part.contains(['.', '\0'])) {
            return Ok(None);
        }
        match self {
            Self::Folder(folder) => match read_file(&folder.join(format!("{name}.class"))) {
                Err(SourceError { problem: Problem::Io(error), .. }) if is_absence(error.kind()) => Ok(None),
                outcome => outcome.map(Some),
            },
            Self::Jar(jar) => jar.find(name),
        }
    }

    /// The internal names of its classes, sorted, each once.
    pub fn class_names(&self) -> Result<Vec<String>, SourceError> {
        Ok(sorted_set(match self {
            Self::Folder(folder) => classes_under(folder)?,
            Self::Jar(jar) => jar.class_names(),
        }))
    }
}

fn is_absence(kind: ErrorKind) -> bool {
    matches!(
        kind,
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory | ErrorKind::InvalidFilename
    )
}

fn classes_under(folder: &Path) -> Result<Vec<String>, SourceError> {
    let mut names = Vec::new();
    for file in walkdir::WalkDir::new(folder).follow_links(true) {
        let file = match file {
            Ok(file) => file,
            // A link that dangles or loops holds no further class.
            Err(error) if error.io_error().is_none_or(|error| is_absence(error.kind())) => continue,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                return Err(SourceError::new(&path, std::io::Error::from(error)));
            }
        };
        let resource = file.path().strip_prefix(folder).ok().and_then(Path::to_str);
        let resource = resource.filter(|resource| file.file_type().is_file() && !resource.starts_with("META-INF/"));
        names.extend(resource.and_then(class_of_resource).map(str::to_owned));
    }
    Ok(names)
}

fn sorted_set(mut names: Vec<String>) -> Vec<String> {
    names.sort_unstable();
    names.dedup();
    names
}
