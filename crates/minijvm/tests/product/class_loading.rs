//! Class loading that the fixtures cannot show: it needs flags with paths, or meets a limit that `java` lacks.

use minijvm_testkit::{Run, Sources, compile, default_jdk, jdks, minijvm, minijvm_on};

const FIND: &str = r#"public class Main {
    public static void main(String[] names) {
        for (String name : names) {
            try {
                System.out.println(Class.forName(name, true, null).getModule().getName());
            } catch (ClassNotFoundException e) {
                System.out.println("absent");
            }
        }
    }
}"#;

#[test]
fn a_patch_adds_to_its_module_and_the_appended_path_to_no_module() {
    let extras = Sources::new([
        ("jdk/internal/misc/Extra.java", "package jdk.internal.misc; class Extra {}"),
        ("own/Extra.java", "package own; class Extra {}"),
    ])
    .compile();
    for (flag, modules) in
        [("--patch-module=java.base=", "java.base\njava.base\n"), ("-Xbootclasspath/a:", "absent\nnull\n")]
    {
        for mut vm in [minijvm(), default_jdk().tool("java")] {
            vm.arg(format!("{flag}{}", extras.display())).arg("-cp").arg(compile(FIND));
            assert_eq!(vm.args(["Main", "jdk.internal.misc.Extra", "own.Extra"]).succeed(), modules);
        }
    }
}

/// HotSpot links the handle, through which the hidden class's objects then pass for the other's.
#[test]
fn a_method_handle_does_not_take_a_hidden_class_for_its_namesake() {
    let source = r#"import java.lang.invoke.*;
    class H {}
    class Hxxxxxxxxxxxxxxxxxxx { static void take(Hxxxxxxxxxxxxxxxxxxx it) {} }
    public class Main {
        static String file(String name) throws Exception {
            return new String(Main.class.getResourceAsStream(name + ".class").readAllBytes(), "ISO-8859-1");
        }
        public static void main(String[] args) throws Exception {
            var lookup = MethodHandles.lookup();
            Class<?> hidden = lookup.defineHiddenClass(file("H").getBytes("ISO-8859-1"), true).lookupClass();
            String blank = "Hxxxxxxxxxxxxxxxxxxx", name = hidden.getName().replace('/', '+');
            Class<?> namesake = lookup.defineClass(file(blank).replace(blank, name).getBytes("ISO-8859-1"));
            lookup.findStatic(namesake, "take", MethodType.methodType(void.class, namesake));
            try {
                lookup.findStatic(namesake, "take", MethodType.methodType(void.class, hidden));
            } catch (NoSuchMethodException e) {
                System.out.println("refused");
            }
        }
    }"#;
    assert_eq!(minijvm().arg("-cp").arg(compile(source)).arg("Main").succeed(), "refused\n");
}

/// The VM remakes the JDK's errors with a constructor that takes a message, which another's need not have.
#[test]
fn a_failed_resolution_throws_a_programs_own_error_again() {
    let source = r#"public class Main {
        public static class Refusal extends LinkageError { public Refusal() { super("no"); } }
        public static class Absent {}
        public static class User implements Runnable { public void run() { new Absent(); } }
        public static void main(String[] args) throws Exception {
            byte[] user = ClassLoader.getSystemResourceAsStream("Main$User.class").readAllBytes();
            Class<?> type = new ClassLoader() {
                protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException {
                    if (name.equals("Main$Absent")) throw new Refusal();
                    return name.equals("Main$User") ? defineClass(name, user, 0, user.length) : super.loadClass(name, link);
                }
            }.loadClass("Main$User");
            for (int attempt = 0; attempt < 2; attempt++) {
                try { ((Runnable) type.getConstructor().newInstance()).run(); } catch (Refusal e) { System.out.println(e); }
            }
        }
    }"#;
    let output = minijvm().arg(format!("-Xbootclasspath/a:{}", compile(source).display())).arg("Main").succeed();
    assert_eq!(output, "Main$Refusal: no\n".repeat(2));
}

/// From JDK 21 on, the Finalizer thread loads `VirtualThread` while the main thread may be defining `java.base`.
#[test]
#[ignore = "needs the release build"]
fn a_class_that_another_thread_loads_during_the_boot_has_its_module() {
    let classes = compile(
        r#"public class Main { public static void main(String[] args) throws Exception {
            String name = Runtime.version().feature() >= 21 ? "java.lang.VirtualThread" : "java.lang.InterruptedException";
            System.out.print(Class.forName(name, false, null).getModule());
        } }"#,
    );
    let boot = || minijvm_on(jdks().last().unwrap()).arg("-cp").arg(&classes).arg("Main").succeed();
    // More processes than processors, so that threads are preempted at odd places.
    std::thread::scope(|threads| {
        for _ in 0..8 {
            threads.spawn(|| (0..125).for_each(|_| assert_eq!(boot(), "module java.base")));
        }
    });
}
