//! Programs that run short of memory, address space, threads or disk, and the thread dump that shows why one is stuck.

use std::process::Command;

use minijvm_testkit::{Fixture, Outcome, Run, compile, default_jdk, minijvm, minijvm_path};

use crate::files::ECHO;

/// Runs `source` from a shell, after the command `setup`.
pub fn after(setup: &str, flags: &[&str], source: &str) -> Outcome {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("{setup} && exec \"$@\"")).arg("sh").arg(minijvm_path());
    shell.arg("--java-home").arg(&default_jdk().home).args(flags).arg("-cp").arg(compile(source)).arg("Main").run()
}

#[test]
fn the_heap_limit_fits_a_limited_address_space() {
    let source = "public class Main { public static void main(String[] args) {
        System.out.println(Runtime.getRuntime().maxMemory() <= 2L << 30);
        try { System.out.println(new long[1 << 29].length); } catch (OutOfMemoryError e) { System.out.println(e); }
    } }";
    for flags in [&[][..], &["-Xmx16g"]] {
        let outcome = after("ulimit -v 4194304", flags, source);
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
    let outcome = after("ulimit -v 4194304", &[], source);
    assert!(outcome.stdout.starts_with("NEW unable to create native thread"), "{outcome}");
    assert!(outcome.stdout.ends_with("others still start\n"), "{outcome}");
}

#[test]
fn the_heap_limit_can_be_a_share_of_the_memory() {
    let classes = compile(
        "public class Main { public static void main(String[] x) { System.out.print(Runtime.getRuntime().maxMemory()); } }",
    );
    let limit = |percentage| -> u64 {
        let flag = format!("-XX:MaxRAMPercentage={percentage}");
        minijvm().current_dir(&classes).args([&flag, "Main"]).succeed().parse().unwrap()
    };
    assert!(limit("0.5") < limit("75"));
}

#[test]
fn large_classes_are_unloaded_though_they_are_few_and_the_heap_has_room() {
    let main = r#"import java.lang.invoke.MethodHandles; import java.lang.ref.WeakReference; import java.util.*;
    public class Main { public static void main(String[] args) throws Exception {
        byte[] bytes = Main.class.getResourceAsStream("Large.class").readAllBytes();
        List<WeakReference<Class<?>>> classes = new ArrayList<>();
        int mostLoaded = 0;
        for (int i = 0; i < 200; i++) {
            classes.add(new WeakReference<>(MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass()));
            classes.removeIf(loaded -> loaded.refersTo(null));
            mostLoaded = Math.max(mostLoaded, classes.size());
        }
        System.out.print(mostLoaded * bytes.length >> 20);
    } }"#;
    let constants: String =
        ('a'..='p').map(|name| format!("final String {name} = \"{}\";", name.to_string().repeat(60_000))).collect();
    let classes = compile(&format!("{main} class Large {{ {constants} }}"));
    let most_mebibytes: u32 = minijvm().arg("-cp").arg(classes).arg("Main").succeed().parse().unwrap();
    assert!(most_mebibytes <= 70, "{most_mebibytes} MiB of classes were loaded at once");
}

#[test]
fn a_large_heap_is_not_collected_for_every_few_thousand_classes() {
    let source = r#"import java.lang.invoke.MethodHandles; import java.lang.management.*;
    public class Main { public static void main(String[] args) throws Exception {
        byte[] bytes = Main.class.getResourceAsStream("Small.class").readAllBytes();
        byte[] live = new byte[Integer.parseInt(args[0]) << 20];
        System.gc();
        GarbageCollectorMXBean full = ManagementFactory.getGarbageCollectorMXBeans().get(1);
        long before = full.getCollectionCount();
        for (int i = 0; i < 10_000; i++) MethodHandles.lookup().defineHiddenClass(bytes, true);
        System.out.print(full.getCollectionCount() - before + live[0]);
    } } class Small { }"#;
    let collections = |live| minijvm().args(["-Xmx1g", "-cp"]).arg(compile(source)).args(["Main", live]).succeed();
    assert_eq!([collections("1"), collections("512")], ["4", "0"]);
}

