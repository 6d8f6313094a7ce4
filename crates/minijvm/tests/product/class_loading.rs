//! Class loading that the fixtures cannot show: it needs flags with paths, or meets a limit that `java` lacks.

use minijvm_testkit::{Fixture, Run, Sources, class_path, compile, default_jdk, minijvm};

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

#[test]
fn a_class_with_instances_over_the_limit_is_refused() {
    const GROW: &str = r#"public class Grow {
        public static void main(String[] args) throws Exception {
            Main.Chain chain = new Main.Chain(n -> {
                var writer = Main.subclass(n);
                for (int i = 0; i < 60_000; i++) writer.visitField(0, "f" + i, "J", null, null);
                return writer;
            });
            System.out.println(chain.get(7).getConstructor().newInstance().getClass());
            chain.get(8);
        }
    }"#;
    let chains = Fixture::named("loaders/deep-hierarchies");
    let mut path = chains.libraries().unwrap();
    path.push(chains.classes());
    path.push(Sources::new([("Grow.java", GROW)]).class_path(path.clone()).compile());
    let outcome = minijvm().args(["-cp", &class_path(path), "Grow"]).run();
    assert_eq!(outcome.stdout, "class C7\n", "{outcome}");
    assert!(outcome.stderr.contains("LinkageError: instances of C8 would be over the limit of 4 MiB"), "{outcome}");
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
