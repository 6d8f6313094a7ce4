//! The text of a class path, with its `dir/*` wildcards.

use std::fs;
use std::path::PathBuf;

use minijvm_sys::encoding;

pub fn expand(class_path: &str) -> Vec<PathBuf> {
    let entries = class_path.split(':');
    entries.flat_map(|entry| jars_matching(entry).unwrap_or_else(|| vec![encoding::encode(entry).into()])).collect()
}

/// Where classes are looked for. As in `java`, an empty class path or an empty entry means the working folder.
pub fn searched_paths(class_path: &[PathBuf]) -> Vec<PathBuf> {
    if class_path.is_empty() {
        return vec![".".into()];
    }
    class_path.iter().map(|path| if path.as_os_str().is_empty() { ".".into() } else { path.clone() }).collect()
}

/// The jars that a wildcard stands for, by name. As in `java`, a wildcard stays as it is if it matches nothing, or
/// if a file is really called `*`.
pub fn jars_matching(entry: &str) -> Option<Vec<PathBuf>> {
    let folder = entry.strip_suffix('*').filter(|folder| folder.is_empty() || folder.ends_with('/'))?;
    let folder = PathBuf::from(encoding::encode(folder));
    let names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|file| file.file_name());
    let mut jars: Vec<_> = names.filter(|name| is_jar(name.as_encoded_bytes())).map(|name| folder.join(name)).collect();
    jars.sort();
    (!jars.is_empty() && !folder.join("*").exists()).then_some(jars)
}

/// A name with a `:` would become two entries.
fn is_jar(name: &[u8]) -> bool {
    (name.ends_with(b".jar") || name.ends_with(b".JAR")) && !name.contains(&b':')
}
