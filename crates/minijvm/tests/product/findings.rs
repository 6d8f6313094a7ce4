//! What counts as a hazard, what as a remark, and what as neither.

use std::path::{Path, PathBuf};

use minijvm_testkit::{Run, Sources, compile, minijvm};
use serde_json::{Value, json};

/// Compiles top-level classes of the package `lib`, each given by its source.
pub fn library(classes: &[&str]) -> PathBuf {
    let file = |source: &&str| {
        let mut words = source.split([' ', '<']).skip_while(|word| !["class", "interface", "enum"].contains(word));
        (format!("lib/{}.java", words.nth(1).unwrap()), format!("package lib; {source}"))
    };
    Sources::new(classes.iter().map(file)).compile()
}

pub fn check(classes: &Path) -> Value {
    let outcome = minijvm().args(["check", "--format", "json", "--timeout", "30"]).arg(classes).run();
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome}"));
    assert_eq!(outcome.code, if report["hazards"] == json!([]) { 0 } else { 3 }, "{outcome}");
    report
}

/// The report on a program, and what the program printed.
fn explain(source: &str, arguments: &[&str]) -> (Value, String) {
    let mut command = minijvm();
    let outcome =
        command.args(["explain", "--format", "json"]).arg(compile(source).join("Main.class")).args(arguments).run();
    (serde_json::from_str(&outcome.stderr).unwrap_or_else(|_| panic!("{outcome}")), outcome.stdout)
}

/// Each finding of a list as `kind class.field`.
fn names(report: &Value, list: &str) -> Vec<String> {
    let name = |it: &Value| match it["field"].as_str() {
        Some(field) => format!("{} {}.{field}", it["kind"], it["class"]),
        None => format!("{} {}", it["kind"], it["class"]),
    };
    report[list].as_array().unwrap().iter().map(|it| name(it).replace('"', "")).collect()
}

const BASE: &str = "public abstract class Base { public static final Base ONE = new Sub(); public void use() {} }";
const HIDDEN_SUB: &str = "class Sub extends Base { static Base make() { return new Sub(); } }";

#[test]
fn a_class_that_no_client_can_touch_first_gives_a_remark() {
    for more in [
        &[HIDDEN_SUB][..],
        &["public class Sub extends Base { Sub() {} }"],
        &["public final class Sub extends Base { protected Sub() {} }"],
        &["public class Sub extends Base { Sub() {} public static final int MOST = 1; }"],
        &[HIDDEN_SUB, "class Unused { public static Base make() { return new Sub(); } }"],
        &[HIDDEN_SUB, "public class Api extends Base { Api() {} public Base make() { return new Sub(); } }"],
        &[
            HIDDEN_SUB,
            "public class Api { static Base one = Base.ONE; public static Base make() { return new Sub(); } }",
        ],
        &[HIDDEN_SUB, "public class Api { public static Base make() { Base.ONE.use(); return new Sub(); } }"],
        &[
            HIDDEN_SUB,
            "public class Api { static Object one() { return Base.ONE; } public static void make() { one(); new Sub(); } }",
        ],
        &[HIDDEN_SUB, "public class Api { public static Base copy(Base other) { return new Sub(); } }"],
        &[HIDDEN_SUB, "public class Api { private Api() {} public Base make() { return new Sub(); } }"],
    ] {
        let report = check(&library(&[&[BASE], more].concat()));
        assert_eq!(report["hazards"], json!([]), "{more:?}");
        assert_eq!(names(&report, "remarks"), ["deadlock-risk lib.Base"], "{more:?}");
    }
}

