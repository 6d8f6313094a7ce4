//! What C libraries see and do through JNI.

use std::path::{Path, PathBuf};
use std::process::Command;

use minijvm_testkit::{Fixture, Jdk, Run, jdks, minijvm_on};

/// Compiles a fixture's C file against the headers of `jdk`, into `folder`.
fn library(fixture: &Fixture, source: &str, jdk: &Jdk, folder: &Path) -> PathBuf {
    let (mut compiler, library) = (Command::new("cc"), folder.join("libfixture.so"));
    for headers in ["include", "include/linux"] {
        compiler.arg("-I").arg(jdk.home.join(headers));
    }
    compiler.args(["-shared", "-fPIC", "-pthread", "-o"]).arg(&library).arg(fixture.folder.join(source)).succeed();
    library
}

#[test]
fn the_function_table_agrees_with_java() {
    let (fixture, folder) = (Fixture::named("jni/function-table"), tempfile::tempdir().unwrap());
    for jdk in jdks() {
        let library = library(&fixture, "probe.c", jdk, folder.path());
        let run = |mut vm: Command| vm.arg("-Xmx32m").args(fixture.arguments()).arg(&library).run();
        let (expected, found) = (run(jdk.tool("java")), run(minijvm_on(jdk)));
        assert!(expected.stdout.ends_with("done\n"), "{expected:?}");
        assert_eq!(found, expected, "on JDK {}", jdk.version);
    }
}

#[test]
fn a_thread_that_ends_inside_monitor_enter_leaves_the_lock_free() {
    let taken = |name| format!("{name}: held before false, inside true\n");
    let abandoned = |name| format!("{name}: abandoned true\n{}", taken(name).repeat(3));
    let expected = abandoned("once") + &abandoned("nested") + &taken("after main");

    let (fixture, folder) = (Fixture::named("jni/abandoned-lock"), tempfile::tempdir().unwrap());
    for jdk in jdks() {
        let found =
            minijvm_on(jdk).args(fixture.arguments()).arg(library(&fixture, "enter.c", jdk, folder.path())).run();
        assert_eq!(found.stdout, expected, "on JDK {}: {found:?}", jdk.version);
    }
}
