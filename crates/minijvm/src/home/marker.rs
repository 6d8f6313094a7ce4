//! The file that marks a folder as a home. Its second line names the binary that the home copied.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use minijvm_jdk::Jdk;

const HEADING: &[u8] = b"`minijvm home` made this folder.\n";

/// A home with no `original` stands on its own.
pub fn content(original: Option<&Path>) -> Vec<u8> {
    original.map_or(HEADING.into(), |original| [HEADING, original.as_os_str().as_bytes(), b"\n"].concat())
}

pub fn original_of(home: &Path) -> Option<PathBuf> {
    let content = fs::read(home.join(Jdk::HOME_MARKER)).ok()?;
    Some(OsStr::from_bytes(content.strip_prefix(HEADING)?.strip_suffix(b"\n")?).into())
}

/// Every start of a home's program asks this, so the files are read only if their sizes and times don't tell.
pub fn is_copy_of(copy: &Path, original: &Path) -> io::Result<bool> {
    let (ours, theirs) = (copy.metadata()?, original.metadata()?);
    Ok(ours.len() == theirs.len() && (theirs.modified()? <= ours.modified()? || fs::read(copy)? == fs::read(original)?))
}