#[test]
fn a_hazard_names_the_entry_that_reaches_it() {
    for (more, entry) in [
        (&["public class Sub extends Base { public Sub() {} }"][..], "new lib.Sub()"),
        (&["public class Sub extends Base { protected Sub() {} }"], "a subclass of lib.Sub"),
        (&["public class Sub extends Base { Sub() {} public static int count; }"], "lib.Sub.count"),
        (
            &[HIDDEN_SUB, "public class Api { public static Base of(int size) { return Sub.make(); } }"],
            "lib.Api.of(int)",
        ),
        (&[HIDDEN_SUB, "public class Api { public Base make() { return new Sub(); } }"], "new lib.Api(), then make()"),
        (
            &[
                HIDDEN_SUB,
                "public class Api { static Base made; public static Base get() { return made != null ? made : new Sub(); } }",
            ],
            "lib.Api.get()",
        ),
        (
            &[
                HIDDEN_SUB,
                "public class Api { public static java.util.function.Supplier<Base> maker() { return Sub::new; } }",
            ],
            "lib.Api.maker()",
        ),
        (
            &[
                HIDDEN_SUB,
                "public class Api { public static final Runnable JOB = new Runnable() { public void run() { new Sub(); } }; }",
            ],
            "lib.Api.JOB, then run()",
        ),
        (
            &["class Sub extends Base { public static void help() {} }", "public class Api extends Sub { Api() {} }"],
            "lib.Api.help()",
        ),
    ] {
        let report = check(&library(&[&[BASE], more].concat()));
        assert_eq!(names(&report, "hazards"), ["deadlock-risk lib.Base"], "{more:?}");
        assert_eq!(report["hazards"][0]["entries"], json!(["lib.Base.ONE", entry]));
    }
}

#[test]
fn in_the_unnamed_package_any_class_is_a_first_touch() {
    let report = check(&compile("public class Main { static Main one = new Sub(); } class Sub extends Main { }"));
    assert_eq!(names(&report, "hazards"), ["deadlock-risk Main"]);
}

#[test]
fn a_generated_class_is_no_entry() {
    let base = "public class Base { public static final Base ONE = new Base$fn(); }";
    let report = check(&library(&[base, "public class Base$fn extends Base { }"]));
    assert_eq!([&report["hazards"], &report["remarks"]], [&json!([]); 2]);
}

#[test]
fn a_null_that_is_only_tested_is_a_remark() {
    let verdict = |body: &str, field: &str| {
        let source = format!(
            "public class Main {{
                static Object seen = look();
                static {field};
                static Object get() {{ return late; }}
                static Object look() {{ {body} }}
                public static void main(String[] args) {{ }}
            }}"
        );
        let report = explain(&source, &[]).0;
        (names(&report, "hazards").len(), names(&report, "remarks").len())
    };
    for body in [
        "return late == null ? 1 : late;",
        "return late != null;",
        "Object copy = late; if (copy == null) copy = 1; return copy;",
        "Object copy = get(); if (copy != null) copy.hashCode(); return 1;",
        "return (String) get() == null;",
        "return java.util.Objects.isNull(late);",
    ] {
        assert_eq!(verdict(body, "Object late = 2"), (0, 1), "{body}");
    }
    for body in [
        "return get();",
        "Object copy = late; if (copy == null) System.out.flush(); return copy;",
        "return late == null ? String.valueOf(late) : 1;",
        "return late == Main.class;",
        "Object copy = late; try { return copy == null ? Integer.parseInt(\"\") : 0; } catch (Exception e) { return copy; }",
    ] {
        assert_eq!(verdict(body, "Object late = 2"), (1, 0), "{body}");
    }
    assert_eq!(verdict("return late ? 1 : 2;", "boolean late = true"), (1, 0));
    assert_eq!(verdict("return late == 0 ? 1 : 2;", "int late = 5"), (1, 0));
}

#[test]
fn one_cause_is_one_finding() {
    let report = check(&library(&[
        "public class Num { public static final Num ZERO = Int.ZERO; \n public static final Num ONE = Int.ONE; }",
        "public class Int extends Num { public static final Int ZERO = new Int(); \n public static final Int ONE = new Int(); }",
        "public class Config { static int read() { throw new IllegalStateException(); } }",
        "public class Left { public static int size = Config.read(); }",
        "public class Right { public static int size = Config.read(); }",
    ]));
    assert_eq!(names(&report, "hazards"), ["early-read lib.Int.ONE", "failed-init lib.Left", "deadlock-risk lib.Int"]);
    assert_eq!(report["hazards"][0]["further_fields"], json!(["lib.Int.ZERO"]));
    assert_eq!(report["hazards"][1]["further_classes"], json!(["lib.Right"]));
}

