//! What `jcmd`, `jstack`, `jmap` and `jinfo` print. Most is compared with what they print for `java`.

use std::fs;

use minijvm_testkit::{compile, default_jdk, jdks, minijvm, minijvm_on};

use crate::running::{Running, assert_has};

const STUCK: &str = r#"import java.net.*; import java.util.*; import java.util.concurrent.*; import java.util.concurrent.locks.*;
public class Main {
    record Parcel(long weight) {}
    static class Garbage {}
    static class Nest extends ClassLoader {
        Nest(String name, ClassLoader parent) throws Exception {
            super(name, parent);
            byte[] bytes = Main.class.getResourceAsStream("Egg.class").readAllBytes();
            KEPT.add(defineClass("Egg", bytes, 0, bytes.length));
        }
    }
    static final List<Object> KEPT = new ArrayList<>();
    static final Phaser BOTH = new Phaser(2);
    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
    public static void main(String[] args) throws Exception {
        while (KEPT.size() < 1234) KEPT.add(new Parcel(KEPT.size()));
        ClassLoader app = Main.class.getClassLoader();
        new Nest("inner", new Nest("outer", app));
        for (int i = 0; i < 3; i++) new Nest(null, app);
        ReentrantLock lock = new ReentrantLock();
        Object monitor = new int[0];
        Thread left = start("left", () -> { lock.lock(); BOTH.arriveAndAwaitAdvance(); synchronized (monitor) {} });
        Thread right = start("right", () -> { synchronized (monitor) { BOTH.arriveAndAwaitAdvance(); lock.lock(); } });
        while (left.getState() != Thread.State.BLOCKED || right.getState() != Thread.State.WAITING || !lock.hasQueuedThreads()) Thread.sleep(1);
        System.out.println("ready");
        while (System.in.read() >= 0) { new Garbage(); System.out.println("dropped"); }
    }
}
class Egg {}"#;

fn jcmd(vm: &Running, command: &str) -> String {
    let reply = vm.ask(&format!("1|jcmd|{command}|||"));
    reply.strip_prefix("0\n").unwrap_or_else(|| panic!("{command}: {reply}")).into()
}

/// The lines from the first that has `first` to the next that has `last`, less addresses and the frames of lambdas.
fn passage(text: &str, first: &str, last: &str) -> Vec<String> {
    let start = text.find(first).unwrap_or_else(|| panic!("no {first:?} in\n{text}"));
    let lines = text[start..start + text[start..].find(last).unwrap()].lines();
    let without_addresses =
        |line: &str| line.split(' ').filter(|word| !word.contains("0x")).collect::<Vec<_>>().join(" ");
    lines.filter(|line| !line.contains("$$Lambda") && !line.contains(".runWith(")).map(without_addresses).collect()
}

#[test]
fn the_output_has_the_form_of_hotspots() {
    for jdk in jdks() {
        let start = |vm| Running::start(vm, &["-Xmx64m", "-Dcolour=red"], &compile(STUCK));
        let mut vms = [minijvm_on(jdk), jdk.tool("java")].map(start);
        let compare = |command: &str, part: &dyn Fn(&str) -> Vec<String>| {
            let [ours, hotspots] = vms.each_ref().map(|vm| part(&vm.tool(jdk, command).stdout));
            assert!(!ours.is_empty(), "{command}");
            assert_eq!(ours, hotspots, "{command} on JDK {}", jdk.version);
        };
        let lines_with = |parts: &'static [&str]| {
            move |text: &str| {
                let lines = text.lines().filter(|line| parts.iter().any(|part| line.contains(part)));
                // A class's rank in the histogram depends on the VM.
                lines.map(|line| line.split_once(":  ").map_or(line, |(_, rest)| rest).to_owned()).collect()
            }
        };
        compare("jstack -l PID", &|text| {
            let mut parts = passage(text, "Found one", "Found 1 deadlock.");
            parts.extend(passage(text, "\"left\" #", "\n\n\"").split_off(1));
            parts.extend(passage(text, "\"right\" #", "\n\n\"").split_off(1));
            parts
        });
        compare("jcmd PID VM.command_line", &|text| text.lines().skip(1).map(String::from).collect());
        compare("jcmd PID VM.classloaders", &|text| text.lines().skip(1).map(String::from).collect());
        compare("jcmd PID VM.classloaders show-classes", &|text| passage(text, "+-- \"outer\"", "+-- Main$Nest"));
        compare("jcmd PID VM.version", &lines_with(&["JDK 17", "JDK 21", "JDK 25"]));
        compare("jmap -histo:live PID", &|text| {
            let table = lines_with(&["#instances", "-----"])(text);
            let columns = text.lines().filter(|line| line.ends_with("Main$Parcel") || line.starts_with("Total"));
            let ends = |line: &str| format!("{:?}", line.rmatch_indices(char::is_numeric).next().map(|(at, _)| at));
            [table, columns.map(ends).collect()].concat()
        });
        compare("jinfo -sysprops PID", &lines_with(&["colour=", "java.version="]));
        compare("jinfo -flag MaxHeapSize PID", &lines_with(&["-XX"]));
        vms.iter_mut().for_each(Running::finish);
    }
}

