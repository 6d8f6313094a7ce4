//! `minijvm explain --loaders`: closed loaders that are still reachable.

use std::process::Command;

use insta::assert_snapshot;
use minijvm_testkit::{Outcome, Run, compile, default_jdk, jdks, minijvm, minijvm_on};
use serde_json::{Value, json};

/// What the programs share. Each `Plugin` defines its own copy of `Part`.
const COMMON: &str = r#"
class Plugin extends ClassLoader {
    static final byte[] PART = read();
    static byte[] read() {
        try (var in = Plugin.class.getResourceAsStream("Part.class")) { return in.readAllBytes(); }
        catch (java.io.IOException e) { throw new Error(e); }
    }
    Object kept;
    Plugin(String name) { super(name, null); }
    protected Class<?> findClass(String name) { return defineClass(name, PART, 0, PART.length); }
    public void start() {}
    public void stop() {}
    Runnable part() {
        try {
            var constructor = loadClass("Part").getDeclaredConstructor();
            constructor.setAccessible(true);
            return (Runnable) constructor.newInstance();
        } catch (ReflectiveOperationException e) { throw new Error(e); }
    }
    static Plugin stopped(String name) { Plugin it = new Plugin(name); it.stop(); return it; }
    static Runnable partOf(String name) { return stopped(name).part(); }
}
class Part implements Runnable {
    static Object held;
    public void run() {
        while (true) java.util.concurrent.locks.LockSupport.park();
    }
}
class Node { Node next; Object item; }
"#;

fn arguments(members: &str) -> [String; 3] {
    let source = format!("import java.lang.ref.*; import java.util.*;\npublic class Main {{ {members} }}{COMMON}");
    ["-cp".to_owned(), compile(&source).display().to_string(), "Main".to_owned()]
}

fn explain(mut vm: Command, format: &str, members: &str) -> Command {
    vm.args(["explain", "--loaders", "--deny", "--format", format]).args(arguments(members));
    vm
}

fn report_of(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stderr).unwrap_or_else(|_| panic!("{outcome}"))
}

/// A leak is no hazard, so `--deny` lets the run pass.
fn report(vm: Command, members: &str) -> Value {
    let outcome = explain(vm, "json", members).run();
    assert_eq!(outcome.code, 0, "{outcome}");
    report_of(&outcome)
}

/// Each leak as `loader: root step step`, in the order of the loaders' names.
fn chains(report: &Value) -> Vec<String> {
    let chain = |leak: &Value| {
        let root = ["kind", "field", "thread"].map(|key| leak["root"][key].as_str());
        let mut words: Vec<_> = root.into_iter().flatten().map(str::to_owned).collect();
        for step in leak["path"].as_array().unwrap() {
            let name = step["field"].as_str().or(step["via"].as_str()).unwrap().rsplit('.').next().unwrap();
            words.push(if step["times"] == 1 { name.to_owned() } else { format!("{name}*{}", step["times"]) });
        }
        format!("{}: {}", leak["loader"].as_str().unwrap(), words.join(" "))
    };
    let mut chains: Vec<_> = report["leaks"].as_array().unwrap().iter().map(chain).collect();
    chains.sort();
    chains
}

