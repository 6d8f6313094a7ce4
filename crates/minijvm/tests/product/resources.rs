//! Programs that run short of memory, address space or threads, and the thread dump that shows why one is stuck.

use std::process::Command;

use minijvm_testkit::{Fixture, Outcome, Run, compile, default_jdk, minijvm, minijvm_path};

use crate::files::ECHO;

/// Runs `source` under `ulimit -v`.
fn with_address_space(kib: usize, flags: &[&str], source: &str) -> Outcome {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("ulimit -v {kib} && exec \"$@\"")).arg("sh").arg(minijvm_path());
    shell.arg("--java-home").arg(&default_jdk().home).args(flags).arg("-cp").arg(compile(source)).arg("Main").run()
}

#[test]
fn the_heap_limit_fits_a_limited_address_space() {
    let source = "public class Main { public static void main(String[] args) {
        System.out.println(Runtime.getRuntime().maxMemory() <= 2L << 30);
        try { System.out.println(new long[1 << 29].length); } catch (OutOfMemoryError e) { System.out.println(e); }
    } }";
    for flags in [&[][..], &["-Xmx16g"]] {
        let outcome = with_address_space(4 << 20, flags, source);
        assert_eq!(outcome.stdout, "true\njava.lang.OutOfMemoryError: Java heap space\n", "{outcome}");
    }
}

#[test]
fn a_thread_that_cannot_start_is_an_error_that_the_program_can_catch() {
    let source = r#"public class Main { public static void main(String[] args) throws Exception {
        Thread huge = new Thread(null, () -> {}, "huge", 8L << 30);
        try { huge.start(); } catch (OutOfMemoryError e) { System.out.println(huge.getState() + " " + e.getMessage()); }
        new Thread(() -> System.out.println("others still start")).start();
    } }"#;
    let outcome = with_address_space(4 << 20, &[], source);
    assert!(outcome.stdout.starts_with("NEW unable to create native thread"), "{outcome}");
    assert!(outcome.stdout.ends_with("others still start\n"), "{outcome}");
}

#[test]
fn a_tiny_heap_works_or_is_refused_by_name() {
    let run = |flag| minijvm().args([flag, "-cp"]).arg(compile(ECHO)).args(["Main", "fits"]).run();
    assert_eq!(run("-Xmx2m").stdout, "[fits]\n");
    let refused = run("-Xmx100k");
    assert!(refused.code == 1 && refused.stderr.contains("-Xmx"), "{refused}");
}

#[test]
fn a_small_program_needs_no_collection() {
    let output = minijvm().args(["-verbose:gc", "-cp"]).arg(compile(ECHO)).arg("Main").succeed();
    assert_eq!(output, "[]\n");
    let busy = minijvm().arg("-verbose:gc").args(Fixture::named("gc/weak-cleared-by-allocation").arguments()).succeed();
    assert!(busy.starts_with("[gc] GC(0) Pause Young"), "{busy}");
}

#[test]
fn sigquit_prints_every_thread_and_any_deadlock() {
    let source = r#"public class Main {
        static final java.util.concurrent.Phaser BOTH = new java.util.concurrent.Phaser(2);
        static Thread cross(String name, Object first, Object second) {
            Thread thread = new Thread(() -> { synchronized (first) { BOTH.arriveAndAwaitAdvance(); synchronized (second) {} } }, name);
            thread.start();
            return thread;
        }
        public static void main(String[] args) throws Exception {
            Object text = new StringBuilder(), numbers = new int[0];
            for (Thread thread : new Thread[] {cross("left", text, numbers), cross("right", numbers, text)}) {
                while (thread.getState() != Thread.State.BLOCKED) Thread.yield();
            }
            new ProcessBuilder("sh", "-c", "kill -QUIT $PPID").start().waitFor();
            // Standard output is a file here, and the dump is written in one piece.
            while (new java.io.File("/proc/self/fd/1").length() == 0) Thread.sleep(5);
            System.exit(0);
        }
    }"#;
    let dump = minijvm().arg("-cp").arg(compile(source)).arg("Main").succeed();
    let expected = [
        "\"Reference Handler\" #",
        "java.lang.Thread.State: BLOCKED (on object monitor)\n\tat Main.lambda$cross$0(Main.java:4)\n\t- waiting to lock <",
        "\t- locked <",
        "Found a Java-level deadlock",
        "(a java.lang.StringBuilder), which is held by \"left\"",
    ];
    for text in expected {
        assert!(dump.contains(text), "no {text:?} in\n{dump}");
    }
}
