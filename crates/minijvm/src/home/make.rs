//! Makes a home, or makes it again.
//!
//! The marker is written first, so that an interrupted run can be repeated, and `release` last, so that no VM starts on
//! half a JDK. Each file is replaced in one step, because VMs may be running from the home.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minijvm_jdk::Jdk;

use super::layout::{CLASS_LIBRARIES, Layout, OLD_FOLDERS, entries};
use super::tools::TOOLS;
use super::{jshell, marker};

/// The name of a file until it is complete.
const DRAFT: &str = ".minijvm-draft";
const RELEASE: &str = "release";
const JAVA: &str = "bin/java";

/// Returns the home's full path. A folder that is refused stays as it was.
pub fn make(folder: &Path, jdk: &Jdk) -> Result<PathBuf> {
    let layout = Layout::for_jdk(jdk)?;
    check_place(folder, jdk)?;
    fs::create_dir_all(folder)?;
    let home = Home(folder.canonicalize()?);
    // Parallel jobs that make the same home take turns.
    let lock = File::open(folder)?;
    lock.lock()?;
    home.check_content(&layout)?;

    let binary = env::current_exe()?;
    let original = Some(&*binary).filter(|binary| !binary.starts_with(&home.0));
    home.replace(Jdk::HOME_MARKER, |draft| fs::write(draft, marker::content(original)))?;
    home.remove_leftovers(&layout, jdk)?;
    for name in &layout.folders {
        fs::create_dir_all(home.0.join(name))?;
    }
    home.replace(JAVA, |draft| fs::copy("/proc/self/exe", draft).map(drop))?;
    for program in layout.programs.iter().filter(|path| *path != Path::new(JAVA)) {
        home.replace(program, |draft| fs::hard_link(home.0.join(JAVA), draft))?;
    }
    for (path, content) in jshell::FILES {
        home.replace(path, |draft| fs::write(draft, content))?;
    }
    // The first link tells which JDK the others lead to.
    let first = CLASS_LIBRARIES.map(Path::new).into_iter().find(|path| layout.links.contains(*path));
    let (first, last) = (first.context("the JDK's classes have gone")?, Path::new(RELEASE));
    let others = layout.links.iter().map(PathBuf::as_path).filter(|path| ![first, last].contains(path));
    for link in [first].into_iter().chain(others).chain([last]) {
        home.replace(link, |draft| symlink(jdk.installation.join(link), draft))?;
    }
    Ok(home.0)
}

fn check_place(folder: &Path, jdk: &Jdk) -> Result<()> {
    ensure!(!folder.exists() || folder.is_dir(), "it is a file; name a new or empty folder");
    let path = std::path::absolute(folder)?;
    let resolved =
        path.ancestors().find_map(|part| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?)));
    let path = resolved.unwrap_or(path);
    ensure!(!path.starts_with(&jdk.installation), "it is part of the JDK itself; name a new or empty folder elsewhere");
    ensure!(!path.as_os_str().as_encoded_bytes().contains(&b':'), "a path with a `:` cannot be on PATH");
    Ok(())
}

struct Home(PathBuf);

impl Home {
    /// A user's files may stay in a home, as long as they are not where the home's own belong.
    fn check_content(&self, layout: &Layout) -> Result<()> {
        if !self.0.join(Jdk::HOME_MARKER).is_file() {
            let is_empty = entries(&self.0, "")?.iter().all(|path| path == Path::new(DRAFT));
            ensure!(is_empty, "it holds other files, and is not a home of minijvm; name a new or empty folder");
        }
        let is_folder = |path: &Path| self.0.join(path).symlink_metadata().is_ok_and(|it| it.is_dir());
        let folders = layout.folders.iter().map(Path::new).map(|path| (path, is_folder(path)));
        let links = layout.links.iter().map(|path| (&**path, self.jdk_behind(path).is_some()));
        let programs = layout.programs.iter().map(|path| (&**path, self.has_program(path)));
        for (path, is_ours) in folders.chain(links).chain(programs) {
            let is_free = self.0.join(path).symlink_metadata().is_err();
            ensure!(is_free || is_ours, "its {} would be lost; move that away, or name another folder", path.display());
        }
        Ok(())
    }

    /// Removes what only an earlier JDK had.
    fn remove_leftovers(&self, layout: &Layout, jdk: &Jdk) -> Result<()> {
        let old_jdk = CLASS_LIBRARIES.iter().find_map(|path| self.jdk_behind(Path::new(path)));
        if self.jdk_behind(Path::new(RELEASE)).is_some_and(|old| old != jdk.installation) {
            fs::remove_file(self.0.join(RELEASE))?;
        }
        let is_folder = |folder: &&str| Path::new(folder).ancestors().all(|part| self.jdk_behind(part).is_none());
        let folders = ["", "bin", "lib"].into_iter().chain(OLD_FOLDERS).filter(is_folder);
        let paths = folders.map(|folder| entries(&self.0, folder)).collect::<Result<Vec<_>>>()?.concat();
        for path in &paths {
            if !layout.links.contains(path) && old_jdk.is_some() && self.jdk_behind(path) == old_jdk {
                fs::remove_file(self.0.join(path))?;
            }
        }
        let inode = |path: &Path| self.0.join(path).symlink_metadata().ok().map(|it| it.ino());
        for path in paths.into_iter().filter(|path| path.parent().is_some_and(|folder| folder.ends_with("bin"))) {
            let is_tool = TOOLS.iter().any(|tool| path.ends_with(tool.name)) && self.has_program(&path);
            if !layout.programs.contains(&path) && (is_tool || inode(&path) == inode(Path::new(JAVA))) {
                fs::remove_file(self.0.join(path))?;
            }
        }
        for folder in OLD_FOLDERS.iter().rev().filter(|folder| !layout.folders.contains(folder) && is_folder(folder)) {
            // It stays if the user keeps files there.
            _ = fs::remove_dir(self.0.join(folder));
        }
        Ok(())
    }

    /// If `path` is a link to the same path within another folder, that folder.
    fn jdk_behind(&self, path: &Path) -> Option<PathBuf> {
        let target = fs::read_link(self.0.join(path)).ok().filter(|it| it.is_absolute() && it.ends_with(path))?;
        target.ancestors().nth(path.components().count()).map(Into::into)
    }

    /// Whether `path` is machine code, and no script or link of the user's.
    fn has_program(&self, path: &Path) -> bool {
        let path = self.0.join(path);
        if !path.symlink_metadata().is_ok_and(|it| it.is_file()) {
            return false;
        }
        let mut magic = [0; 4];
        let outcome = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
        outcome.is_ok() && magic == *b"\x7fELF"
    }

    fn replace(&self, path: impl AsRef<Path>, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let (path, draft) = (path.as_ref(), self.0.join(DRAFT));
        // Only an interrupted run leaves one.
        let _ = fs::remove_file(&draft);
        let written = write(&draft).and_then(|()| fs::rename(&draft, self.0.join(path)));
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}
