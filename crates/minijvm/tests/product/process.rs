//! What the VM makes of the process that it inherits: its limits and its signals, and how it ends it.

use std::fs;
use std::process::Command;
use std::time::UNIX_EPOCH;

use minijvm_testkit::{Outcome, Run, compile, default_jdk, minijvm, minijvm_path};

use crate::resources::after;

#[test]
fn the_limit_on_open_files_is_raised_for_the_program_and_its_children() {
    let source = r#"import java.io.*; import java.util.*;
    public class Main { public static void main(String[] args) throws Exception {
        new ProcessBuilder("sh", "-c", "ulimit -Sn").inheritIO().start().waitFor();
        List<InputStream> open = new ArrayList<>();
        try { while (open.size() < 300) open.add(new FileInputStream("/dev/null")); } catch (IOException e) {}
        System.out.println(open.size() == 300);
    } }"#;
    let run = |flags| after("ulimit -Sn 100 && ulimit -Hn 500", flags, source).stdout;
    assert_eq!(run(&[]), "500\ntrue\n");
    assert_eq!(run(&["-XX:-MaxFDLimit"]), "100\nfalse\n");
}

/// It asserts only a least time, which no load on the machine can break.
#[test]
fn a_child_that_is_still_running_gets_time_to_end() {
    let source = r#"public class Main { public static void main(String[] args) throws Exception {
        new ProcessBuilder("cat").start();
        while (!Thread.getAllStackTraces().values().stream().anyMatch(
                stack -> stack.length > 0 && stack[0].getMethodName().equals("waitForProcessExit0"))) Thread.sleep(1);
        System.out.print(System.currentTimeMillis());
    } }"#;
    let end_of_main: u128 = minijvm().arg("-cp").arg(compile(source)).arg("Main").succeed().parse().unwrap();
    assert!(UNIX_EPOCH.elapsed().unwrap().as_millis() >= end_of_main + 299);
}

#[test]
fn the_count_of_processors_follows_the_affinity_mask() {
    let source = r#"import java.nio.file.*;
    public class Main { public static void main(String[] args) throws Exception {
        Runtime.getRuntime().availableProcessors();
        String first = Files.readString(Path.of("/proc/self/status")).split("Cpus_allowed_list:\\s*")[1].split("\\D")[0];
        new ProcessBuilder("sh", "-c", "taskset -apc " + first + " $PPID").start().waitFor();
        Thread.sleep(50);
        System.out.println(Runtime.getRuntime().availableProcessors());
    } }"#;
    assert_eq!(minijvm().arg("-cp").arg(compile(source)).arg("Main").succeed(), "1\n");
}

#[test]
fn a_containers_limits_apply_unless_container_support_is_off() {
    // Preloaded, this makes the VM read its control groups from the working folder.
    let redirect = r#"#include <fcntl.h>
    #include <string.h>
    int open64(const char *path, int flags, int mode) {
        int is_mocked = !strcmp(path, "/proc/self/cgroup") || !strcmp(path, "/proc/self/mountinfo");
        return openat(AT_FDCWD, is_mocked ? strrchr(path, '/') + 1 : path, flags, mode);
    }"#;
    let folder = tempfile::tempdir().unwrap();
    let mounts = format!("9 1 0:9 / {} rw - cgroup2 none rw", folder.path().display());
    let limits = [("cpu.max", "20000 100000"), ("memory.max", "536870912")];
    for (file, text) in [("redirect.c", redirect), ("cgroup", "0::/"), ("mountinfo", &mounts)].iter().chain(&limits) {
        fs::write(folder.path().join(file), format!("{text}\n")).unwrap();
    }
    minijvm_testkit::c_compiler()
        .current_dir(&folder)
        .args(["-shared", "-fPIC", "-o", "redirect.so", "redirect.c"])
        .succeed();
    let classes = compile(
        r#"public class Main { public static void main(String[] args) {
            System.out.println(Runtime.getRuntime().availableProcessors() + " " + (Runtime.getRuntime().maxMemory() >> 20));
        } }"#,
    );
    let run = |preload: &str, flag: &str| {
        minijvm()
            .current_dir(&folder)
            .env("LD_PRELOAD", preload)
            .args([flag, "-cp"])
            .arg(&classes)
            .arg("Main")
            .succeed()
    };
    assert_eq!(run("./redirect.so", "-XX:+UseContainerSupport"), "1 128\n");
    assert_eq!(run("./redirect.so", "-XX:-UseContainerSupport"), run("", "-XX:-UseContainerSupport"));
}

