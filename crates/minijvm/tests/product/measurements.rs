//! `--stats`, `--profile` and `--show-optimized`.

use std::fs;
use std::process::Command;

use minijvm_testkit::{Outcome, Run, compile, default_jdk, jdks, minijvm, minijvm_on, minijvm_on_one_processor};

#[test]
fn stats_count_the_work_even_after_exit() {
    let classes = compile(
        "public class Main { static int spin() { int x = 0; for (int i = 0; i < 9_000_000; i++) x ^= i; return x; }
            public static void main(String[] x) { spin(); System.gc(); System.exit(7); } }",
    );
    let outcome = minijvm().current_dir(&classes).args(["--stats", "Main"]).run();
    let after = |title| outcome.stderr.lines().skip_while(move |line| !line.starts_with(title)).skip(1);
    assert_eq!((outcome.code, &*outcome.stdout), (7, ""));
    assert!(after("Hottest").next().unwrap().ends_with("int Main.spin()"), "{outcome}");
    assert!(after("Collections").any(|line| line.split_whitespace().take(2).eq(["1", "full"])), "{outcome}");
}

const FIBONACCI: &str = "public class Main { static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    public static void main(String[] args) throws Exception {
        Thread other = new Thread(Main.class.getName()) { public void run() { fib(20); } };
        other.start();
        fib(20);
        other.join(); } }";

/// The count of the row that ends with `name`.
fn count_of(report: &str, name: &str) -> u64 {
    let row = report.lines().find(|line| line.ends_with(name)).unwrap_or_else(|| panic!("no {name} in {report}"));
    row.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn stats_fit_a_screen_and_leave_out_the_boot() {
    let run = |flag| minijvm().current_dir(compile(FIBONACCI)).args([flag, "--optimize", "none", "Main"]).run().stderr;
    let (brief, whole) = (run("--stats"), run("--stats=all"));
    assert!(brief.lines().count() < 24 && brief.lines().all(|line| line.len() <= 80), "{brief}");
    assert!(brief.contains("million instructions per second") && whole.lines().count() > 50, "{brief}{whole}");
    assert!(!whole.contains("initPhase") && !whole.contains("ModuleBootstrap"), "{whole}");
    // Each thread makes 10,945 calls that recur and 10,946 that don't, of 7 and 2 instructions. A few of those resolve first.
    let extra = count_of(&brief, "int Main.fib(int)") - 2 * (10_945 * 7 + 10_946 * 2);
    assert!(extra < 50, "{extra} more than expected\n{brief}");
}

#[test]
fn stats_leave_out_the_compiler_of_a_source_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Main.java"), FIBONACCI).unwrap();
    let report = minijvm().current_dir(&folder).args(["--stats=all", "Main.java"]).run().stderr;
    assert!(report.contains("int Main.fib(int)") && !report.contains("javac.parser"), "{report}");
}

/// Each part goes on until its thread has used a fifth of a second, however busy the machine is. It seldom reads
/// that clock: a reading can hand the processor over between two ticks, and then many ticks arrive as one sample.
const PARTS: &str = "import java.lang.management.*; import java.util.*; import java.util.zip.*;
public class Main {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static long end() { return THREADS.getCurrentThreadCpuTime() + 200_000_000; }
    static long lastReading = System.nanoTime();
    static boolean before(long end) {
        if (System.nanoTime() - lastReading < 25_000_000) return true;
        lastReading = System.nanoTime();
        return THREADS.getCurrentThreadCpuTime() < end; }
    static int mix(int x) { x = x * 31 + 7; x ^= x >>> 13; x *= 0x5bd1e995; x ^= x << 7; x += x >> 3; return x * 17 + 1; }
    static int inlines() { int x = 1; for (long end = end(); before(end); ) for (int i = 0; i < 100_000; i++) x = mix(x); return x; }
    static void copies() { byte[] a = new byte[9000], b = a.clone(); for (long end = end(); before(end); ) for (int i = 0; i < 1000; i++) System.arraycopy(a, 0, b, 0, 9000); }
    static void deflates() {
        byte[] input = new byte[1 << 20], output = new byte[2 << 20];
        new Random(1).nextBytes(input);
        for (long end = end(); before(end); ) { Deflater it = new Deflater(); it.setInput(input); it.finish(); it.deflate(output); it.end(); } }
    static void collects() { for (long end = end(); before(end); ) System.gc(); }
    static Object kept;
    static int next(int n) { return n * 3; }
    static void allocates() { for (long end = end(); before(end); ) for (int i = 0; i < 1000; i++) { Object[] link = new Object[8]; link[next(i) & 7] = kept; kept = link; } }
    static int fails(int n) { for (long end = end(); before(end); ) for (int i = 0; i < 1000; i++) try { n /= i & 0; } catch (ArithmeticException e) { } return n; }
    static void sleeps() throws Exception { Thread.sleep(500); }
    static int deep(int n) { return n == 0 ? inlines() : deep(n - 1) + 1; }
    public static void main(String[] args) throws Exception {
        inlines(); copies(); deflates(); collects(); allocates(); fails(1); sleeps(); deep(2000);
        Thread other = new Thread(() -> copies());
        other.start();
        other.join(); } }";

/// The run, and the text of the profile that it wrote to a file of this name.
fn profile(mut vm: Command, source: &str, name: &str) -> (Outcome, String) {
    let folder = tempfile::tempdir().unwrap();
    let outcome = vm.current_dir(&folder).args(["--profile", name]).arg(compile(source).join("Main.class")).run();
    assert_eq!(outcome.code, 0, "{outcome}");
    (outcome, fs::read_to_string(folder.path().join(name)).unwrap())
}

