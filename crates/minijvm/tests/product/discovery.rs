//! Which JDK `PATH` leads to.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use minijvm_testkit::{Outcome, Run, default_jdk, minijvm, minijvm_path};
use tempfile::TempDir;

use crate::files::folder_with;

fn version_with_path(folders: &[PathBuf], home: &Path) -> Outcome {
    let path = std::env::join_paths(folders).unwrap();
    minijvm().env_remove("JAVA_HOME").env("PATH", path).env("HOME", home).arg("--version").run()
}

fn unsupported_jdk() -> TempDir {
    let old = folder_with(&[("release", "JAVA_VERSION=\"13.0.2\""), ("bin/java", "")]);
    fs::set_permissions(old.path().join("bin/java"), fs::Permissions::from_mode(0o755)).unwrap();
    old
}

#[test]
fn a_link_to_minijvm_and_a_file_that_cannot_run_are_passed_over() {
    let folder = folder_with(&[("text/java", "")]);
    symlink(minijvm_path(), folder.path().join("java")).unwrap();
    let home = &default_jdk().home;
    let outcome = version_with_path(&[folder.path().into(), folder.path().join("text"), home.join("bin")], home);
    assert!(outcome.stdout.ends_with(&format!(" at {}\n", home.display())) && outcome.stderr.is_empty(), "{outcome}");
}

#[test]
fn a_later_jdk_on_the_path_stands_in_for_an_unsupported_one() {
    let (old, home) = (unsupported_jdk(), &default_jdk().home);
    let outcome = version_with_path(&[old.path().join("bin"), home.join("bin")], old.path());
    let note = format!("note: using JDK {} at {}, because", default_jdk().version, home.display());
    assert!(outcome.code == 0 && outcome.stderr.starts_with(&note) && outcome.stderr.lines().count() == 1, "{outcome}");
}

#[test]
fn an_installed_jdk_stands_in_unless_the_user_named_one() {
    let old = unsupported_jdk();
    fs::create_dir(old.path().join(".jdks")).unwrap();
    symlink(&default_jdk().home, old.path().join(".jdks/new")).unwrap();
    let outcome = version_with_path(&[old.path().join("bin")], old.path());
    assert!(outcome.stdout.contains("\nJDK ") && outcome.stderr.starts_with("note: using JDK "), "{outcome}");
    let outcome = minijvm().env("JAVA_HOME", old.path()).env("HOME", old.path()).arg("-version").run();
    assert!(outcome.code == 1 && outcome.stderr.contains("is JDK 13.0.2, which is not supported"), "{outcome}");
}