#[test]
fn a_failure_that_is_probed_for_is_a_remark() {
    const FAST: &str = "public class Fast { static { if (true) throw new UnsupportedOperationException(); } }";
    for (prober, is_probe) in [
        ("static boolean ok; static { try { new Fast(); ok = true; } catch (Throwable e) { } }", true),
        (
            "public static boolean ok() { try { new Fast(); return true; } catch (LinkageError e) { return false; } }",
            true,
        ),
        (
            "public static Object load() throws Exception { try { return Class.forName(\"lib.Fast\"); } catch (Error e) { return null; } }",
            true,
        ),
        (
            "public static Object load() { try { return new Fast(); } catch (Error e) { throw new RuntimeException(e); } }",
            false,
        ),
        ("public static Object load() { try { return new Fast(); } catch (Exception e) { return null; } }", false),
        ("public static void warmUp() { try { new Fast(); } catch (Throwable e) { } }", false),
    ] {
        let report = check(&library(&[FAST, &format!("public class Api {{ {prober} }}")]));
        assert_eq!(names(&report, if is_probe { "remarks" } else { "hazards" }), ["failed-init lib.Fast"], "{prober}");
    }
    let program = "public class Main {
        static boolean hasFast() { try { new Fast(); return true; } catch (LinkageError e) { return false; } }
        public static void main(String[] args) {
            hasFast();
            hasFast();
            if (args.length > 0) try { new Fast(); } catch (NoClassDefFoundError e) { }
        }
    }
    class Fast { static { if (true) throw new UnsupportedOperationException(); } }";
    assert_eq!(names(&explain(program, &[]).0, "remarks"), ["failed-init Fast"]);
    assert_eq!(names(&explain(program, &["use"]).0, "hazards"), ["failed-init Fast"]);
}

#[test]
fn a_singletons_fields_are_watched_while_it_is_built() {
    let (report, printed) = explain(
        r#"public class Main {
            public static void main(String[] args) {
                Shop shop = Shop.ONLY;
                System.out.println(shop.label + " " + shop.twice + " " + shop.big + " " + shop.ratio + " " + shop.isOpen
                    + " " + shop.letter + " " + shop.small + " " + shop.none + " " + shop.added + " " + Pair.FULL.size);
            }
        }
        class Shop {
            static Shop ONLY;
            static { new Shop(); }
            private final String name;
            final int twice, base;
            final String label;
            long big = -5; double ratio = 0.5; boolean isOpen = true; char letter = 'x'; volatile byte small = -3;
            Object none = null;
            int added;
            String name() { return name; }
            boolean isEmpty() { return added == 0; }
            void add() { added = 7; }
            Shop() {
                ONLY = this;
                label = "at " + name();
                twice = 2 * ONLY.base;
                if (isEmpty()) add();
                name = "home";
                base = 4;
            }
        }
        class Pair {
            static final Pair EMPTY = new Pair();
            static final Pair FULL = new Pair(EMPTY.size + 2);
            int size;
            Pair() { }
            Pair(int size) { this.size = size; }
        }"#,
        &[],
    );
    assert_eq!(printed, "at null 0 -5 0.5 true x -3 null 7 2\n");
    assert_eq!(names(&report, "hazards"), ["early-read Shop.name", "early-read Shop.base"]);
}

#[test]
fn threads_may_race_on_a_singleton_that_is_being_built() {
    let (report, printed) = explain(
        r#"public class Main {
            public static void main(String[] args) { System.out.println(Shared.ONLY.size); }
            static void churn(Shared shared) {
                for (int i = 0; i < 20_000; i++) {
                    shared.text = shared.text == null ? "a" + i : null;
                    shared.seen += shared.peek();
                }
            }
            static void race(Shared shared) {
                Thread[] threads = new Thread[4];
                java.util.Arrays.setAll(threads, i -> new Thread(() -> churn(shared)));
                for (Thread thread : threads) thread.start();
                System.gc();
                for (Thread thread : threads) try { thread.join(); } catch (InterruptedException e) { }
            }
        }
        class Shared {
            static final Shared ONLY = new Shared();
            String text;
            int seen, size;
            int peek() { return size; }
            Shared() { Main.race(this); size = 3; }
        }"#,
        &[],
    );
    assert_eq!((&*printed, names(&report, "hazards")), ("3\n", vec!["early-read Shared.size".to_owned()]));
}

