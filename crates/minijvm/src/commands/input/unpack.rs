//! Copies the classes and jars out of an archive, since a class path cannot reach into one.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minijvm_classpath::JarFiles;
use minijvm_explain::aliases::Aliases;
use minijvm_jdk::BootError;

use super::scratch::Scratch;

/// The most that one archive may unpack to.
const MOST_BYTES: u64 = 2 << 30;
/// A file takes this much of a disk, however small it is.
const BLOCK_SIZE: u64 = 4 << 10;

/// Owns what it has unpacked.
#[derive(Default)]
pub struct Unpacked {
    /// Made when it is first needed.
    scratch: Option<Scratch>,
    count: usize,
    pub aliases: Aliases,
}

impl Unpacked {
    /// Unpacks `entries` of the archive at `path`, and gives their places. One that ends with `/` is a whole folder.
    pub(super) fn add(&mut self, path: &Path, archive: &JarFiles, entries: &[&str]) -> Result<Vec<PathBuf>> {
        let shown = path.display();
        let sizes = entries.iter().flat_map(|entry| files_of(archive, entry)).filter_map(|file| archive.size(file));
        ensure!(
            sizes.fold(0, |sum: u64, size| sum.saturating_add(size.max(BLOCK_SIZE))) <= MOST_BYTES,
            "{shown} unpacks to more than the limit of {} GiB; unpack it yourself, and name the folder",
            MOST_BYTES >> 30
        );
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(Scratch::new()?),
        };
        let mut places = Vec::new();
        for entry in entries {
            self.count += 1;
            let kind = if entry.ends_with('/') { "classes" } else { "jar" };
            let place = scratch.path().join(format!("{}.{kind}", self.count));
            self.aliases.add(&place, format!("{shown}!/{}", entry.trim_end_matches('/')));
            for file in files_of(archive, entry) {
                let target = if file == *entry { Ok(place.clone()) } else { inside(&place, &file[entry.len()..]) };
                let copied = target.and_then(|target| copy(archive, file, scratch, &target));
                copied.with_context(|| format!("cannot unpack {shown}!/{file} into the temporary folder"))?;
            }
            places.push(place);
        }
        Ok(places)
    }

    /// The same error, without temporary paths.
    pub fn reword(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast_ref() {
            // It keeps its type, by which it is printed as a stack trace.
            Some(BootError::Exception(trace)) => BootError::Exception(self.aliases.apply(trace)).into(),
            _ => anyhow::Error::msg(self.aliases.apply(&format!("{error:#}"))),
        }
    }
}

/// The entry itself, or the files under it if it is a folder.
fn files_of<'a>(archive: &'a JarFiles, entry: &'a str) -> Vec<&'a str> {
    if !entry.ends_with('/') {
        return vec![entry];
    }
    archive.names().iter().map(String::as_str).filter(|name| name.starts_with(entry) && !name.ends_with('/')).collect()
}

fn inside(folder: &Path, relative: &str) -> Result<PathBuf> {
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    ensure!(Path::new(relative).components().all(stays_inside), "its name leads out of its folder");
    Ok(folder.join(relative))
}

fn copy(archive: &JarFiles, file: &str, scratch: &Scratch, target: &Path) -> Result<()> {
    let (content, size) = archive.stream(file)?.zip(archive.size(file)).context("the archive has changed")?;
    // The limit rests on the claimed size, so the copy stops there.
    let copied = io::copy(&mut content.take(size + 1), &mut scratch.create(target)?)?;
    ensure!(copied == size, "it is damaged: its size is not the {size} bytes that the archive gives");
    Ok(())
}
