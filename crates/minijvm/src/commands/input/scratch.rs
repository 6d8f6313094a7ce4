//! The temporary folder that archives are unpacked into. It goes when it is dropped, or when a signal ends the process.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io, process, thread};

use anyhow::{Context, Result};
use minijvm_sys::signal::{self, Action, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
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
        let create = || -> io::Result<Scratch> {
            let folder = Arc::new(Mutex::new(None));
            remove_on_signal(folder.clone())?;
            let mut locked = folder.lock();
            // Class loaders report canonical paths.
            let made = tempfile::Builder::new().prefix("minijvm-").tempdir_in(env::temp_dir().canonicalize()?)?;
            Ok(Scratch { path: locked.insert(made).path().to_owned(), folder: folder.clone() })
        };
        let parent = env::temp_dir();
        create().with_context(|| format!("cannot make a folder in {}; set TMPDIR to choose another", parent.display()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes a file under [`Scratch::path`], and the folders above it.
    pub fn create(&self, file: &Path) -> io::Result<File> {
        let _locked = self.folder.lock();
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create(file)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut locked = self.folder.lock();
        drop(locked.take());
    }
}

/// This holds until something else takes the signals over, as `check` does while its children run.
fn remove_on_signal(folder: Arc<Mutex<Option<TempDir>>>) -> io::Result<()> {
    // A write past `ulimit -f` then fails as on a full disk.
    signal::set_action(SIGXFSZ, Action::disregard());
    // Whoever started us may have asked for one to be ignored, as `nohup` does.
    let ending = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&it| signal::action(it) != Some(Action::IGNORE));
    let mut signals = Signals::new(ending)?;
    thread::Builder::new().name("clean-up".into()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock is kept, so the command cannot go on to report on files that have vanished.
            let mut locked = folder.lock();
            drop(locked.take());
            process::exit(128 + signal);
        }
    })?;
    Ok(())
}
