//! What `minijvm trace` records.

use std::collections::BTreeMap;

use insta::assert_snapshot;
use minijvm_testkit::{Fixture, Outcome, Run, Sources, jdks, minijvm, minijvm_on};
use serde_json::{Value, json};

pub struct Traced {
    pub outcome: Outcome,
    pub events: Vec<Value>,
}

impl Traced {
    /// Compiles `source` with `-g`, and traces it with these options and variables.
    pub fn with(source: &str, options: &[&str], variables: &[(&str, &str)]) -> Traced {
        let (classes, file) =
            (Sources::new([("Main.java", source)]).flag("-g").compile(), tempfile::NamedTempFile::new().unwrap());
        let mut vm = minijvm();
        vm.envs(variables.iter().copied()).args(["trace", "--format", "json", "-o"]).arg(file.path());
        let outcome = vm.args(options).arg(classes.join("Main.class")).run();
        let trace: Value =
            serde_json::from_reader(std::io::BufReader::new(file)).unwrap_or_else(|_| panic!("{outcome}"));
        assert_eq!(trace["version"], 1);
        Traced { outcome, events: trace["events"].as_array().unwrap().clone() }
    }

    pub fn of(source: &str) -> Traced {
        Traced::with(source, &[], &[])
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.events.iter().filter(move |event| event["kind"] == kind)
    }

    pub fn texts(&self, kinds: &[&str]) -> Vec<&str> {
        let chosen = self.events.iter().filter(|event| kinds.iter().any(|kind| event["kind"] == *kind));
        chosen.map(|event| event["text"].as_str().unwrap()).collect()
    }

    /// Each step of a method, as its mnemonic and its stack.
    fn steps(&self, method: &str) -> Vec<String> {
        let show = |step: &Value| {
            let stack: Vec<_> = step["stack"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
            format!("{} [{}]", step["instruction"].as_str().unwrap(), stack.join(", "))
        };
        self.of_kind("step").filter(|step| step["method"] == method).map(show).collect()
    }

    fn last_step(&self, method: &str) -> &Value {
        self.of_kind("step").filter(|step| step["method"] == method).last().unwrap()
    }
}

#[test]
fn the_tour_reads_the_same_on_every_jdk() {
    let tour = Fixture::named("init/tour");
    for jdk in jdks() {
        let outcome = minijvm_on(jdk).current_dir(&tour.folder).arg("trace").args(tour.arguments()).run();
        assert_eq!((outcome.code, &*outcome.stdout), (0, "42\n"));
        let text = outcome.stderr.replace(tour.classes().to_str().unwrap(), "/tour");
        insta::allow_duplicates! { assert_snapshot!("tour", text) };
    }
}

#[test]
fn a_step_has_its_place_and_its_frame() {
    let traced = Traced::of(
        "public class Main {
            static double mix(long a, int b) {
                double c = a * 0.5;
                return c + b; }
            public static void main(String[] args) { mix(5_000_000_000L, -2); } }",
    );
    let expected = json!({
        "kind": "step", "thread": "main", "depth": 2, "class": "Main", "method": "mix", "descriptor": "(JI)D",
        "offset": 10, "line": 4, "instruction": "dadd", "operands": "", "stack": ["2500000000.0", "-2.0"],
        "locals": ["5000000000", "", "-2", "2500000000.0", ""], "local_names": ["a", null, "b", "c", null],
    });
    assert_eq!(traced.of_kind("step").find(|step| step["instruction"] == "dadd"), Some(&expected));
}

#[test]
fn no_bytecode_is_lost_to_the_translators_tricks() {
    let traced = Traced::of(
        "public class Main {
            static final int SEVEN = Integer.parseInt(\"7\");
            int size = 3;
            int size() { return size; }
            static class Empty {}
            static int loop() { int i = 0; for (; i < 1; i++); return i; }
            static boolean below(long a) { return a < SEVEN; }
            static int swap(int a) { return a + (a = 2); }
            public static void main(String[] args) { new Main().size(); new Empty(); loop(); below(9); swap(1); } }",
    );
    assert_eq!(traced.steps("size"), ["aload_0 []", "getfield [Main#2{size=3}]", "ireturn [3]"]);
    assert!(traced.of_kind("step").any(|step| step["class"] == "Main$Empty"));
    let turn = |i| ["iload_0 []".to_owned(), format!("iconst_1 [{i}]"), format!("if_icmpge [{i}, 1]")];
    let ends = [["iconst_0 []", "istore_0 [0]"], ["iinc []", "goto []"], ["iload_0 []", "ireturn [1]"]];
    let [start, step, end] = ends.map(|pair| pair.map(String::from));
    assert_eq!(traced.steps("loop"), [&start[..], &turn(0), &step, &turn(1), &end].concat());
    let below = ["lload_0 []", "getstatic [9]", "i2l [9, 7]", "lcmp [9, 7]", "ifge [1]", "iconst_0 []", "ireturn [0]"];
    assert_eq!(traced.steps("below"), below);
    assert_eq!(traced.steps("swap")[3..], ["istore_0 [1, 2, 2]", "iadd [1, 2]", "ireturn [3]"]);
}

