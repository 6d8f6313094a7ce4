//! Where class files come from: the JDK's run-time image, folders and jars. This crate is internal to minijvm.

mod archive;
mod class_path;
mod compression;
mod image;
mod jar;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use archive::files::JarFiles;
pub use class_path::{ClassPath, Entry, Found};
pub use image::{Image, ImageClass, Jimage};
pub use jar::{BOOTSTRAP_VIEW, Jar};

/// The most bytes that one file, jar entry or image entry may unpack to.
pub const MAX_ENTRY_SIZE: u64 = minijvm_classfile::MAX_CLASS_FILE_SIZE as u64;

/// A source that could not be read. A class that is merely absent is no error.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {problem}", path.display())]
pub struct SourceError {
    pub path: PathBuf,
    pub problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is damaged or not a jar ({0})")]
    DamagedJar(String),
    #[error("it is damaged or not a JDK image ({0}); reinstall this JDK or choose another")]
    DamagedImage(&'static str),
    #[error("it is larger than the limit of {} MiB", MAX_ENTRY_SIZE >> 20)]
    TooLarge,
}

impl From<rawzip::Error> for Problem {
    fn from(error: rawzip::Error) -> Self {
        Self::DamagedJar(error.to_string())
    }
}

impl SourceError {
    fn new(path: &Path, problem: impl Into<Problem>) -> Self {
        Self { path: path.to_owned(), problem: problem.into() }
    }
}

/// Reads an entry that claims to hold `size` bytes. The claim may be false, so the read is bounded too.
fn read_bounded(reader: impl Read, size: u64) -> Result<Vec<u8>, Problem> {
    if size > MAX_ENTRY_SIZE {
        return Err(Problem::TooLarge);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    if reader.take(MAX_ENTRY_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_ENTRY_SIZE {
        return Err(Problem::TooLarge);
    }
    Ok(bytes)
}

/// Reads a whole file, of at most [`MAX_ENTRY_SIZE`] bytes.
pub fn read_file(path: &Path) -> Result<Vec<u8>, SourceError> {
    let read = || {
        let file = std::fs::File::open(path)?;
        read_bounded(&file, file.metadata()?.len())
    };
    read().map_err(|problem| SourceError::new(path, problem))
}

/// The class that a resource holds, if any. `module-info.class` describes a module and is no class.
fn class_of_resource(resource: &str) -> Option<&str> {
    resource.strip_suffix(".class").filter(|name| name.rsplit('/').next() != Some("module-info"))
}
