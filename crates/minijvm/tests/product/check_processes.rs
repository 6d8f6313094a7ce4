//! How `check` ends, when it or one of its children is cut short.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use minijvm_testkit::{Run, compile, minijvm};
use serde_json::{Value, json};

/// Whether the process has ended. It may remain as a zombie until its new parent looks.
fn has_ended(pid: &str) -> bool {
    !Path::new("/proc").join(pid).join("exe").exists()
}

#[test]
fn after_a_signal_the_report_comes_and_nothing_stays() {
    let classes = compile(
        r#"import java.nio.file.*;
        public class Main {
            static {
                try {
                    long sleeper = new ProcessBuilder("sleep", "600").start().pid();
                    Files.writeString(Path.of("new"), ProcessHandle.current().pid() + " " + sleeper);
                    Files.move(Path.of("new"), Path.of("pids"));
                    Thread.sleep(600_000);
                } catch (Exception e) { }
            }
        }"#,
    );
    for signal in [libc::SIGTERM, libc::SIGHUP] {
        let (folder, scratch) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let mut command = minijvm();
        command.args(["check", "--format", "json", "--timeout", "600"]).arg(&classes);
        let parent = command.current_dir(&folder).env("TMPDIR", scratch.path()).stdout(Stdio::piped()).spawn().unwrap();
        let pause = || std::thread::sleep(Duration::from_millis(20));
        let pids = (0..3000).find_map(|_| fs::read_to_string(folder.path().join("pids")).inspect_err(|_| pause()).ok());
        // SAFETY: `kill` has no preconditions.
        unsafe { libc::kill(parent.id() as i32, signal) };

        let output = parent.wait_with_output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(128 + signal));
        assert_eq!(json!([report["signal"], report["not_checked"][0]["class"]]), json!([signal, "Main"]));
        for pid in pids.unwrap().split(' ') {
            assert!(
                (0..500).any(|_| has_ended(pid) || {
                    pause();
                    false
                }),
                "{pid} is still running"
            );
        }
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_child_that_is_killed_is_no_pass() {
    let classes = compile(
        r#"public class Main {
            static {
                try {
                    new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start().waitFor();
                } catch (Exception e) { }
            }
        }
        class Sound { static int size = 1; }"#,
    );
    let outcome = minijvm().args(["check", "--timeout", "60"]).arg(classes).run();
    assert!(outcome.code == 2 && outcome.stderr.contains("Main was not checked"), "{outcome}");
    assert!(outcome.stdout.contains("1 class checked"), "{outcome}");
}

#[test]
fn a_vm_that_does_not_boot_is_no_pass() {
    let classes = compile("public class Main { static int size = 1; }");
    let outcome = minijvm().args(["check", "--add-modules", "absent"]).arg(classes).run();
    assert_eq!(outcome.code, 2, "{outcome}");
}

#[test]
fn a_wait_that_outlasts_the_time_limit_still_shows_its_deadlock() {
    let classes = compile(
        "public class Main {
            static {
                Thread worker = new Thread(() -> { });
                worker.start();
                try { worker.join(600_000); } catch (InterruptedException e) { }
            }
        }",
    );
    let outcome = minijvm().args(["check", "--timeout", "3"]).arg(classes).run();
    assert!(outcome.code == 3 && outcome.stdout.contains("deadlocks until a wait times out"), "{outcome}");
}