#[test]
fn values_come_from_the_heap_and_keep_their_numbers_when_they_move() {
    let source = r#"import java.util.*;
        public class Main {
            enum Colour { RED { } }
            record Point(char x, Object next) {
                public String toString() { throw new Error(); }
                public int hashCode() { throw new Error(); } }
            public static void main(String[] args) {
                Object point = new Point('a', args), list = new ArrayList<>(), numbers = new long[9], box = 1.5f;
                Object text = "é\n".repeat(50), constant = Colour.RED, type = int[].class, task = (Runnable) () -> {};
                System.gc();
                System.out.print(new Object().hashCode()); } }"#;
    let traced = Traced::with(source, &["--only", "Main.main"], &[]);
    let locals = json!([
        "String[0]#1",
        "Main$Point#2{x='a', next=String[0]#1}",
        "ArrayList#3",
        "long[9]#4{0, 0, 0, 0, 0, ...}",
        "Float(1.5)",
        format!("{:?}...", "é\n".repeat(20)),
        "Main$Colour.RED",
        "int[].class",
        "lambda#5",
    ]);
    assert_eq!(traced.last_step("main")["locals"], locals);
    let classes = Sources::new([("Main.java", source)]).flag("-g").compile();
    assert_eq!(traced.outcome.stdout, minijvm().arg(classes.join("Main.class")).succeed());
}

#[test]
fn an_exception_unwinds_frame_by_frame() {
    let traced = Traced::of(
        "public class Main {
            static int inner(int n) { return 1 / n; }
            static void outer() { try { java.util.List.of(0).forEach(n -> inner(n)); } finally { inner(1); } }
            static class Broken { static int value = inner(0); }
            public static void main(String[] args) {
                try { outer(); } catch (ArithmeticException e) { }
                Broken.value = 1; } }",
    );
    let thrown = "java.lang.ArithmeticException: / by zero";
    let expected = [
        format!("Main.inner is unwound by {thrown}"),
        format!("Main.lambda$outer$0 is unwound by {thrown}"),
        format!("Main.outer cleans up, as for `finally`, after {thrown}"),
        format!("Main.outer is unwound by {thrown}"),
        format!("Main.main catches {thrown}"),
        format!("Main.inner is unwound by {thrown}"),
        format!("Main$Broken.<clinit> is unwound by {thrown}"),
        format!("Main$Broken fails to initialize: {thrown}"),
        "Main.main is unwound by java.lang.ExceptionInInitializerError".to_owned(),
    ];
    assert_eq!(traced.texts(&["unwind", "catch", "failed", "static"]), expected);
    let depths: Vec<_> = traced.of_kind("unwind").map(|event| event["depth"].as_u64().unwrap()).collect();
    assert_eq!((depths, traced.outcome.code), (vec![4, 3, 2, 3, 2, 1], 1));
}

#[test]
fn a_static_is_seen_to_change_whoever_stores_it() {
    let traced = Traced::of(
        r#"import java.lang.invoke.*;
        public class Main {
            static final String CONSTANT = "c";
            static boolean flag;
            static int number = 0, count;
            static { count++; }
            public static void main(String[] args) throws Exception {
                flag = true;
                flag = true;
                Main.class.getDeclaredField("number").setInt(null, 1);
                MethodHandles.lookup().findStaticVarHandle(Main.class, "number", int.class).set(2); } }"#,
    );
    let expected = [
        "Main is prepared: CONSTANT = null, flag = false, number = 0 and count = 0",
        "Main.CONSTANT changes from null to \"c\"",
        "Main.number is set to 0",
        "Main.count changes from 0 to 1",
        "Main.flag changes from false to true",
        "Main.flag is set to true",
        "Main.number changes from 0 to 1",
        "Main.number changes from 1 to 2",
    ];
    assert_eq!(traced.texts(&["prepare", "static", "early-read"]), expected);
}

#[test]
fn each_loader_is_asked_once_and_its_class_may_be_unloaded() {
    let traced = Traced::of(
        r#"public class Main {
            public static class Plugin { static int ready = 1; }
            static class Own extends ClassLoader {
                Own() { super("own", null); }
                protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException { return super.loadClass(name, link); }
                protected Class<?> findClass(String name) {
                    try (var in = Main.class.getResourceAsStream(name + ".class")) {
                        byte[] bytes = in.readAllBytes();
                        return defineClass(name, bytes, 0, bytes.length);
                    } catch (java.io.IOException e) { throw new Error(e); } } }
            public static void main(String[] args) throws Exception {
                var plugin = new java.lang.ref.WeakReference<>(Class.forName("Main$Plugin", true, new Own()));
                System.gc();
                System.out.print(plugin.get()); } }"#,
    );
    let own = "loader Main$Own#3 \"own\"";
    let expected = [
        format!("{own} is asked for Main$Plugin"),
        "loader bootstrap is asked for Main$Plugin".to_owned(),
        format!("{own} looks for Main$Plugin itself"),
        format!("Main$Plugin is defined by {own}"),
    ];
    let about_plugin = traced.texts(&["ask", "define"]).into_iter().filter(|text| text.contains("Main$Plugin"));
    assert_eq!(
        (Vec::from_iter(about_plugin), &*traced.outcome.stdout),
        (expected.iter().map(String::as_str).collect(), "null")
    );
}

