//! What the optimizer makes of hot code, and its switch. That nothing else changes is for `java-fixtures/optimizer/` to show.

use std::collections::HashSet;

use insta::assert_snapshot;
use minijvm_testkit::{Outcome, Run, compile, default_jdk, minijvm, minijvm_on_one_processor};

const PROGRAM: &str = r#"
import java.lang.invoke.*;
import java.util.function.IntUnaryOperator;

public class Main {
    static class Point { int x, y; int x() { return x; } void move(int by) { x += by; y -= by; } }
    interface Shape { int sides(); }
    record Range(int from, int to) { int length() { return to - from; } }

    static final Range ALL = new Range(2, 9);
    static final MethodHandle TWICE;
    static {
        try {
            MethodHandle product = MethodHandles.lookup().findStatic(Main.class, "product", MethodType.methodType(int.class, int.class, int.class));
            TWICE = MethodHandles.insertArguments(product, 0, 2);
        } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }

    static int product(int a, int b) { return a * b; }
    static boolean isPositive(int n) { return n > 0; }
    static int apply(IntUnaryOperator operator) { return operator.applyAsInt(5); }

    static int inlines(Point point) { point.move(1); return isPositive(point.x()) ? point.x() : ALL.length(); }
    static int unmakes(int n) { Integer box = n; return new Range(box, 100).length() + apply(m -> m + n); }
    static int hoists(Point point, int[] values) { int sum = 0; for (int i = 0; i < values.length; i++) sum += values[i] * point.x; return sum; }
    static int guesses(Shape shape) { return shape.sides(); }
    static int folds(int n) throws Throwable { return (int) TWICE.invokeExact(n); }

    static class Triangle implements Shape { public int sides() { return 3; } }
    static class Square implements Shape { public int sides() { return 4; } }

    public static void main(String[] args) throws Throwable {
        Point point = new Point();
        Shape[] shapes = {new Triangle(), new Triangle(), new Square()};
        for (int i = 0; i < 10_000; i++) {
            point.x = i % 2 * -5;
            inlines(point); unmakes(i); hoists(point, new int[2]); guesses(shapes[i % 3]); folds(i);
        }
    }
}"#;

/// With a spare processor, the program could end before that has optimized everything.
fn run(level: &str, flags: &[&str]) -> Outcome {
    let mut vm = minijvm_on_one_processor(default_jdk());
    vm.env_remove("MINIJVM_OPTIMIZE")
        .env_remove("MINIJVM_CODE_STRESS")
        .env("RUST_LOG", format!("minijvm_optimizer={level}"));
    vm.args(flags).arg("-cp").arg(compile(PROGRAM)).arg("Main").run()
}

/// The method's last graph, with its values numbered anew and without its states, which depend on the JDK's own code.
fn graph_of(log: &str, method: &str) -> String {
    let text = log.rsplit_once(&format!("passes] Main.{method}(")).expect("it was optimized").1;
    let lines = text.lines().skip(1).take_while(|line| line.starts_with(' '));
    let mut values = Vec::new();
    let mut rename = |word: &str| {
        let bare = word.trim_end_matches(',');
        if bare.strip_prefix('v').is_none_or(|number| number.parse::<u32>().is_err()) {
            return word.to_owned();
        }
        values.extend((!values.contains(&bare.to_owned())).then(|| bare.to_owned()));
        word.replace(bare, &format!("v{}", values.iter().position(|it| it == bare).unwrap()))
    };
    let lines = lines.filter(|line| !line.contains("Checkpoint")).map(|line| line[4..].split(" [").next().unwrap());
    let lines =
        lines.map(|line| line.split(": x").next().unwrap().split(' ').map(&mut rename).collect::<Vec<_>>().join(" "));
    format!("{method}\n{}", lines.collect::<Vec<_>>().join("\n"))
}

#[test]
fn hot_methods_come_down_to_what_they_must_do() {
    let log = run("trace", &[]).stderr;
    assert_snapshot!(["inlines", "unmakes", "hoists", "guesses", "folds"].map(|name| graph_of(&log, name)).join("\n"));
}

#[test]
fn the_switch_chooses_none_or_all_code() {
    let optimizes = |which: &str, method: &str| {
        let outcome = run("debug", &["--optimize", which]);
        assert_eq!(outcome.code, 0, "{outcome}");
        outcome.stderr.contains(&format!("optimized Main.{method}"))
    };
    assert!(!optimizes("none", ""));
    assert!(!optimizes("hot", "<clinit>"));
    assert!(optimizes("all", "<clinit>"));
}

/// Threads attach in any order, and so does the one that optimizes on the spare processor.
#[test]
fn identity_hashes_are_the_same_in_every_run_with_or_without_it() {
    let classes = compile(
        r#"public class Main {
        static int sum(int n) { int sum = 0; while (n > 0) sum += n--; return sum; }
        public static void main(String[] args) throws Exception {
            int[] hashes = new int[64];
            Thread[] threads = new Thread[hashes.length];
            for (int i = 0; i < threads.length; i++) {
                int index = i;
                (threads[i] = new Thread(() -> hashes[index] = new Object().hashCode())).start();
                sum(10_000);
            }
            for (Thread thread : threads) thread.join();
            for (int hash : hashes) System.out.println(hash);
        } }"#,
    );
    let hashes = |flags: &[&str]| minijvm().args(flags).arg("-cp").arg(&classes).arg("Main").succeed();
    let first = hashes(&["--optimize", "none"]);
    assert_eq!(first.lines().collect::<HashSet<_>>().len(), 64, "threads share a sequence: {first}");
    for _ in 0..5 {
        assert_eq!(hashes(&[]), first);
    }
}

#[test]
fn a_wrong_value_of_the_variable_is_named() {
    let outcome = minijvm().env("MINIJVM_OPTIMIZE", "fast").arg("Main").run();
    assert!(outcome.code != 0 && outcome.stderr.contains("MINIJVM_OPTIMIZE must be none, hot or all"), "{outcome}");
}

/// `java` may hang here, but an interpreter is expected not to.
#[test]
fn a_loop_that_waits_on_a_plain_field_still_ends() {
    let source = "public class Main {
        static boolean stop; static volatile boolean spins; boolean own; long turns;
        public static void main(String[] args) throws Exception {
            Main it = new Main();
            Thread waiter = new Thread(() -> { spins = true; while (!stop) { } for (long n = 0; !it.own; n++) it.turns = n; });
            waiter.start();
            while (!spins) Thread.yield();
            Thread.sleep(200); stop = true; Thread.sleep(200); it.own = true;
            waiter.join();
            System.out.println(\"ended\");
        }
    }";
    assert_eq!(minijvm().arg("-cp").arg(compile(source)).arg("Main").succeed(), "ended\n");
}
