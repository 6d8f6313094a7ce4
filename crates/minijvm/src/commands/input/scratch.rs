//! The temporary folder that archives are unpacked into. It goes when it is dropped, or when a signal ends the process.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io, process, thread};

use anyhow::{Context, Result};
use minijvm_sys::signal::{self, Action, SIGXFSZ};
use parking_lot::Mutex;
use signal_hook::iterator::Signals;
use tempfile::TempDir;

pub struct Scratch {
    path: PathBuf,
    /// Locked while a file is made, so that none appears during the removal.
    folder: Arc<Mutex<Option<TempDir>>>,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let parent = env::temp_dir();
        Scratch::inside(&parent)
            .with_context(|| format!("cannot make a folder in {}; set TMPDIR to choose another", parent.display()))
    }

    fn inside(parent: &Path) -> io::Result<Scratch> {
        let folder = Arc::new(Mutex::new(None));
        remove_on_signal(folder.clone())?;
        let mut locked = folder.lock();
        // Class loaders report canonical paths.
        let made = tempfile::Builder::new().prefix("minijvm-").tempdir_in(parent.canonicalize()?)?;
        let path = made.path().to_owned();
        *locked = Some(made);
        Ok(Scratch { path, folder: folder.clone() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes a file under [`Scratch::path`], and the folders above it.
    pub fn create(&self, file: &Path) -> io::Result<File> {
        let _locked = self.folder.lock();
        if let Some(parent) = file.parent() {
            fs::create_dir_all(parent)?;
        }
        File::create(file)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        *self.folder.lock() = None;
    }
}

/// This holds until something else takes the signals over, as `check` does while its children run.
fn remove_on_signal(folder: Arc<Mutex<Option<TempDir>>>) -> io::Result<()> {
    // A write past `ulimit -f` then fails as on a full disk.
    signal::set_action(SIGXFSZ, Action::disregard());
    let mut signals = Signals::new(signal::requests_to_end())?;
    thread::Builder::new().name("clean-up".into()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock is kept, so the command cannot go on to report on files that have vanished.
            let mut locked = folder.lock();
            *locked = None;
            process::exit(128 + signal);
        }
    })?;
    Ok(())
}