/// Runs a program that sends itself `signal`, with the signal blocked or ignored as `setup` tells `env`.
fn signalled(signal: &str, setup: &str, flags: &[&str]) -> Outcome {
    let source = r#"public class Main { public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new ProcessBuilder("sh", "-c", "kill -" + args[0] + " $PPID").start().waitFor();
        Thread.sleep(2000);
    } }"#;
    let mut env = Command::new("env");
    env.arg("--default-signal").arg(format!("{setup}={signal}")).arg(minijvm_path());
    env.arg("--java-home")
        .arg(&default_jdk().home)
        .args(flags)
        .arg("-cp")
        .arg(compile(source))
        .args(["Main", signal])
        .run()
}

#[test]
fn signals_arrive_though_the_parent_blocked_them_but_not_if_it_ignored_them() {
    let end = |outcome: Outcome| (outcome.code, outcome.stdout);
    for (signal, number) in [("HUP", libc::SIGHUP), ("INT", libc::SIGINT), ("TERM", libc::SIGTERM)] {
        assert_eq!(end(signalled(signal, "--block-signal", &[])), (128 + number, "hook\n".into()));
    }
    assert!(signalled("QUIT", "--block-signal", &[]).stdout.starts_with("Full thread dump"));
    assert_eq!(end(signalled("HUP", "--ignore-signal", &[])), (0, "hook\n".into()));
    assert_eq!(end(signalled("USR2", "--default-signal", &[])), (0, "hook\n".into()));
    assert_eq!(end(signalled("TERM", "--default-signal", &["-Xrs"])), (-libc::SIGTERM, String::new()));
}

#[test]
fn signals_have_the_names_and_the_owners_that_they_have_under_java() {
    let classes = compile(
        r#"import sun.misc.*;
        public class Main { public static void main(String[] args) {
            for (String name : args) {
                try {
                    Signal signal = new Signal(name);
                    System.out.println(name + " is " + signal.getNumber());
                    Signal.handle(signal, Signal.handle(signal, received -> {}));
                } catch (IllegalArgumentException e) {
                    System.out.println(e.getMessage());
                }
            }
        } }"#,
    );
    let names = "HUP INT QUIT ILL TRAP ABRT IOT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CLD CONT STOP TSTP \
                 TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO POLL PWR SYS RTMIN SIGINT int";
    for flags in [&[][..], &["-Xrs"]] {
        let run =
            |mut vm: Command| vm.args(flags).arg("-cp").arg(&classes).arg("Main").args(names.split(' ')).succeed();
        assert_eq!(run(minijvm()), run(default_jdk().tool("java")), "{flags:?}");
    }
}

#[test]
fn the_end_of_the_vm_races_with_collections_new_threads_and_another_end() {
    let classes = compile(
        r#"public class Main {
        static volatile Object sink;
        static void repeat(java.util.concurrent.Callable<?> step) {
            Thread daemon = new Thread(() -> { try { while (true) sink = step.call(); } catch (Exception e) { throw new Error(e); } });
            daemon.setDaemon(true);
            daemon.start();
        }
        public static void main(String[] args) throws Exception {
            repeat(() -> new int[20_000]);
            repeat(() -> { System.gc(); return Thread.getAllStackTraces(); });
            repeat(() -> { synchronized (Main.class) { return new java.io.File("/").exists(); } });
            repeat(() -> { Thread brief = new Thread(); brief.start(); brief.join(); return brief; });
            Thread.sleep(30);
            if (args[0].equals("twice")) repeat(() -> { Runtime.getRuntime().halt(0); return null; });
            if (!args[0].equals("return")) synchronized (Main.class) { System.exit(0); }
        } }"#,
    );
    for how in ["return", "exit", "twice"].repeat(8) {
        let outcome = minijvm().arg("-cp").arg(&classes).args(["Main", how]).run();
        assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""), "{how}");
    }
}
