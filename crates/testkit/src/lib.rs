//! What minijvm's tests and benchmarks share: the installed JDKs, a cache of compiled Java, the programs in
//! `java-fixtures/`, and a way to run a VM. It is internal, and panics where a test should fail.
//!
//! ```no_run
//! use minijvm_testkit::{Fixture, Run, minijvm};
//!
//! let outcome = minijvm().arg("explain").args(Fixture::named("init/passive-uses").arguments()).run();
//! assert_eq!(outcome.code, 0, "{outcome}");
//! ```

#![forbid(unsafe_code)]

mod compile;
mod fixture;
mod jar;
mod jdks;
mod maven;
mod run;
mod together;

use std::path::{Path, PathBuf};

pub use compile::{Sources, compile, compile_all};
pub use fixture::Fixture;
pub use jdks::{Jdk, SUPPORTED_JDKS, all_jdks, default_jdk, jdks, jdks_from, wanted_jdk_versions};
pub use maven::MavenProject;
pub use run::{Outcome, Run, c_compiler, command, minijvm, minijvm_on, minijvm_on_one_processor, minijvm_path};
pub use together::{Mechanism, ON_VIRTUAL_THREAD, is_together, minijvm_together, minijvm_together_without};

/// The root of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The files anywhere under `folder` that have this extension, sorted.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|file| file.into_path());
    files.filter(|file| file.extension().is_some_and(|found| found == extension)).collect()
}

/// The text of a class path.
pub fn class_path(entries: impl IntoIterator<Item: AsRef<Path>>) -> String {
    entries.into_iter().map(|entry| entry.as_ref().display().to_string()).collect::<Vec<_>>().join(":")
}
