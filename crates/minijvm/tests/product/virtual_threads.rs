//! What the tools say of virtual threads. `java-fixtures/virtual-threads/` has what a program sees of them.

use std::fs;
use std::path::PathBuf;

use minijvm_testkit::{Fixture, Jdk, Run, Sources, compile, jdks, jdks_from, minijvm_on};
use serde_json::Value;

use crate::running::{Running, assert_has};

const ONE_OF_EACH: &str = r#"import java.util.concurrent.locks.LockSupport;
public class Main {
    static final Object LOCK = new int[0];
    static volatile boolean isSpinning;
    static void suspendedHere() { LockSupport.park(); }
    static void spinningHere() { synchronized (LOCK) { for (isSpinning = true; isSpinning; ) { } } }
    public static void main(String[] args) throws Exception {
        Thread parked = Thread.ofVirtual().name("parked").start(Main::suspendedHere);
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread.ofVirtual().name("spinning").start(Main::spinningHere);
        while (!isSpinning) Thread.sleep(1);
        System.out.println("ready");
        System.in.read();
    }
}"#;

const ONE_CARRIER: &str = "-Djdk.virtualThreadScheduler.parallelism=1";

/// Each JDK that has virtual threads, with the classes of `source`.
fn with_classes(source: &str) -> impl Iterator<Item = (&'static Jdk, PathBuf)> {
    jdks_from(21).iter().map(move |jdk| (jdk, Sources::new([("Main.java", source)]).release(21).compile()))
}

#[test]
fn a_thread_dump_shows_a_carrier_and_then_its_virtual_thread() {
    for (jdk, classes) in with_classes(ONE_OF_EACH) {
        let dump = Running::start(minijvm_on(jdk), &[ONE_CARRIER], &classes).tool(jdk, "jstack PID").stdout;
        let carrier = dump.split("\n\n").find(|entry| entry.starts_with("\"ForkJoinPool-1-worker-1\"")).unwrap();
        let (own, guest) = carrier.split_once("   Mounted virtual thread #").unwrap_or_else(|| panic!("{dump}"));
        let id = guest.lines().next().unwrap();
        assert_has(
            own,
            &[&format!("Carrying virtual thread #{id}\n\tat jdk.internal.vm.Continuation.run("), "runWorker"],
        );
        assert_has(guest, &["\n\tat Main.spinningHere(Main.java:6)\n\t- locked <", "VirtualThread.run("]);
        assert!(!own.contains("Main.") && !guest.contains("runWorker") && !dump.contains("suspendedHere"), "{dump}");
    }
}

#[test]
fn a_dump_to_a_file_has_every_thread_and_replaces_a_file_only_if_asked_to() {
    for (jdk, classes) in with_classes(ONE_OF_EACH) {
        let vm = Running::start(minijvm_on(jdk), &[ONE_CARRIER], &classes);
        let dump = |options: &str| vm.tool(jdk, &format!("jcmd PID Thread.dump_to_file {options} threads")).stdout;
        let written = || fs::read_to_string(vm.folder.path().join("threads")).unwrap();
        assert_has(&dump("-format=plain"), &["Created "]);
        assert_has(&dump("-format=json"), &["exists, use -overwrite"]);
        assert_has(&written(), &["\"parked\" virtual", "Main.suspendedHere", "Main.spinningHere", "\"main\""]);
        assert_has(&dump("-format=json -overwrite"), &["Created "]);
        let json: Value = serde_json::from_str(&written()).unwrap();
        let threads = json["threadDump"]["threadContainers"][0]["threads"].as_array().unwrap();
        let spinning = threads.iter().find(|thread| thread["name"] == "spinning").unwrap();
        assert_eq!(spinning["stack"][0], "Main.spinningHere(Main.java:6)");
        assert_eq!(spinning["carrier"].is_string() && spinning["monitorsOwned"].is_array(), jdk.version >= 25);
    }
}

#[test]
fn a_jdk_without_virtual_threads_refuses_a_dump_to_a_file_by_name() {
    let idle = "public class Main { public static void main(String[] x) throws Exception {
        System.out.println(\"ready\"); System.in.read(); } }";
    for jdk in jdks().iter().filter(|jdk| jdk.version < 21) {
        let reply = Running::start(minijvm_on(jdk), &[], &compile(idle)).ask("1|jcmd|Thread.dump_to_file threads|||");
        assert_has(&reply, &["Thread.dump_to_file needs JDK 21 or later"]);
    }
}

/// Where the first segment of a heap dump begins.
fn start_of_objects(dump: &[u8]) -> usize {
    const HEADER_SIZE: usize = 31;
    const SEGMENT: u8 = 0x1c;
    let next = |&at: &usize| Some(at + 9 + u32::from_be_bytes(dump[at + 5..at + 9].try_into().unwrap()) as usize);
    std::iter::successors(Some(HEADER_SIZE), next).find(|&at| dump[at] == SEGMENT).unwrap()
}

#[test]
fn a_heap_dump_has_the_frames_of_virtual_threads() {
    for (jdk, classes) in with_classes(ONE_OF_EACH) {
        let vm = Running::start(minijvm_on(jdk), &[ONE_CARRIER], &classes);
        vm.tool(jdk, "jcmd PID GC.heap_dump heap.hprof");
        let dump = fs::read(vm.folder.path().join("heap.hprof")).unwrap();
        // Before the objects, only a frame brings a method's name into the file.
        let names = &String::from_utf8_lossy(&dump[..start_of_objects(&dump)]);
        for method in ["suspendedHere", "spinningHere", "runWorker"] {
            assert!(names.contains(method), "no frame of {method} on JDK {}", jdk.version);
        }
    }
}

#[test]
fn a_trace_follows_a_thread_from_carrier_to_carrier() {
    let source = r#"public class Main {
        static int sum(int depth) { if (depth == 0) return 0; Thread.yield(); return depth + sum(depth - 1); }
        public static void main(String[] args) throws Exception {
            Thread[] threads = new Thread[4];
            for (int i = 0; i < 4; i++) threads[i] = Thread.ofVirtual().name("v" + i).start(() -> sum(30));
            for (Thread thread : threads) thread.join();
        }
    }"#;
    for (jdk, classes) in with_classes(source) {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut vm = minijvm_on(jdk);
        vm.args(["trace", "--format", "json", "-o"]).arg(file.path()).arg(classes.join("Main.class")).succeed();
        let trace: Value = serde_json::from_reader(std::io::BufReader::new(file)).unwrap();
        for name in ["v0", "v1", "v2", "v3"] {
            let events = trace["events"].as_array().unwrap().iter();
            let returns = events.filter(|event| event["thread"] == name && event["instruction"] == "ireturn");
            let depths: Vec<_> = returns.map(|event| event["depth"].as_u64().unwrap()).collect();
            assert_eq!(depths, Vec::from_iter((2..=32).rev()), "{name} on JDK {}", jdk.version);
        }
    }
}

#[test]
fn programs_run_the_same_while_they_are_explained_counted_and_sampled() {
    for name in ["frames-survive", "monitors"] {
        let fixture = Fixture::named(&format!("virtual-threads/{name}"));
        for jdk in jdks_from(fixture.release()) {
            for tool in [&["explain"][..], &["--stats"], &["--profile", "samples.txt"]] {
                let folder = tempfile::tempdir().unwrap();
                let outcome = minijvm_on(jdk).current_dir(&folder).args(tool).args(fixture.arguments()).run();
                fixture.check(&outcome).unwrap_or_else(|error| panic!("{name} with {tool:?}: {error}"));
            }
        }
    }
}
