//! The jars, folders, class files and modules that the user names.

use std::path::{Path, PathBuf};

use minijvm_classfile::{Access, ClassFile};
use minijvm_classpath::{Entry, Image, SourceError, read_file};

pub struct Input {
    pub(super) path: PathBuf,
    /// What to put on the class path for it. A module has nothing, nor has a class file outside its package's folder.
    pub root: Option<PathBuf>,
    /// The internal names of its classes.
    pub names: Vec<String>,
    source: Source,
    /// Whether it is a whole jar or folder, so that its service files count too.
    pub(super) is_whole: bool,
}

enum Source {
    /// A jar or a folder.
    Entry(Entry),
    ClassFile,
    Module(Image),
}

impl Input {
    /// The classes `names` of a jar or folder, as Java `release` sees it.
    pub fn classes_in(path: &Path, names: Vec<String>, release: u32) -> Result<Self, SourceError> {
        let source = Source::Entry(Entry::open(path, release)?);
        Ok(Self { path: path.into(), root: Some(path.into()), names, source, is_whole: true })
    }

    /// One class of a jar or folder.
    pub fn class_in(path: &Path, name: String, release: u32) -> Result<Self, SourceError> {
        Ok(Self { is_whole: false, ..Self::classes_in(path, vec![name], release)? })
    }

    pub fn class_file(path: &Path) -> Result<Self, SourceError> {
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
        Ok(Self { path: path.into(), root, names: Vec::from_iter(name), source: Source::ClassFile, is_whole: false })
    }

    /// The classes `names` of a module in the JDK's image. The VM must have resolved that module.
    pub fn module(module: &str, names: Vec<String>, image: &Path) -> Result<Self, SourceError> {
        Ok(Self {
            path: module.into(),
            root: None,
            names,
            source: Source::Module(Image::open(image)?),
            is_whole: false,
        })
    }

    pub(super) fn is_module(&self) -> bool {
        matches!(self.source, Source::Module(_))
    }

    /// An entry whose path is no class name, as in `v1.2/A.class`, gives no bytes.
    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>, SourceError> {
        match &self.source {
            Source::Entry(entry) => Ok(entry.find(name)?.unwrap_or_default()),
            Source::ClassFile => read_file(&self.path),
            Source::Module(image) => Ok(image.class(name)?.map(|(_, bytes)| bytes.into_owned()).unwrap_or_default()),
        }
    }
}
