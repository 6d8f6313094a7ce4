//! Where the classes of a jar, a WAR or a folder lie: at its root, in the folders of an application, or in jars.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minijvm_classfile::ClassFile;
use minijvm_classpath::Entry;
use minijvm_explain::files::Files;

use super::unpack::Unpacked;
use crate::output;

/// The folders that Spring Boot and the servlet specification keep an application in.
const APPLICATION_FOLDERS: [&str; 2] = ["BOOT-INF", "WEB-INF"];

/// One entry of the class path that an input stands for.
pub struct Root {
    pub path: PathBuf,
    /// The internal names of the input's classes in it.
    pub classes: Vec<String>,
    /// Whether it is a library that an application brings with its own classes.
    pub is_dependency: bool,
}

impl Root {
    fn whole(path: PathBuf, release: u32) -> Result<Root> {
        Ok(Root { classes: Entry::open(&path, release)?.class_names()?, path, is_dependency: false })
    }
}

/// The roots of a jar, WAR or folder, in the order in which they are searched.
pub fn roots(path: &Path, release: u32, unpacked: &mut Unpacked) -> Result<Vec<Root>> {
    let files = Files::open(path)?;
    if let Some(application) = Application::find(&files)? {
        return application.roots(&files, release, unpacked);
    }
    let root = Root::whole(path.to_owned(), release)?;
    if !path.is_dir() {
        return Ok(vec![root]);
    }
    if root.classes.is_empty() {
        return roots_of_all(archives_under(path)?, release, unpacked);
    }
    if files.names_in("")?.iter().any(|name| is_jar(name)) {
        let (folder, wildcard) = (path.display(), path.join("*"));
        output::warn(&format!("{folder} has class files, so its jars are left out; add '{}'", wildcard.display()));
    }
    Ok(vec![root])
}

/// The roots of several archives. A link to one that came before adds nothing.
pub fn roots_of_all(archives: Vec<PathBuf>, release: u32, unpacked: &mut Unpacked) -> Result<Vec<Root>> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for archive in archives {
        if seen.insert(archive.canonicalize().with_context(|| format!("cannot read {}", archive.display()))?) {
            all.extend(roots(&archive, release, unpacked)?);
        }
    }
    Ok(all)
}

/// The jars and WARs at any depth: the nearest first, and then by name.
fn archives_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut archives = Vec::new();
    for file in walkdir::WalkDir::new(folder) {
        let file = file.with_context(|| format!("cannot read {}", folder.display()))?;
        let name = file.file_name().to_string_lossy();
        if (is_jar(&name) || name.ends_with(".war")) && !file.path().is_dir() {
            archives.push((file.depth(), file.into_path()));
        }
    }
    archives.sort();
    Ok(archives.into_iter().map(|(_, path)| path).collect())
}

fn is_jar(name: &str) -> bool {
    name.ends_with(".jar") || name.ends_with(".JAR")
}

/// The parts of a Spring Boot jar or a WAR, as names of its entries.
struct Application {
    classes: Option<String>,
    libraries: Vec<String>,
}

impl Application {
    fn find(files: &Files) -> Result<Option<Application>> {
        for top in APPLICATION_FOLDERS {
            let classes = Some(format!("{top}/classes/")).filter(|folder| files.has_folder(folder));
            let mut libraries = files.names_in(&format!("{top}/lib/"))?;
            libraries.extend(files.names_in(&format!("{top}/lib-provided/"))?);
            libraries.retain(|name| is_jar(name));
            if classes.is_some() || !libraries.is_empty() {
                let index = files.text(&format!("{top}/classpath.idx"))?.unwrap_or_default();
                libraries.sort_by_cached_key(|library| position_in(&index, library).unwrap_or(usize::MAX));
                return Ok(Some(Application { classes, libraries }));
            }
        }
        Ok(None)
    }

    fn roots(&self, files: &Files, release: u32, unpacked: &mut Unpacked) -> Result<Vec<Root>> {
        let entries: Vec<_> = self.classes.iter().chain(&self.libraries).map(String::as_str).collect();
        let places = match files {
            Files::Folder(folder) => entries.iter().map(|entry| folder.join(entry.trim_end_matches('/'))).collect(),
            Files::Jar(path, archive) => unpacked.add(path, archive, &entries)?,
        };
        let mut roots: Vec<_> = places.into_iter().map(|it| Root::whole(it, release)).collect::<Result<_>>()?;
        let libraries = roots.split_off(roots.len() - self.libraries.len());
        roots.push(outermost_root(files, release)?);
        let has_own_classes = roots.iter().any(|root| !root.classes.is_empty());
        roots.extend(libraries.into_iter().map(|library| Root { is_dependency: has_own_classes, ..library }));
        Ok(roots)
    }
}

/// The line of a `classpath.idx` that names a library: `- "BOOT-INF/lib/x.jar"`, or at one time `- "x.jar"`.
fn position_in(index: &str, library: &str) -> Option<usize> {
    let file_name = library.rsplit('/').next()?;
    let mut listed = index.lines().map(|line| line.split('"').nth(1).unwrap_or(line.trim()));
    listed.position(|name| name == library || name == file_name)
}

/// The application's archive itself. Spring Boot keeps the service files there.
fn outermost_root(files: &Files, release: u32) -> Result<Root> {
    let (entry, mut classes) = (Entry::open(files.path(), release)?, Vec::new());
    // With a `Start-Class`, the classes here are only a launcher.
    if files.manifest()?.attribute("Start-Class").is_none() {
        for name in entry.class_names()? {
            let file = entry.find(&name)?.and_then(|bytes| ClassFile::parse_trusted(bytes.into()).ok());
            // A class file that lies elsewhere is in `classes/`, or is content that a web server sends.
            if file.is_some_and(|file| file.name() == name) {
                classes.push(name);
            }
        }
    }
    Ok(Root { path: files.path().to_owned(), classes, is_dependency: false })
}