#[test]
fn the_monitors_of_dead_objects_give_their_memory_back() {
    let source = r#"import java.nio.file.*;
    public class Main {
        static long resident() throws Exception {
            return Long.parseLong(Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1")) >> 10;
        }
        public static void main(String[] args) throws Exception {
            resident();
            Object[] objects = new Object[2_000_000];
            for (int i = 0; i < objects.length; i++) objects[i] = new Object();
            System.gc();
            long before = resident();
            for (Object object : objects) synchronized (object) { object.hashCode(); }
            long inflated = resident();
            java.util.Arrays.fill(objects, null);
            System.gc();
            System.out.print((inflated - before) + " " + (resident() - before));
        }
    }"#;
    let growth = minijvm().args(["-Xmx256m", "-cp"]).arg(compile(source)).arg("Main").succeed();
    let [inflated, after] = growth.split(' ').map(|it| it.parse().unwrap()).collect::<Vec<i64>>()[..] else { panic!() };
    assert!(inflated > 60 && after < inflated / 4, "resident memory grew by {inflated} MiB, and then by {after}");
}

#[test]
fn a_tiny_heap_works_or_is_refused_by_name() {
    let run = |flag| minijvm().args([flag, "-cp"]).arg(compile(ECHO)).args(["Main", "fits"]).run();
    assert_eq!(run("-Xmx2m").stdout, "[fits]\n");
    let refused = run("-Xmx100k");
    assert!(refused.code == 1 && refused.stderr.contains("-Xmx"), "{refused}");
}

#[test]
fn a_tiny_stack_is_raised_to_one_that_works() {
    let source = r#"public class Main { public static void main(String[] args) {
        new Thread(null, () -> System.out.println(String.format("%d", 7)), "tiny", 1).start();
    } }"#;
    assert_eq!(minijvm().args(["-Xss1", "-cp"]).arg(compile(source)).arg("Main").succeed(), "7\n");
}

#[test]
fn a_write_that_fails_does_not_end_the_program() {
    let source = r#"import java.nio.file.*;
    public class Main { public static void main(String[] args) throws Exception {
        Thread failing = new Thread(() -> { throw new Error(); });
        failing.setUncaughtExceptionHandler((thread, error) -> { throw new Error("the VM reports this one"); });
        failing.start();
        failing.join();
        Path file = Files.createTempFile(null, null);
        try { Files.write(file, new byte[1 << 20]); } catch (java.io.IOException e) { System.out.println("too large"); }
        Files.delete(file);
        // A child must still be ended by a closed pipe.
        System.out.println(new ProcessBuilder("sh", "-c", "kill -PIPE $$").start().waitFor());
    } }"#;
    let outcome = after("ulimit -f 100 && exec 2>/dev/full", &[], source);
    assert_eq!((outcome.code, outcome.stdout.as_str()), (0, "too large\n141\n"), "{outcome}");
}

#[test]
fn a_truncated_mapped_file_is_an_error_in_java_and_a_message_in_c() {
    let source = r#"import java.lang.invoke.*; import java.nio.*; import java.nio.channels.FileChannel;
    public class Main { public static void main(String[] args) throws Exception {
        var file = java.io.File.createTempFile("mapped", null);
        var channel = new java.io.RandomAccessFile(file, "rw").getChannel();
        file.delete();
        MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
        channel.truncate(0);
        VarHandle ints = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
        Runnable[] accesses = {
            () -> buffer.get(1), () -> buffer.putLong(1, 1), () -> buffer.get(0, new byte[5000]),
            () -> buffer.asIntBuffer().put(new int[100]), () -> ints.getAndAdd(buffer, 0, 1),
            () -> ints.compareAndSet(buffer, 0, 0, 1),
        };
        for (Runnable access : accesses) {
            try { access.run(); } catch (InternalError e) { System.out.print("fault "); }
        }
        channel.write(ByteBuffer.wrap(new byte[] {7}));
        System.out.println(buffer.get(0));
        new java.util.zip.Adler32().update(buffer);
    } }"#;
    let outcome = after("ulimit -c 0", &[], source);
    assert_eq!(outcome.stdout, "fault ".repeat(6) + "7\n", "{outcome}");
    assert!(outcome.code != 0 && outcome.stderr.contains("bus error in native code"), "{outcome}");
}

#[test]
fn a_segmentation_fault_names_its_possible_causes() {
    let source = r#"public class Main { public static void main(String[] args) throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((sun.misc.Unsafe) field.get(null)).getInt(8);
    } }"#;
    let outcome = after("ulimit -c 0", &[], source);
    assert!(outcome.code == -libc::SIGSEGV && outcome.stderr.contains("or a damaged JDK"), "{outcome}");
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
        "Found one Java-level deadlock",
        ", a java.lang.StringBuilder),\n  which is held by \"left\"",
    ];
    for text in expected {
        assert!(dump.contains(text), "no {text:?} in\n{dump}");
    }
}
