//! The jars, folders and class files that the user names.

use std::path::{Path, PathBuf};

use minijvm_classfile::{Access, ClassFile};
use minijvm_loader::source::{Entry, SourceError, read_file};

pub struct Input {
    pub(super) path: PathBuf,
    /// What to put on the class path for it. A class file outside its package's folder has nothing.
    pub root: Option<PathBuf>,
    /// The internal names of its classes.
    pub names: Vec<String>,
    /// `None` for a single class file.
    entry: Option<Entry>,
}

impl Input {
    /// Opens `path` as Java `release` sees it.
    pub fn open(path: &Path, release: u32) -> Result<Self, SourceError> {
        if path.is_dir() || path.extension().is_none_or(|extension| extension != "class") {
            let entry = Entry::open(path, release)?;
            let names = entry.class_names()?;
            return Ok(Self { path: path.into(), root: Some(path.into()), names, entry: Some(entry) });
        }
        let name = match ClassFile::parse_trusted(read_file(path)?.into()) {
            Ok(file) if file.access().contains(Access::MODULE) => None,
            Ok(file) if !file.name().is_empty() => Some(file.name().to_owned()),
            _ => path.file_stem().map(|stem| stem.to_string_lossy().into()),
        };
        let root = name.as_ref().and_then(|name| {
            let (full, expected) = (path.canonicalize().ok()?, PathBuf::from(format!("{name}.class")));
            let root = full.ancestors().nth(expected.components().count())?;
            full.ends_with(expected).then(|| root.to_owned())
        });
        Ok(Self { path: path.into(), root, names: Vec::from_iter(name), entry: None })
    }

    /// One class of the jar or folder at `path`.
    pub fn class_in(path: &Path, name: String, release: u32) -> Result<Self, SourceError> {
        let entry = Some(Entry::open(path, release)?);
        Ok(Self { path: path.into(), root: Some(path.into()), names: vec![name], entry })
    }

    /// An entry whose path is no class name, as in `v1.2/A.class`, gives no bytes.
    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>, SourceError> {
        match &self.entry {
            Some(entry) => Ok(entry.find(name)?.unwrap_or_default()),
            None => read_file(&self.path),
        }
    }
}
