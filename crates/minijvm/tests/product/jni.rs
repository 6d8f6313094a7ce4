//! A C library that calls every family of JNI functions sees the same as it does on HotSpot.

use std::process::Command;

use minijvm_testkit::{Fixture, Run, jdks, minijvm_on};

#[test]
fn the_function_table_agrees_with_java() {
    let fixture = Fixture::named("jni/function-table");
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("libprobe.so");
    for jdk in jdks() {
        let mut compiler = Command::new("cc");
        for headers in ["include", "include/linux"] {
            compiler.arg("-I").arg(jdk.home.join(headers));
        }
        compiler
            .args(["-shared", "-fPIC", "-pthread", "-o"])
            .arg(&library)
            .arg(fixture.folder.join("probe.c"))
            .succeed();

        let run = |mut vm: Command| vm.arg("-Xmx32m").args(fixture.arguments()).arg(&library).run();
        let (expected, found) = (run(jdk.tool("java")), run(minijvm_on(jdk)));
        assert!(expected.stdout.ends_with("done\n"), "{expected:?}");
        assert_eq!(found, expected, "on JDK {}", jdk.version);
    }
}
