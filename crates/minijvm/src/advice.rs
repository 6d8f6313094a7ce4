//! What the user may have meant by a class, a class file or a subcommand that doesn't exist.

use std::path::PathBuf;

use minijvm_classfile::ClassFile;
use minijvm_classpath::Entry;
use minijvm_explain::suggest;
use minijvm_sys::encoding;

use crate::settings::searched_paths;

/// A test compares these with the grammar's.
pub const SUBCOMMANDS: [&str; 8] = ["run", "explain", "trace", "check", "inspect", "verify", "home", "help"];

/// The class path is often the working folder, which may be a home folder or `/`.
const MOST_FILES_SEARCHED: usize = 20_000;

/// Whether the class path has a file at the place for the class `typed`, and it holds no class of another name.
pub fn has_class(typed: &str, class_path: &[PathBuf], release: u32) -> bool {
    let name = typed.replace('.', "/");
    let file = entries(class_path, release).find_map(|entry| entry.find(&name).ok()?);
    file.is_some_and(|bytes| ClassFile::parse(bytes.into()).ok().is_none_or(|class| class.name() == name))
}

/// The classes on the class path that `typed` may stand for, each as a command line would have to name it.
pub fn classes(typed: &str, class_path: &[PathBuf], release: u32) -> Vec<String> {
    similar(typed, class_path, release, |_| true)
}

/// Those of them that have a `main` method.
pub fn main_classes(typed: &str, class_path: &[PathBuf], release: u32) -> Vec<String> {
    similar(typed, class_path, release, |class| class.methods().iter().any(|it| class.member_name(it) == "main"))
}

fn similar(typed: &str, class_path: &[PathBuf], release: u32, suits: fn(&ClassFile) -> bool) -> Vec<String> {
    let entries: Vec<_> = entries(class_path, release).collect();
    let names = suggest::classes(typed, entries.iter().flat_map(names_in));
    names.iter().filter_map(|name| entries.iter().find_map(|entry| way_to_name(entry, name, suits))).collect()
}

fn entries(class_path: &[PathBuf], release: u32) -> impl Iterator<Item = Entry> {
    searched_paths(class_path).into_iter().filter_map(move |path| Entry::open(&path, release).ok())
}

fn names_in(entry: &Entry) -> Vec<String> {
    let Entry::Folder(folder) = entry else { return entry.class_names().unwrap_or_default() };
    let is_visible =
        |file: &walkdir::DirEntry| file.depth() == 0 || !file.file_name().as_encoded_bytes().starts_with(b".");
    let files = walkdir::WalkDir::new(folder).into_iter().filter_entry(is_visible).take(MOST_FILES_SEARCHED).flatten();
    let resources = files.filter_map(|file| Some(encoding::decode(file.path().strip_prefix(folder).ok()?)));
    resources.filter_map(|resource| Some(resource.strip_suffix(".class")?.to_owned())).collect()
}

/// The class's name, or its file if the class path starts above the folder of its outermost package.
fn way_to_name(entry: &Entry, name: &str, suits: fn(&ClassFile) -> bool) -> Option<String> {
    let place = name.replace('.', "/");
    let class = ClassFile::parse(entry.find(&place).ok()??.into()).ok().filter(suits)?;
    if class.name() == place {
        return Some(name.into());
    }
    let file = entry.path().join(encoding::encode(&format!("{place}.class")));
    let is_in_its_package = matches!(entry, Entry::Folder(_)) && place.ends_with(&format!("/{}", class.name()));
    is_in_its_package.then(|| encoding::decode(file.strip_prefix(".").unwrap_or(&file)))
}