#[test]
fn a_threads_first_line_has_its_number_in_the_system() {
    let vm = Running::start(minijvm(), &[], &compile(STUCK));
    let dump = jcmd(&vm, "Thread.print");
    let line = dump.lines().find(|line| line.starts_with("\"left\" #")).unwrap();
    let (id, activity) = line.split_once(" nid=").unwrap().1.split_once(' ').unwrap();
    assert_eq!(activity, "waiting for monitor entry");
    assert_eq!(fs::read_to_string(format!("/proc/{}/task/{id}/comm", vm.pid())).unwrap(), "left\n");
    assert!(!dump.contains("Locked ownable"), "{dump}");
}

/// The instances and the bytes of each row.
fn counts(histogram: &str, class: &str) -> Vec<(u64, u64)> {
    let rows = histogram.lines().skip(2).map(|row| row.split_whitespace().collect::<Vec<_>>());
    let rows = rows.filter(|row| row.get(3).is_some_and(|name| name.starts_with(class)));
    rows.map(|row| (row[1].parse().unwrap(), row[2].parse().unwrap())).collect()
}

#[test]
fn a_histogram_counts_garbage_only_if_asked_to() {
    let mut vm = Running::start(minijvm(), &["-XX:+DisableExplicitGC"], &compile(STUCK));
    for collecting in ["GC.class_histogram", "GC.run"] {
        jcmd(&vm, "GC.run");
        vm.tell("");
        assert_eq!(vm.line(), "dropped\n");
        assert_eq!(counts(&jcmd(&vm, "GC.class_histogram -all"), "Main$Garbage"), [(1, 8)]);
        assert_eq!(counts(&jcmd(&vm, collecting), "Main$Garbage"), []);
        assert_eq!(counts(&jcmd(&vm, "GC.class_histogram -all"), "Main$Garbage"), []);
    }
    assert_has(&vm.tool(default_jdk(), "jmap -histo:live,file=table PID").stdout, &["Heap inspection file created: "]);
    let table = fs::read_to_string(vm.folder.path().join("table")).unwrap();
    assert_eq!(counts(&table, "Main$Parcel"), [(1234, 1234 * 16)]);
    let rows = counts(&table, "");
    assert!(rows.is_sorted_by(|one, next| one.1 >= next.1), "{table}");
    let total = rows.iter().fold((0, 0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
    assert!(table.ends_with(&format!("Total {:13}  {:13}\n", total.0, total.1)), "{table}");
    assert_has(&table, &["  [B (java.base@"]);
    vm.finish();
}

#[test]
fn each_command_has_help_and_each_mistake_an_error() {
    let mut vm = Running::start(minijvm(), &[], &compile(STUCK));
    let list = jcmd(&vm, "help");
    let names: Vec<_> = list.lines().skip(1).take_while(|line| !line.is_empty()).collect();
    assert_has(&list, &["\nGC.heap_dump\n", "\nThread.print\n", "\nhelp\n"]);
    for name in names {
        let help = jcmd(&vm, &format!("help {name}"));
        assert_has(&help, &[&format!("\nSyntax : {name}")]);
        assert_eq!(jcmd(&vm, &format!("{name} -h")), help);
    }
    assert_has(&jcmd(&vm, "help GC.heap_dump"), &["GC.heap_dump [options] <filename>\n", "\t-gz : [optional] "]);
    assert_eq!(jcmd(&vm, "help Dance"), "Help unavailable : 'Dance' : No such command\n");
    assert_eq!([jcmd(&vm, "# remark"), jcmd(&vm, " "), jcmd(&vm, "GC.run_finalization")], ["", "", ""]);
    assert!(jcmd(&vm, "VM.uptime").strip_suffix(" s\n").unwrap().parse::<f64>().unwrap() > 0.0);
    assert_has(&jcmd(&vm, "GC.heap_info"), &[" tenured generation   total "]);
    assert_has(&jcmd(&vm, "VM.flags"), &[" -XX:-HeapDumpOnOutOfMemoryError "]);

    for (command, error) in [
        ("JFR.start", "IllegalArgumentException: Unknown diagnostic command 'JFR.start'"),
        ("Thread.print -z", "IllegalArgumentException: Unknown argument '-z' in diagnostic command."),
        ("GC.run now", "IllegalArgumentException: The argument list of this diagnostic command should be empty."),
        ("GC.heap_dump", "IllegalArgumentException: The argument 'filename' is mandatory."),
        ("JVMTI.agent_load libjdwp.so", "libjdwp.so was not loaded: native agents and JDWP are not supported"),
        ("VM.set_flag MaxHeapSize 1", "flag 'MaxHeapSize' cannot be changed"),
        ("VM.set_flag HeapDumpGzipLevel 10", "flag 'HeapDumpGzipLevel' must be from 0 to 9"),
    ] {
        assert_has(&vm.ask(&format!("1|jcmd|{command}|||")), &["-1\n", error]);
    }
    for jdk in jdks() {
        let outcome = vm.tool(jdk, "jcmd PID Dance");
        assert_has(&outcome.to_string(), &["exit code 1", "Unknown diagnostic command"]);
    }
    vm.finish();
}

#[test]
fn commands_race_with_threads_that_allocate_start_end_and_drop_loaders() {
    let classes = compile(
        r#"import java.net.*; import java.util.concurrent.*; import java.util.concurrent.locks.*;
        public class Main {
            public static class Guest implements Callable<Object> {
                public Object call() { Callable<Object> lambda = () -> new Guest[3]; synchronized (this) { Thread.yield(); return lambda; } }
            }
            record Parcel() {}
            static volatile Object sink;
            static final Parcel[] KEPT = {new Parcel(), new Parcel()};
            static void repeat(Callable<?> step) {
                Thread daemon = new Thread(() -> { try { while (true) sink = step.call(); } catch (Exception e) { throw new Error(e); } });
                daemon.setDaemon(true);
                daemon.start();
            }
            public static void main(String[] args) throws Exception {
                URL[] path = {Main.class.getProtectionDomain().getCodeSource().getLocation()};
                repeat(() -> new Object[] {new int[ThreadLocalRandom.current().nextInt(3000)], "" + System.nanoTime()});
                repeat(() -> { Lock lock = new ReentrantLock(); lock.lock(); Thread.yield(); lock.unlock(); return lock; });
                repeat(() -> { Thread brief = new Thread(() -> sink = new long[9]); brief.start(); brief.join(); return brief; });
                repeat(() -> ((Callable<?>) new URLClassLoader(path, null).loadClass("Main$Guest").getConstructor().newInstance()).call());
                System.out.println("ready");
                System.in.read();
            }
        }"#,
    );
    let mut command = minijvm();
    command.env("MINIJVM_GC_VERIFY", "1");
    let mut vm = Running::start(command, &["-Xmx32m"], &classes);
    vm.open_socket();
    let repeat = |command, expected| (0..12).for_each(|_| assert_has(&jcmd(&vm, command), &[expected]));
    std::thread::scope(|scope| {
        scope.spawn(|| repeat("Thread.print -l", "\tat Main.main("));
        scope.spawn(|| repeat("VM.classloaders show-classes", "Main$Parcel\n"));
        scope.spawn(|| repeat("GC.class_histogram", " 2             16  Main$Parcel\n"));
        scope.spawn(|| repeat("GC.class_histogram -all", " 2             16  Main$Parcel\n"));
        scope.spawn(|| repeat("GC.heap_dump -all -overwrite dump", "Heap dump file created"));
    });
    vm.finish();
}