#[test]
fn a_read_on_a_path_not_taken_is_a_remark() {
    let report = check(&library(&["public class Index {
        public static final Index ONLY = new Index();
        static final StringBuilder LOG = new StringBuilder();
        static final Object GUARDED = new Object(), UNUSED = new Object();
        Index() {
            try { Integer.parseInt(\"4\"); } catch (NumberFormatException e) { complain(); }
        }
        static void complain() { if (GUARDED == null) LOG.append('!'); }
        static Object later() { return UNUSED; }
    }"]));
    assert_eq!(
        (names(&report, "hazards"), names(&report, "remarks")),
        (vec![], vec!["early-read lib.Index.LOG".into()])
    );
    assert_eq!(report["remarks"][0]["at"], "lib.Index.complain(Index.java:8)");
}

#[test]
fn an_initializer_and_a_monitor_can_make_a_cycle() {
    const RED: &str = "public class Red { public static final int ID = Palette.next(); }";
    const HIDDEN_RED: &str = "class Red { static final int ID = Palette.next(); }";
    let on_class = "static synchronized int next() { return 1; }";
    let on_field = "static final Object LOCK = new Object(); static int next() { synchronized (LOCK) { return 1; } }";
    let on_instance = "public static final Palette ONLY = new Palette(); synchronized int take() { return 1; }
                       static int next() { return ONLY.take(); }";
    for (red, next, holder, is_risk) in [
        (RED, on_class, "public static synchronized int all() { return Red.ID; }", true),
        (
            RED,
            on_class,
            "static int id() { return Red.ID; } public static int all() { synchronized (Palette.class) { return id(); } }",
            true,
        ),
        (
            RED,
            on_field,
            "public static int all(int n) { synchronized (LOCK) { if (n > 0) return 0; return Red.ID; } }",
            true,
        ),
        (RED, on_instance, "public synchronized int all() { return Red.ID; }", true),
        (
            RED,
            on_class,
            "public static class Eager { public static int id; static { synchronized (Palette.class) { id = Red.ID; } } }",
            true,
        ),
        (RED, on_field, "public static synchronized int all() { return Red.ID; }", false),
        (RED, on_field, "public static int all() { synchronized (LOCK) { LOCK.hashCode(); } return Red.ID; }", false),
        (RED, on_field, "public static int all() { int id = Red.ID; synchronized (LOCK) { return Red.ID; } }", false),
        (RED, on_class, "public static synchronized Runnable all() { return () -> new Red(); }", false),
        (RED, on_class, "private static synchronized int unused() { return Red.ID; }", false),
        (HIDDEN_RED, on_class, "public static synchronized int all() { return Red.ID; }", false),
    ] {
        let report = check(&library(&[red, &format!("public class Palette {{ {next} {holder} }}")]));
        assert_eq!(names(&report, "hazards"), Vec::from_iter(is_risk.then_some("deadlock-risk lib.Red")), "{holder}");
    }
}

#[test]
fn a_timeout_is_only_the_symptom_of_a_deadlock() {
    for wait in [
        "var task = new FutureTask<>(() -> 1); start(task); task.get(LIMIT, MILLISECONDS);",
        "CompletableFuture.supplyAsync(() -> 1, Main::start).get(LIMIT, MILLISECONDS);",
        "var latch = new CountDownLatch(1); start(() -> latch.countDown()); if (!latch.await(LIMIT, MILLISECONDS)) throw new Error();",
        "start(() -> DONE.countDown()); if (!DONE.await(LIMIT, MILLISECONDS)) throw new Error();",
        "start(() -> { }).join(LIMIT);",
    ] {
        let source = format!(
            "import java.util.concurrent.*;
            import static java.util.concurrent.TimeUnit.MILLISECONDS;
            public class Main {{
                static Thread start(Runnable work) {{
                    Thread worker = new Thread(work, \"worker\");
                    worker.start();
                    return worker;
                }}
                static {{ Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {{ }}); }}
                public static void main(String[] args) {{ new Slow(); }}
            }}
            class Slow {{
                static final int LIMIT = 1500;
                static final CountDownLatch DONE = new CountDownLatch(1);
                static {{ try {{ {} }} catch (Exception e) {{ throw new IllegalStateException(e); }} }}
            }}",
            wait.replace("start(", "Main.start(")
        );
        let report = explain(&source, &[]).0;
        assert_eq!(names(&report, "hazards"), ["deadlock Slow"], "{wait}");
        assert_eq!(report["hazards"][0]["ends_by_timeout"], true);
    }
}

#[test]
fn a_deadlock_on_loaders_names_them() {
    let report = explain(
        r#"import java.util.concurrent.CyclicBarrier;
        public class Main extends ClassLoader {
            static final CyclicBarrier BOTH = new CyclicBarrier(2);
            Main other;
            Main(String name) { super(name, null); }
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                try { BOTH.await(); } catch (Exception e) { }
                return other.loadClass(name);
            }
            void ask() { try { loadClass("Absent"); } catch (ClassNotFoundException e) { } }
            public static void main(String[] args) {
                Main left = new Main("left"), right = new Main("right");
                left.other = right;
                right.other = left;
                new Thread(left::ask, "one").start();
                new Thread(right::ask, "two").start();
            }
        }"#,
        &[],
    )
    .0;
    let waits: Vec<_> = report["hazards"][0]["threads"].as_array().unwrap().iter().map(|it| &it["waits_for"]).collect();
    assert_eq!(
        waits,
        ["the lock of loader right, held by thread \"two\"", "the lock of loader left, held by thread \"one\""]
    );
}

#[test]
fn a_report_on_a_ring_of_classes_grows_linearly() {
    let size = |count: usize| {
        let class = |index| format!("class C{index} {{ static int size = C{}.size + 1; }}\n", (index + 1) % count);
        check(&compile(&format!("public class Main {{ }} {}", (0..count).map(class).collect::<String>())))
            .to_string()
            .len()
    };
    let (small, large) = (size(20), size(60));
    assert!(large < small * 7 / 2, "{small} and {large}");
}

#[test]
fn a_module_of_the_jdk_can_be_checked() {
    let report = check(Path::new("java.scripting"));
    assert!(report["checked"].as_u64() > Some(0) && report["not_checked"] == json!([]), "{report:#}");
}

#[test]
fn a_failure_that_depends_on_the_order_is_no_probe() {
    let report = check(&library(&[
        "public class Core { static final int SIZE = Table.ROWS.length; }",
        "public class Table { static { new Core(); } static final int[] ROWS = {}; }",
        "public class Api { public static boolean ok() { try { new Core(); return true; } catch (Error e) { return false; } } }",
    ]));
    assert!(names(&report, "hazards").contains(&"failed-init lib.Core".to_owned()), "{report:#}");
}

#[test]
fn classes_that_share_a_process_lose_no_finding() {
    let holder = |index| {
        let rest = match index {
            3 => "static { if (true) throw new IllegalStateException(); }",
            5 => "static int early = 1 + H5.late, late = 2;",
            _ => "",
        };
        format!(
            "private static class H{index} {{ static int size = Api.size; {rest} }} public static int get{index}() {{ return H{index}.size; }}"
        )
    };
    let holders: String = (0..10).map(holder).collect();
    let report = check(&library(&[&format!("public class Api {{ static int size = 1; {holders} }}")]));
    assert_eq!(names(&report, "hazards"), ["failed-init lib.Api$H3", "early-read lib.Api$H5.late"]);
    assert_eq!(report["checked"], 11);
}