/// The milliseconds of the stacks that have `part`.
fn time_in(folded: &str, part: &str) -> u64 {
    let stacks = folded.lines().map(|line| line.rsplit_once(' ').unwrap());
    stacks.filter(|(stack, _)| stack.contains(part)).map(|(_, count)| count.parse::<u64>().unwrap()).sum()
}

#[test]
fn a_profile_sees_inlined_methods_intrinsics_natives_and_collections() {
    for vm in jdks().iter().map(minijvm_on).chain([minijvm_on_one_processor(default_jdk())]) {
        let (_, folded) = profile(vm, PARTS, "stacks.txt");
        for (part, inner) in [
            ("Main.main;Main.inlines", "Main.main;Main.inlines;Main.mix"),
            ("Main.main;Main.copies", "Main.main;Main.copies;java.lang.System.arraycopy"),
            ("Main.deflates;java.util.zip", "java.util.zip.Deflater.deflateBytesBytes"),
            ("Main.collects", "java.lang.Runtime.gc;[full collection]"),
            ("Main.deep;Main.inlines", "[deep stack];Main.deep"),
            ("Main.lambda$main$0;Main.copies", "java.lang.Thread.run;Main.lambda$main$0;Main.copies"),
        ] {
            let (whole, most) = (time_in(&folded, part), time_in(&folded, inner));
            assert!(whole >= 100 && 3 * most > whole, "{most} of {whole} ms in {inner}\n{folded}");
        }
        assert!(time_in(&folded, "Main.allocates;[young collection]") > 0, "{folded}");
        assert!(time_in(&folded, "Main.fails;[linking]") <= 20, "{folded}");
        assert!(time_in(&folded, "Main.next;[young") == 0 && time_in(&folded, "Main.sleeps") < 100, "{folded}");
    }
}

const BUSY: &str = "public class Main { public static void main(String[] args) {
    var threads = java.lang.management.ManagementFactory.getThreadMXBean();
    for (long start = threads.getCurrentThreadCpuTime(); threads.getCurrentThreadCpuTime() < start + 100_000_000; ) System.gc(); } }";

#[test]
fn a_flame_graph_can_be_made_beside_counts_and_a_report() {
    let mut vm = minijvm();
    vm.args(["explain", "--stats"]);
    let (outcome, picture) = profile(vm, BUSY, "flame.SVG");
    assert!(picture.contains("<svg") && picture.contains("<title>Main.main"), "{picture}");
    assert!(outcome.stderr.contains("Hottest methods") && outcome.stderr.contains("no hazards"), "{outcome}");
}

#[test]
fn a_profile_that_cannot_be_written_is_an_error() {
    let run = |file| minijvm().current_dir(compile(BUSY)).args(["--profile", file, "Main"]).run();
    for outcome in [run("/no/such/folder/stacks.txt"), run("/dev/full")] {
        assert!(outcome.code == 1 && outcome.stderr.contains("cannot write /"), "{outcome}");
    }
}

#[test]
fn a_program_that_was_taken_for_the_profiles_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let (original, copy) = (compile(BUSY).join("Main.class"), folder.path().join("Main.class"));
    fs::copy(&original, &copy).unwrap();
    assert_eq!(minijvm().current_dir(&folder).args(["--profile", "Main.class", "25"]).run().code, 1);
    assert_eq!(fs::read(copy).unwrap(), fs::read(original).unwrap());
}

/// A loop with no call stops for a collection only through its thread's table, which ticks rewrite all the while.
#[test]
fn samples_race_with_collections_and_with_threads_that_come_and_go() {
    let source = "public class Main {
        static volatile boolean isOver;
        static long spin() { long turns = 0; while (!isOver) turns++; return turns; }
        public static void main(String[] args) throws Exception {
            for (int n = 0; n < 2; n++) new Thread(Main::spin).start();
            for (long end = System.nanoTime() + 2_000_000_000L; System.nanoTime() < end; ) {
                Thread brief = new Thread(System::gc);
                brief.start();
                System.gc();
                brief.join();
            }
            isOver = true;
            System.out.print(\"done\"); } }";
    for flags in [&[][..], &["--stats"]] {
        let mut vm = minijvm();
        vm.args(flags);
        let (outcome, folded) = profile(vm, source, "stacks.txt");
        assert!(outcome.stdout == "done" && time_in(&folded, "Main.spin") > 0, "{outcome}{folded}");
    }
}

#[test]
fn optimized_code_is_shown_with_what_was_inlined() {
    let source = "public class Main {
        static class Point { int x; void move(int by) { x += twice(by); } }
        static int twice(int n) { return 2 * n; }
        static Object walk(Point point) { point.move(3); System.nanoTime(); return point.x < 0 ? null : \"on\"; }
        static void cold() { }
        public static void main(String[] args) { Point point = new Point(); cold(); for (int i = 0; i < 20_000; i++) walk(point); } }";
    let mut vm = minijvm_on_one_processor(default_jdk());
    vm.args(["--optimize", "hot"])
        .args(["Main.walk", "Main.cold", "Main.wlak"].map(|it| format!("--show-optimized={it}")));
    insta::assert_snapshot!(vm.arg(compile(source).join("Main.class")).run().stderr);
}