#[test]
fn a_request_within_a_module_names_the_class() {
    let traced = Traced::of(
        r#"public class Main { public static void main(String[] args) {
            Class.forName(ModuleLayer.boot().findModule("java.sql").get(), "java.sql.Wrapper"); } }"#,
    );
    assert!(traced.texts(&["ask"]).contains(&"loader platform looks for java.sql.Wrapper itself"));
}

const RACERS: &str = "public class Main {
    static int shared;
    static void work(int own) { for (int i = 0; i < 300; i++) { int[] kept = {own, i}; shared = own * 1000 + kept[1]; Late.touch(); } }
    static class Late { static int[] filled = new int[9]; static void touch() { } }
    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[4];
        for (int n = 0; n < 4; n++) { int own = n + 1; (threads[n] = new Thread(() -> work(own), \"racer\")).start(); }
        for (Thread thread : threads) { System.gc(); thread.join(); }
        System.out.print(\"done\"); } }";

#[test]
fn racing_threads_are_told_apart_while_objects_move() {
    let stresses = [("MINIJVM_GC_STRESS", "100"), ("MINIJVM_CODE_STRESS", "500"), ("MINIJVM_OPTIMIZE", "all")];
    for stress in stresses {
        let traced = Traced::with(RACERS, &["--limit", "100000"], &[stress]);
        let mut stores = BTreeMap::<_, Vec<_>>::new();
        for step in traced.of_kind("step").filter(|it| it["method"] == "work" && it["instruction"] == "putstatic") {
            let locals = step["locals"].as_array().unwrap();
            let [own, turn, kept] = [0, 1, 2].map(|local| locals[local].as_str().unwrap());
            assert!(kept.ends_with(&format!("{{{own}, {turn}}}")) && step["depth"] == 2, "{step}");
            stores.entry((step["thread"].as_str().unwrap(), own)).or_default().push(turn.parse::<u32>().unwrap());
        }
        let names: Vec<_> = stores.keys().map(|(name, _)| *name).collect();
        assert_eq!(names, ["racer", "racer (2)", "racer (3)", "racer (4)"]);
        for &(name, own) in stores.keys() {
            let own_stores = traced.of_kind("static").filter(|it| it["thread"] == name && it["field"] == "shared");
            let mut values = own_stores.map(|event| event["value"].as_str().unwrap());
            // Between its stores a thread may also notice which of the others' came last.
            assert!((0..300).all(|turn| values.any(|value| value == format!("{own}{turn:03}"))));
        }
        assert!(stores.values().all(|turns| turns.iter().copied().eq(0..300)));
    }
}

#[test]
fn racing_threads_pass_the_limit_together() {
    for limit in [1, 300, 2000, 9000] {
        let traced = Traced::with(RACERS, &["--limit", &limit.to_string()], &[("MINIJVM_CODE_STRESS", "300")]);
        assert_eq!((traced.of_kind("step").count(), &*traced.outcome.stdout), (limit, "done"));
    }
}

/// The reports are made while daemons still step, store statics, get optimized, and have their classes unloaded.
#[test]
fn the_end_of_a_run_races_with_threads_that_unload_what_is_watched() {
    let source = "import java.lang.invoke.*; import java.util.concurrent.*;
    public class Main {
        static class Part implements Runnable { static Object kept = new int[2]; public void run() { kept = this; } }
        static class Hot { static int spin(int x) { for (int i = 0; i < 5000; i++) x += Integer.toString(i).length(); return x; } }
        public static void main(String[] args) throws Exception {
            byte[] bytes = Main.class.getResourceAsStream(\"Main$Part.class\").readAllBytes();
            CountDownLatch rounds = new CountDownLatch(60);
            for (int n = 0; n < 3; n++) {
                Thread daemon = new Thread(() -> {
                    try {
                        for (;; rounds.countDown(), System.gc()) {
                            Class<?> copy = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
                            ((Runnable) copy.getDeclaredConstructor().newInstance()).run();
                            Hot.spin(0);
                        }
                    } catch (ReflectiveOperationException e) { throw new Error(e); } });
                daemon.setDaemon(true);
                daemon.start();
            }
            rounds.await();
            System.exit(4); } }";
    let options =
        ["--only", "Main.Part", "--limit", "1000000", "--profile", "/dev/null", "--show-optimized", "Main.Hot"];
    for more in [&[][..], &["--stats"]].repeat(3) {
        let traced = Traced::with(source, &[&options, more].concat(), &[("MINIJVM_OPTIMIZE", "hot")]);
        let stores = traced.of_kind("static").filter(|event| event["previous"] != "null").count();
        assert!(traced.outcome.code == 4 && stores >= 60, "{stores} stores\n{}", traced.outcome);
        assert!(traced.outcome.stderr.contains("int Main$Hot.spin(int), optimized"), "{}", traced.outcome);
    }
}
