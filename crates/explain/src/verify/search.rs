//! The class path as the application loader searches it, with every copy of each class.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use minijvm_classpath::{Entry, Problem, SourceError};
use percent_encoding::percent_decode_str;

use super::Input;
use crate::aliases::Aliases;
use crate::files::Files;

pub(super) struct Search {
    pub places: Vec<Place>,
    /// By internal name, the indexes of the places that have a class. The first one wins.
    pub holders: BTreeMap<String, Vec<usize>>,
    /// Why files on the class path are passed over.
    pub unreadable: Vec<String>,
}

/// A jar or a folder.
pub(super) struct Place {
    pub entry: Entry,
    /// What the report calls it.
    pub name: String,
    /// Whether only a manifest's `Class-Path` brings it in.
    pub is_implied: bool,
}

impl Search {
    pub fn open(
        class_path: &[PathBuf],
        inputs: &[Input],
        release: u32,
        aliases: &Aliases,
    ) -> Result<Self, SourceError> {
        let mut search = Search { places: Vec::new(), holders: BTreeMap::new(), unreadable: Vec::new() };
        let mut pending: Vec<_> = class_path.iter().rev().map(|path| (path.clone(), false)).collect();
        let mut seen = HashSet::new();
        while let Some((path, is_implied)) = pending.pop() {
            let path = if path.as_os_str().is_empty() { ".".into() } else { path };
            let Ok(canonical) = path.canonicalize() else { continue };
            if !seen.insert(canonical.clone()) {
                continue;
            }
            match Entry::open(&path, release) {
                Ok(entry) => {
                    pending.extend(implied_by(&entry, &canonical).into_iter().rev().map(|path| (path, true)));
                    search.places.push(Place { entry, name: aliases.name_of(&path), is_implied });
                }
                Err(error) if is_fault_of_the_file(&error) => search.unreadable.push(error.to_string()),
                Err(error) => return Err(error),
            }
        }
        search.index(inputs)?;
        Ok(search)
    }

    /// A folder on the class path may be a home folder, so it is asked only for the packages of jars and inputs.
    fn index(&mut self, inputs: &[Input]) -> Result<(), SourceError> {
        let mut lists = Vec::new();
        for place in &self.places {
            lists.push(if matches!(place.entry, Entry::Jar(_)) { place.entry.class_names()? } else { Vec::new() });
        }
        let known = lists.iter().flatten().chain(inputs.iter().flat_map(|input| &input.names));
        let folders: BTreeSet<_> = known.map(|name| &name[..name.rfind('/').map_or(0, |end| end + 1)]).collect();
        let folders: Vec<_> = folders.into_iter().filter(|it| is_package_folder(it)).map(str::to_owned).collect();
        for (index, (place, mut names)) in self.places.iter().zip(lists).enumerate() {
            if let Entry::Folder(path) = &place.entry {
                let files = Files::Folder(path.clone());
                let files = folders.iter().flat_map(|folder| files.names_in(folder).unwrap_or_default());
                names.extend(files.filter_map(|file| Some(file.strip_suffix(".class")?.to_owned())));
            }
            // A name with a `-` is a descriptor, as `module-info` is, or lies in a folder such as `BOOT-INF`.
            for name in names.into_iter().filter(|name| !name.contains('-')) {
                self.holders.entry(name).or_default().push(index);
            }
        }
        Ok(())
    }

    /// The place that the application loader takes a class from, and the class file there.
    pub fn winner(&self, name: &str) -> Result<Option<(&Place, Vec<u8>)>, SourceError> {
        self.copies(name).next().transpose()
    }

    /// Each class file for an internal name, in the order of the search.
    pub fn copies(&self, name: &str) -> impl Iterator<Item = Result<(&Place, Vec<u8>), SourceError>> {
        self.places.iter().filter_map(move |place| Some(place.entry.find(name).transpose()?.map(|it| (place, it))))
    }
}

fn is_package_folder(folder: &str) -> bool {
    !folder.starts_with('/') && !folder.contains('.')
}

/// `java` passes over such a file. A lack of memory or of file descriptors is our own failure.
fn is_fault_of_the_file(error: &SourceError) -> bool {
    match &error.problem {
        Problem::Io(error) => error.raw_os_error().is_none() || error.kind() == ErrorKind::PermissionDenied,
        _ => true,
    }
}

/// What the `Class-Path` in a jar's manifest names: URLs, relative to the jar's real place.
fn implied_by(entry: &Entry, canonical: &Path) -> Vec<PathBuf> {
    let Entry::Jar(jar) = entry else { return Vec::new() };
    let urls = jar.attribute("Class-Path").unwrap_or_default().split_whitespace();
    let path_of = |url: &str| {
        let decoded = percent_decode_str(url.strip_prefix("file:").unwrap_or(url)).decode_utf8().ok()?;
        let path = canonical.parent()?.join(&*decoded);
        let names_a_folder = url.ends_with('/') || url.rsplit('/').next().is_some_and(|it| it == "." || it == "..");
        (path.is_dir() == names_a_folder).then_some(path)
    };
    urls.filter_map(path_of).collect()
}