#[test]
fn each_kind_of_leak_has_its_shortest_path() {
    let program = r#"
        static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
        static Object[] far, near;
        static Plugin open = new Plugin("open");
        static void daemon(String name, Runnable work, ClassLoader context) throws Exception {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            thread.setContextClassLoader(context);
            thread.start();
            while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        static void idle() { while (true) java.util.concurrent.locks.LockSupport.park(); }
        public static void main(String[] args) throws Exception {
            near = new Object[] {null, Plugin.partOf("cached")};
            far = new Object[] {new Object[] {near[1]}};
            LOCAL.set(Plugin.partOf("thread-local"));
            daemon("poller", Plugin.partOf("running"), null);
            daemon("pooled", Main::idle, Plugin.stopped("context"));
            daemon("holder", () -> { Object local = Plugin.stopped("local"); idle(); }, null);
            var held = open.loadClass("Part").getDeclaredField("held");
            held.setAccessible(true);
            held.set(null, Plugin.stopped("in-other-loader"));
        }"#;
    for jdk in jdks() {
        let report = report(minijvm_on(jdk), program);
        let expected = [
            "cached: static Main.near element class classLoader",
            "context: thread pooled contextClassLoader",
            "in-other-loader: static Main.open keeps held",
            "local: local holder",
            "running: running poller classLoader",
            "thread-local: thread main threadLocals table element value class classLoader",
        ];
        assert_eq!(chains(&report), expected, "JDK {}", jdk.home.display());
        let step = json!({"via": "element", "field": null, "index": 1, "times": 1, "object": "Part"});
        assert_eq!(report["leaks"][0]["path"][0], step);
    }
}

#[test]
fn native_code_holds_loaders_too() {
    let source = r#"#include <jni.h>
        void Java_Main_keep(JNIEnv *env, jclass main, jobject strong, jobject weak) {
            (*env)->NewGlobalRef(env, strong);
            (*env)->NewWeakGlobalRef(env, weak);
            (*env)->CallStaticObjectMethod(env, main, (*env)->GetStaticMethodID(env, main, "make", "()Ljava/lang/Object;"));
        }
        void Java_Main_hold(JNIEnv *env, jclass main) {
            (*env)->CallStaticObjectMethod(env, main, (*env)->GetStaticMethodID(env, main, "make", "()Ljava/lang/Object;"));
            (*env)->CallStaticVoidMethod(env, main, (*env)->GetStaticMethodID(env, main, "exit", "()V"));
        }"#;
    let program = r#"
        static native void keep(Object strong, Object weak);
        static native void hold();
        static Object make() { return Plugin.stopped("local"); }
        static void exit() { System.exit(0); }
        public static void main(String[] args) {
            System.load(args[0]);
            keep(Plugin.partOf("global"), Plugin.partOf("weak"));
            hold();
        }"#;
    let folder = tempfile::tempdir().unwrap();
    let (library, mut compiler) = (folder.path().join("libkeep.so"), minijvm_testkit::c_compiler());
    for headers in ["include", "include/linux"] {
        compiler.arg("-I").arg(default_jdk().home.join(headers));
    }
    let compiled = compiler.args(["-shared", "-fPIC", "-xc", "-", "-o"]).arg(&library).run_with_input(source);
    assert_eq!(compiled.code, 0, "{compiled}");
    let report = report_of(&explain(minijvm(), "json", program).arg(library).run());
    assert_eq!(chains(&report), ["global: global class classLoader", "local#2: handle main"]);
}

#[test]
fn only_a_strong_path_to_a_closed_loader_is_a_leak() {
    let program = r#"
        static List<Object> all = new ArrayList<>();
        static Cleaner cleaner = Cleaner.create();
        static class Mortal { Object held = Plugin.partOf("finalizable"); protected void finalize() { held = null; } }
        public static void main(String[] args) throws Exception {
            System.gc();
            all.add(new WeakReference<>(Plugin.partOf("weak")));
            all.add(new SoftReference<>(Plugin.partOf("soft")));
            all.add(new PhantomReference<>(Plugin.partOf("phantom"), new ReferenceQueue<>()));
            new Mortal();
            Plugin.stopped("garbage").kept = Plugin.partOf("held-by-garbage");
            Plugin restarted = Plugin.stopped("restarted");
            restarted.start();
            all.add(restarted);
            all.add(new Plugin("never-stopped").part());
            cleaner.register(all, Plugin.partOf("cleans-the-living")::hashCode);
            cleaner.register(new Object(), Plugin.partOf("cleans-the-dead")::hashCode);
            var closed = new java.net.URLClassLoader("closed", new java.net.URL[0], null);
            closed.close();
            all.add(closed);
        }"#;
    for jdk in jdks() {
        let report = report(minijvm_on(jdk), program);
        let names: Vec<_> = report["leaks"].as_array().unwrap().iter().map(|leak| &leak["loader"]).collect();
        assert_eq!(names, ["cleans-the-living", "closed"]);
        assert_eq!(report["closed_loaders"], 9);
    }
}

#[test]
fn leaks_are_those_at_the_start_of_the_shutdown_however_it_comes() {
    let program = r#"
        static Plugin current = new Plugin("stopped-by-hook");
        static Object late;
        static void hook() {
            Runnable part = Plugin.partOf("hooked");
            Runtime.getRuntime().addShutdownHook(new Thread() {
                public void run() { part.hashCode(); current.stop(); }
            });
        }
        public static void main(String[] args) throws Exception {
            hook();
            Thread main = Thread.currentThread();
            switch (args[0]) {
                case "exit" -> System.exit(7);
                case "halt" -> Runtime.getRuntime().halt(8);
                case "signal" -> {
                    new ProcessBuilder("sh", "-c", "kill $PPID").start();
                    Thread.sleep(Long.MAX_VALUE);
                }
                case "outlive" -> {
                    late = Plugin.stopped("dropped-after-main");
                    new Thread(() -> { while (main.isAlive()) Thread.yield(); late = null; }).start();
                }
            }
        }"#;
    for jdk in jdks() {
        for (end, code) in [("return", 0), ("exit", 7), ("halt", 8), ("signal", 143), ("outlive", 0)] {
            let outcome = explain(minijvm_on(jdk), "json", program).arg(end).run();
            assert_eq!(outcome.code, code, "{outcome}");
            let path =
                "hooked: static java.lang.ApplicationShutdownHooks.hooks table element val$part class classLoader";
            assert_eq!(chains(&report_of(&outcome)), [path], "{end}");
        }
    }
}

#[test]
fn a_long_path_is_folded() {
    let program = r#"
        static Node list = new Node();
        static Object mixed;
        public static void main(String[] args) {
            Node last = list;
            for (int i = 0; i < 1_000_000; i++) last = last.next = new Node();
            last.item = Plugin.stopped("list");
            mixed = Plugin.stopped("mixed");
            for (int i = 0; i < 500; i++) { Node node = new Node(); node.item = mixed; mixed = new Object[] {node}; }
        }"#;
    let report = report(minijvm(), program);
    let end = ["element item"; 6].join(" ");
    let mixed = format!("mixed: static Main.mixed {end} omitted*976 {end}");
    assert_eq!(chains(&report), ["list: static Main.list next*1000000 item", &mixed]);
    assert_eq!([&report["leaks"][0]["length"], &report["leaks"][1]["length"]], [1_000_001, 1000]);
}

#[test]
fn loaders_of_one_cause_are_one_entry_in_the_text() {
    let program = r#"
        static Map<Integer, Object> cache = new HashMap<>();
        static Object[] other = new Object[1];
        public static void main(String[] args) {
            for (int i = 0; i < 2000; i++) cache.put(i * 64, Plugin.partOf("app"));
            other[0] = Plugin.stopped("<b>\033[2J");
            Plugin.stopped("gone");
        }"#;
    let text = explain(minijvm(), "text", program).run().stderr;
    let leaks = &text[text.find("leak:").unwrap()..text.rfind("still reachable").unwrap()];
    assert_snapshot!(leaks);

    let report = report(minijvm(), program);
    assert_eq!(report["leaks"].as_array().unwrap().iter().filter(|leak| leak["cause"] == 0).count(), 2000);
    let last = report["classes"].as_array().unwrap().last().unwrap();
    assert_eq!([&last["class"], &last["loader"], &last["requests"][0][0]["loader"]], ["Part", "app#2001", "app#2001"]);

    let page = explain(minijvm(), "html", program).run().stderr;
    assert!(page.contains(r"loader &lt;b&gt;\u{1b}[2J is still reachable") && page.contains("static Main.cache"));
}

#[test]
fn looking_changes_nothing_that_the_program_can_see() {
    let program = r#"
        static Object kept = Plugin.partOf("kept");
        public static void main(String[] args) {
            var weak = new WeakReference<>(Plugin.partOf("weak"));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                System.out.println(kept.hashCode() + " " + new Object().hashCode() + " " + (weak.get() == null));
                System.gc();
                System.out.println(weak.get() == null);
            }));
        }"#;
    let without = minijvm().arg("explain").args(arguments(program)).succeed();
    assert!(without.ends_with(" false\ntrue\n"), "{without}");
    assert_eq!(explain(minijvm(), "text", program).succeed(), without);
}

