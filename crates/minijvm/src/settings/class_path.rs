//! The text of a class path, with its `dir/*` wildcards.

use std::fs;
use std::path::{Path, PathBuf};

pub fn expand(class_path: &str) -> Vec<PathBuf> {
    class_path.split(':').flat_map(|entry| jars_matching(entry).unwrap_or_else(|| vec![entry.into()])).collect()
}

/// The jars that a wildcard stands for, by name. As in `java`, a wildcard that matches nothing stays as it is.
fn jars_matching(entry: &str) -> Option<Vec<PathBuf>> {
    let folder = Path::new(entry.strip_suffix('*').filter(|folder| folder.is_empty() || folder.ends_with('/'))?);
    let files = fs::read_dir(folder.join(".")).ok()?.flatten().map(|file| folder.join(file.file_name()));
    let mut jars: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|end| end == "jar" || end == "JAR")).collect();
    jars.sort();
    (!jars.is_empty()).then_some(jars)
}
