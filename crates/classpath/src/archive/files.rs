//! A jar as plain files, for tools that want more of it than its classes.

use std::io::Read;
use std::path::Path;

use super::{Archive, BUFFER_SIZE};
use crate::{Problem, SourceError};

pub struct JarFiles {
    archive: Archive,
    /// In the archive's order.
    names: Vec<String>,
}

impl JarFiles {
    pub fn open(path: &Path) -> Result<Self, SourceError> {
        let open = || {
            let (archive, mut names) = (Archive::open(path, false)?, Vec::new());
            let mut buffer = vec![0; BUFFER_SIZE];
            let mut records = archive.zip.entries(&mut buffer);
            while !archive.entries.is_empty()
                && let Some(record) = records.next_entry()?
            {
                names.push(String::from_utf8_lossy(record.file_path().as_ref()).into_owned());
            }
            Ok(Self { archive, names })
        };
        open().map_err(|problem: Problem| SourceError::new(path, problem))
    }

    /// The names of its entries, in the archive's order. A folder's ends with `/`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The size that an entry claims to unpack to.
    pub fn size(&self, name: &str) -> Option<u64> {
        self.archive.size(name)
    }

    /// An entry's content, of any size.
    pub fn stream(&self, name: &str) -> Result<Option<Box<dyn Read + '_>>, Problem> {
        self.archive.stream(name)
    }

    /// An entry's content, of at most [`MAX_ENTRY_SIZE`](crate::MAX_ENTRY_SIZE) bytes.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        self.archive.read(name)
    }
}