#[test]
fn the_search_races_with_threads_that_make_link_and_drop_loaders() {
    let program = r#"
        static Object pinned = Plugin.partOf("pinned");
        static final Node[] shared = new Node[8];
        public static void main(String[] args) throws Exception {
            var busy = new java.util.concurrent.CountDownLatch(4);
            for (int n = 0; n < 4; n++) {
                Thread thread = new Thread(() -> {
                    for (int i = 0; ; i++) {
                        Node node = new Node();
                        node.item = Plugin.partOf("brief");
                        node.next = i % 3 == 0 ? null : shared[(i + 1) % 8];
                        shared[i % 8] = node;
                        if (i % 16 == 0) System.gc();
                        if (i == 20) busy.countDown();
                    }
                });
                thread.setDaemon(true);
                thread.start();
            }
            busy.await();
            if (args[0].equals("exit")) {
                new Thread(() -> System.exit(0)).start();
                System.exit(0);
            }
        }"#;
    for stress in ["0", "50"] {
        for end in ["return", "exit"].repeat(3) {
            let mut vm = explain(minijvm(), "json", program);
            let outcome = vm.env("MINIJVM_GC_STRESS", stress).arg(end).run();
            assert_eq!(outcome.code, 0, "{outcome}");
            let chains = chains(&report_of(&outcome));
            assert_eq!(chains.last().unwrap(), "pinned: static Main.pinned class classLoader");
            let in_array = chains.iter().filter(|it| it.contains("static Main.shared element item class"));
            assert!((1..=8).contains(&in_array.count()), "{chains:?}");
        }
    }
}

#[test]
fn what_a_carrier_holds_is_not_laid_to_its_virtual_thread() {
    let program = r#"
        static volatile boolean isQueued;
        static void start(Runnable task) {
            try { Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task); }
            catch (ReflectiveOperationException e) { throw new Error(e); }
        }
        static void queue() { start(Plugin.stopped("queued")::start); }
        public static void main(String[] args) throws Exception {
            System.setProperty("jdk.virtualThreadScheduler.parallelism", "1");
            System.setProperty("jdk.trackAllThreads", "false");
            start(() -> {
                Thread.currentThread().setName("spinner");
                queue();
                isQueued = true;
                while (isQueued) Thread.onSpinWait();
            });
            while (!isQueued) Thread.sleep(1);
        }"#;
    for jdk in jdks().iter().filter(|jdk| jdk.version >= 21) {
        let chains = chains(&report(minijvm_on(jdk), program));
        assert!(chains.len() == 1 && !chains[0].contains("spinner"), "{chains:?}");
    }
}
