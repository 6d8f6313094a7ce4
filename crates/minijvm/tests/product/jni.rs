//! What C libraries see and do through JNI.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use minijvm_testkit::{Fixture, Jdk, Run, c_compiler, default_jdk, jdks, minijvm, minijvm_on};

/// Compiles a fixture's C file into `folder`, against the headers and libraries of `jdk`.
fn library(fixture: &Fixture, source: &str, jdk: &Jdk, folder: &Path) -> PathBuf {
    let (mut compiler, library) = (c_compiler(), folder.join("libfixture.so"));
    for headers in ["include", "include/linux"] {
        compiler.arg("-I").arg(jdk.home.join(headers));
    }
    for libraries in ["lib", "lib/server"] {
        compiler.arg("-L").arg(jdk.home.join(libraries));
    }
    compiler.args(["-shared", "-fPIC", "-pthread", "-o"]).arg(&library).arg(fixture.folder.join(source));
    // Every import is resolved when it loads, as in a hardened build.
    compiler.args(["-Wl,-z,now,--no-as-needed", "-ljvm"]).args(fixture.text("cc.txt").split_whitespace()).succeed();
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

#[test]
fn what_java_tolerates_is_tolerated() {
    let (fixture, folder) = (Fixture::named("jni/tolerance"), tempfile::tempdir().unwrap());
    for jdk in jdks() {
        let library = library(&fixture, "tolerance.c", jdk, folder.path());
        let run = |mut vm: Command| vm.args(fixture.arguments()).arg(&library).succeed();
        assert_eq!(run(minijvm_on(jdk)), as_on_x86_64(run(jdk.tool("java")), jdk), "on JDK {}", jdk.version);
    }
}

/// HotSpot's answers depend on the processor in a few places. minijvm always gives those of x86-64.
fn as_on_x86_64(output: String, jdk: &Jdk) -> String {
    const ON_AARCH64: [(&str, &str); 4] = [
        // A native that was registered as null is not looked up again.
        ("gives 0\njava.lang.UnsatisfiedLinkError\n", "gives 15\n"),
        // JDK 17 runs Java in the floating-point mode of C.
        ("kept: in Java 0", "kept: in Java 1"),
        ("after an initializer: false", "after an initializer: true"),
        // The default size of a stack.
        ("10002 2088960", "10002 1048576"),
    ];
    let is_aarch64 = fs::read_to_string(jdk.home.join("release")).unwrap().contains("OS_ARCH=\"aarch64\"");
    ON_AARCH64.iter().filter(|_| is_aarch64).fold(output, |output, (theirs, ours)| output.replace(theirs, ours))
}

#[test]
fn threads_have_stopped_when_exit_handlers_run() {
    let stopped = "Java runs 0, C runs 0\nGetEnv -2, attach -1, detach -1, destroy -1\n";
    let ends = [
        ("return", 0, "VMs 0, create -1\n"),
        ("destroy", 0, "VMs 0, create -1\nthe waiting thread got 0\n"),
        ("exit", 7, "VMs 1, create -5\n"),
        ("critical", 7, "VMs 1, create -5\n"),
        // HotSpot hangs here.
        ("keep env", 7, "VMs 1, create -5\nJava answers true\n"),
    ];
    let (fixture, folder) = (Fixture::named("jni/exit"), tempfile::tempdir().unwrap());
    for jdk in jdks() {
        let library = library(&fixture, "handler.c", jdk, folder.path());
        for (how, code, rest) in ends {
            let mut vm = minijvm_on(jdk);
            // A collection would wait for the critical region, so there must be none.
            vm.env_remove("MINIJVM_GC_STRESS").env_remove("MINIJVM_CODE_STRESS");
            let found = vm.args(fixture.arguments()).arg(&library).arg(how).run();
            assert_eq!((found.code, &found.stdout), (code, &format!("{stopped}{rest}")), "{how}, JDK {}", jdk.version);
        }
    }
}

#[test]
fn replacing_a_native_of_the_jdk_and_a_fatal_error_are_reported() {
    let (fixture, folder) = (Fixture::named("jni/exit"), tempfile::tempdir().unwrap());
    let library = library(&fixture, "handler.c", default_jdk(), folder.path());
    let found = minijvm().args(fixture.arguments()).arg(library).arg("fail").run();
    assert!(found.stderr.contains("Re-registering of platform native method: java.lang.Thread.holdsLock("), "{found}");
    assert!(
        found.stdout.starts_with("FATAL ERROR in native method: no way on\n\tat Main.fail(Native Method)\n"),
        "{found}"
    );
    assert_eq!(found.code, -libc::SIGABRT);
}

#[test]
fn a_library_finds_those_of_the_jdk_and_leaves_arithmetic_alone() {
    let (fixture, folder) = (Fixture::named("jni/dependencies"), tempfile::tempdir().unwrap());
    for jdk in jdks() {
        let library = library(&fixture, "fast_math.c", jdk, folder.path());
        assert_eq!(minijvm_on(jdk).args(fixture.arguments()).arg(library).succeed(), "tiny numbers are kept: true\n");
    }
}

#[test]
fn a_library_for_another_processor_is_called_that() {
    const MACHINE: usize = 18;
    const RISC_V: u8 = 243;
    let (fixture, folder) = (Fixture::named("jni/dependencies"), tempfile::tempdir().unwrap());
    let library = library(&fixture, "fast_math.c", default_jdk(), folder.path());
    let mut bytes = fs::read(&library).unwrap();
    bytes[MACHINE] = RISC_V;
    fs::write(&library, bytes).unwrap();
    let found = minijvm().args(fixture.arguments()).arg(library).run();
    assert!(
        found.stderr.contains("UnsatisfiedLinkError") && found.stderr.contains("another kind of processor"),
        "{found}"
    );
}
