//! Every way of naming a program and its options. Where `java` has the same form, both must give the same result.

use std::path::Path;
use std::process::Command;

use minijvm_testkit::{Run, Sources, all_jdks, compile, default_jdk, jdks, minijvm, minijvm_on};

use crate::files::{ECHO, echo_class, folder_with, jar};

/// The standard output of a command line that runs alike on `java`, on minijvm, and under `explain`.
#[track_caller]
fn like_java(folder: &Path, variables: &[(&str, &str)], words: &[&str]) -> String {
    let run = |vm: &mut Command| vm.current_dir(folder).envs(variables.iter().copied()).args(words).run();
    let expected = run(&mut default_jdk().tool("java"));
    assert_eq!(run(&mut minijvm()), expected);
    let explained = run(minijvm().arg("explain"));
    assert_eq!((explained.code, &explained.stdout), (expected.code, &expected.stdout), "{explained}");
    expected.stdout
}

/// A library class, and a main class in a package that prints a value from it.
fn library_and_user() -> (std::path::PathBuf, std::path::PathBuf) {
    let library =
        Sources::new([("lib/Value.java", "package lib; public class Value { public static int get() { return 7; } }")])
            .compile();
    let user = "package a.b; public class Main { public static void main(String[] x) { System.out.println(lib.Value.get()); } }";
    (library.clone(), Sources::new([("a/b/Main.java", user)]).class_path([library]).compile())
}

#[test]
fn a_class_file_runs_from_any_folder() {
    let (library, user) = library_and_user();
    let full_path = user.join("a/b/Main.class");
    for (folder, file) in [
        ("", "a/b/Main.class"),
        ("a/b", "Main.class"),
        ("a/b", "../b/./Main.class"),
        ("/", full_path.to_str().unwrap()),
    ] {
        assert_eq!(minijvm().current_dir(user.join(folder)).arg("-cp").arg(&library).arg(file).succeed(), "7\n");
    }
}

#[test]
fn arguments_after_the_main_class_are_untouched() {
    let words = ["Main", "--help", "-cp", "@absent", "--", "", "a b", "explain", "é世"];
    assert_eq!(like_java(&compile(ECHO), &[], &words), "[--help, -cp, @absent, --, , a b, explain, é世]\n");
}

#[test]
fn run_starts_a_class_with_a_subcommands_name() {
    let classes = Sources::new([("check.java", ECHO.replace("Main", "check"))]).compile();
    assert_eq!(minijvm().current_dir(classes).args(["run", "check", "x"]).succeed(), "[x]\n");
}

#[test]
fn the_class_path_has_three_spellings_a_variable_and_wildcards() {
    let folder = folder_with(&[("my café/Main.class", echo_class())]);
    jar(&folder.path().join("lib/echo.jar"), "", &compile(ECHO));
    let run = |variables, words: &[&str]| {
        like_java(folder.path(), variables, &[words, &["Main", "$java.class.path"]].concat())
    };
    assert_eq!(run(&[], &["-cp", "wrong", "-classpath", "my café"]), "[my café]\n");
    assert_eq!(run(&[("CLASSPATH", "wrong")], &["--class-path=absent:lib/*"]), "[absent:lib/echo.jar]\n");
    assert_eq!(run(&[("CLASSPATH", "lib/*")], &[]), "[lib/echo.jar]\n");
}

#[test]
fn options_come_from_variables_then_files_then_the_line() {
    let options = "# settings\r\n-Db=file \"-Dc=two words\"\r\n-Dd=file\r\n";
    let folder = folder_with(&[("Main.class", echo_class()), ("options", options.into()), ("rest", "Main $a".into())]);
    let variables = [("JAVA_TOOL_OPTIONS", "-Da=tool -Db=tool -De='x y'"), ("JDK_JAVA_OPTIONS", "-Da=launcher")];
    let words = ["@options", "-Dd=line=1", "-Df", "@rest", "$b", "$c", "$d", "$e", "$f"];
    assert_eq!(like_java(folder.path(), &variables, &words), "[launcher, file, two words, line=1, x y, ]\n");
}

#[test]
fn the_last_setting_wins_wherever_it_comes_from() {
    let folder = folder_with(&[("out/Main.class", echo_class()), ("options", "-Da=file -Db=file".into())]);
    let words = "-Djava.class.path=wrong -cp out -Da=line -XX:VMOptionsFile=options -Dc=line Main $a $b $c";
    let words: Vec<_> = words.split(' ').collect();
    assert_eq!(like_java(folder.path(), &[("_JAVA_OPTIONS", "-Db=last -Dc=last")], &words), "[file, last, last]\n");
}

#[test]
fn flags_that_a_program_can_notice_have_their_effect() {
    let classes = compile(
        r#"public class Main { static Object kept; static int deep() { return deep(); }
            public static void main(String[] x) {
                System.out.println(Runtime.getRuntime().availableProcessors());
                try { kept.hashCode(); } catch (NullPointerException e) { System.out.println(e.getMessage()); }
                try { deep(); } catch (StackOverflowError e) { System.out.println(e.getStackTrace().length); }
                var weak = new java.lang.ref.WeakReference<>(new Object());
                System.gc();
                System.out.println(weak.get() != null);
                try { kept = new byte[1 << 30]; } finally { System.out.println("unreached"); } } }"#,
    );
    let words = "-XX:ActiveProcessorCount=7 -XX:-ShowCodeDetailsInExceptionMessages -XX:MaxJavaStackTraceDepth=5 \
                 -XX:+DisableExplicitGC -XX:+ExitOnOutOfMemoryError -mx64m Main";
    assert_eq!(
        like_java(&classes, &[], &words.split(' ').collect::<Vec<_>>()),
        "7\nnull\n5\ntrue\nTerminating due to java.lang.OutOfMemoryError: Java heap space\n"
    );
}

#[test]
fn a_full_heap_and_a_long_array_set_off_the_flags_but_the_library_does_not() {
    let classes = compile(
        r#"public class Main { public static void main(String[] x) {
            try { java.nio.ByteBuffer.allocateDirect(1 << 30); } catch (OutOfMemoryError e) { System.out.println("direct"); }
            for (int i = 0; i < 2; i++) {
                try { x = new String[Integer.parseInt(x[0])]; } catch (OutOfMemoryError e) { System.out.println("caught"); } } } }"#,
    );
    let run = |flag, length| like_java(&classes, &[], &["-Xmx32m", flag, "Main", length]);
    assert_eq!(
        run("-XX:+ExitOnOutOfMemoryError", "2147483647"),
        "direct\nTerminating due to java.lang.OutOfMemoryError: Requested array size exceeds VM limit\n"
    );
    let output = run("-XX:OnOutOfMemoryError=echo one; echo 2%%", "100000000");
    assert!(output.ends_with("one\n#   Executing /bin/sh -c \"echo 2%\"...\n2%\ncaught\ncaught\n"), "{output}");
    let run = |flag| minijvm().env("CLASSPATH", &classes).args(["-Xmx32m", flag, "Main", "100000000"]).run();
    assert_eq!(run("-XX:OnOutOfMemoryError=kill -9 %p").code, -libc::SIGKILL);
    let outcome = run("-XX:+CrashOnOutOfMemoryError");
    assert!(outcome.code == -libc::SIGABRT && outcome.stdout.contains("Aborting due to"), "{outcome}");
}

#[test]
fn threads_that_run_out_of_memory_together_end_the_process_once() {
    let classes = compile(
        "public class Main { static volatile Object kept; public static void main(String[] x) {
            var start = new java.util.concurrent.Phaser(8);
            for (int i = 0; i < 8; i++) new Thread(() -> {
                start.arriveAndAwaitAdvance();
                while (true) try { kept = new long[Integer.MAX_VALUE]; } catch (OutOfMemoryError e) {} }).start(); } }",
    );
    let outcome = minijvm().current_dir(classes).args(["-XX:+ExitOnOutOfMemoryError", "Main"]).run();
    assert_eq!((outcome.code, outcome.stdout.lines().count()), (3, 1), "{outcome}");
}

#[test]
fn some_properties_are_not_the_users_to_set() {
    let names = "java.vm.name java.vm.vendor java.vm.version java.vm.info java.vm.specification.name jdk.debug \
                 java.vm.specification.vendor java.vm.specification.version sun.java.launcher sun.java.command \
                 jdk.module.path jdk.module.addmods.0 jdk.boot.class.path.append sun.nio.MaxDirectMemorySize";
    let flags = names.split(' ').map(|name| format!("-D{name}=changed"));
    let words: Vec<_> = flags.chain(["Main".into()]).chain(names.split(' ').map(|name| format!("${name}"))).collect();
    for mut vm in [default_jdk().tool("java"), minijvm()] {
        let values = vm.current_dir(compile(ECHO)).args(&words).succeed();
        assert!(!values.contains("changed"), "{values}");
    }
    let added = like_java(&compile(ECHO), &[], &["-Dsun.boot.library.path=more", "Main", "$sun.boot.library.path"]);
    assert!(added.ends_with("/lib:more]\n"), "{added}");
}

#[test]
fn a_dry_run_finds_main_and_initializes_nothing() {
    let classes = compile("public class Main { static { System.exit(7); } public static void main(String[] x) {} }");
    for jdk in jdks() {
        let code = |class| minijvm_on(jdk).current_dir(&classes).args(["--dry-run", class]).run().code;
        assert_eq!(["Main", "Absent", "java.lang.Object"].map(code), [0, 1, 1]);
    }
}

#[test]
fn a_class_may_be_called_java() {
    let source = "package a; public class java { public static void main(String[] x) { System.out.print(x[0]); } }";
    assert_eq!(like_java(&Sources::new([("a/java.java", source)]).compile(), &[], &["a.java", "x"]), "x");
}

#[test]
fn a_wildcard_takes_only_what_can_be_an_entry() {
    let folder = folder_with(&[("a/.jar", ""), ("a/x:y.jar", ""), ("a/z.Jar", ""), ("b/*", ""), ("b/x.jar", "")]);
    let class_path = format!("{}:a/*:b/*", compile(ECHO).display());
    assert!(
        like_java(folder.path(), &[], &["-cp", &class_path, "Main", "$java.class.path"]).ends_with(":a/.jar:b/*]\n")
    );
}

#[test]
fn the_launcher_answers_and_refuses_as_java_does() {
    for jdk in jdks() {
        for line in [
            "--full-version",
            "-Xmx1.5g -fullversion",
            "--add-modules=absent -version",
            "-XX:+DisplayVMOutputToStderr --add-exports=java.base --version",
            "-version -fast --list-modules",
            "--limit-modules java.base --list-modules -version",
            "--limit-modules java.base --show-module-resolution --show-resolved-modules -version",
            "--validate-modules",
            "--validate-modules -m absent",
            "-Xdiag -Xmx0x4000000 -version",
            "-cp",
            "--add-exports= -version",
            "--source 17 -m jdk.compiler",
            "-jar -W",
        ] {
            let [ours, theirs] = [minijvm_on(jdk), jdk.tool("java")].map(|mut vm| vm.args(line.split(' ')).run());
            assert_eq!((ours.code, &ours.stdout), (theirs.code, &theirs.stdout), "{line}: {ours}\njava: {theirs}");
            let first = theirs.stderr.lines().next().unwrap_or_default();
            assert!(ours.stderr.contains(first), "{line}: {ours}\njava: {theirs}");
        }
    }
}

#[test]
fn finalization_can_be_turned_off() {
    let classes = compile(
        r#"public class Main { protected void finalize() { System.out.print("finalized"); }
            public static void main(String[] x) throws Exception {
                var queue = new java.lang.ref.ReferenceQueue<>();
                var phantom = new java.lang.ref.PhantomReference<>(new Main(), queue);
                do System.gc(); while (queue.remove(10) != phantom); } }"#,
    );
    for jdk in jdks() {
        let run = |flag| minijvm_on(jdk).current_dir(&classes).args([flag, "Main"]).succeed();
        assert_eq!([run("--finalization=enabled"), run("--finalization=disabled")], ["finalized", ""]);
    }
}

#[test]
fn questions_about_the_jdk_are_answered() {
    let classes = compile(ECHO);
    assert!(like_java(&classes, &[], &["--list-modules"]).starts_with("java.base@"));
    assert!(minijvm().args(["-d", "java.sql", "Main"]).succeed().contains("exports javax.sql"));
    for (last, output) in [("-version", ""), ("Main", "[]\n")] {
        let outcome = minijvm().current_dir(&classes).args(["-XshowSettings:properties", "-Da=b", last]).run();
        assert!(outcome.stderr.contains("    a = b\n") && outcome.stdout == output, "{outcome}");
    }
}

#[test]
fn an_argument_file_may_start_with_a_byte_order_mark() {
    let folder = folder_with(&[("Main.class", echo_class()), ("options", "\u{feff}-Da=1".into())]);
    assert_eq!(minijvm().current_dir(&folder).args(["@options", "Main", "$a"]).succeed(), "[1]\n");
}

#[test]
fn other_letters_work_in_an_ascii_locale_too() {
    let folder = folder_with(&[("café/Main.class", echo_class())]);
    let jdk_link = folder.path().join("café/jdk");
    std::os::unix::fs::symlink(&default_jdk().home, &jdk_link).unwrap();
    for locale in ["C", "xx_XX.UTF-8"] {
        let run = |inside, words: &[&str]| {
            minijvm().env("LC_ALL", locale).current_dir(folder.path().join(inside)).args(words).succeed()
        };
        assert_eq!(run("", &["café/Main.class", "世"]), "[世]\n");
        assert_eq!(run("café", &["Main"]), "[]\n");
        let mut vm = minijvm();
        vm.env("LC_ALL", locale).env("JAVA_HOME", &jdk_link).current_dir(compile(ECHO));
        assert_eq!(vm.args(["Main", "$sun.jnu.encoding"]).succeed(), "[UTF-8]\n");
    }
}

#[test]
fn tuning_flags_are_accepted() {
    let words =
        ["-server", "-Xint", "-Xshare:auto", "-XX:+UseSerialGC", "-Xms8m", "-Xmx64M", "-Xss2m", "-Xmn2m", "Main"];
    assert_eq!(like_java(&compile(ECHO), &[], &words), "[]\n");
}

#[test]
fn a_service_that_will_not_start_gets_a_warning() {
    for flag in ["-XX:StartFlightRecording", "-Dcom.sun.management.jmxremote.port=0", "-Xlog:gc"] {
        let outcome = minijvm().current_dir(compile(ECHO)).args([flag, "Main"]).run();
        assert!(
            outcome.stdout == "[]\n" && outcome.stderr.starts_with(&format!("warning: {}", &flag[..5])),
            "{outcome}"
        );
    }
}

#[test]
fn a_jdk_without_preview_features_says_so_and_runs() {
    for jdk in all_jdks() {
        let outcome = minijvm_on(jdk).args(["--enable-preview", "-version"]).run();
        assert_eq!(outcome.code, 0, "{outcome}");
        assert_eq!(outcome.stderr.contains("warning: --enable-preview is ignored"), jdk.version == 8, "{outcome}");
    }
}

#[test]
fn a_failed_boot_shows_its_stack_trace_in_lines_and_its_message_as_text() {
    for (command, code) in [("run", 1), ("verify", 2)] {
        let words = [command, "-Djava.security.manager=No\n\u{1b}pe", "Main"];
        let outcome = minijvm().current_dir(compile(ECHO)).args(words).run();
        let stderr = &outcome.stderr;
        assert_eq!(outcome.code, code, "{outcome}");
        assert!(stderr.contains("\n\tat java.lang.System.initPhase3") && !stderr.contains("\\n\\tat"), "{outcome}");
        assert!(!stderr.contains('\u{1b}') && !stderr.contains("No\n"), "{outcome}");
    }
}

#[test]
fn check_says_why_its_children_cannot_boot() {
    let classes = compile("public class Main { static long start = System.nanoTime(); }");
    let outcome = minijvm().current_dir(classes).args(["check", "-Djava.system.class.loader=Nope", "Main"]).run();
    assert_eq!(outcome.code, 2, "{outcome}");
    assert!(outcome.stderr.ends_with("the class library failed to start: java.lang.Error: Nope\n"), "{outcome}");
}

#[test]
fn an_empty_entry_of_the_class_path_is_the_working_folder() {
    let classes = compile(ECHO);
    assert_eq!(like_java(&classes, &[], &["-cp", "absent:", "Main"]), "[]\n");
    for command in ["verify", "check"] {
        let outcome = minijvm().current_dir(&classes).args([command, "-cp", "absent:", "Main"]).run();
        assert_eq!(outcome.code, 0, "{outcome}");
    }
}

#[test]
fn a_jar_names_its_main_class_and_class_path() {
    let (library, user) = library_and_user();
    let folder = tempfile::tempdir().unwrap();
    jar(&folder.path().join("my app/lib/value.jar"), "", &library);
    jar(&folder.path().join("my app/app.jar"), "Main-Class: a.b.Ma\r\n in\r\nClass-Path: lib/value.jar\r\n", &user);
    assert_eq!(like_java(folder.path(), &[], &["-cp", "ignored", "-jar", "-Dx=1", "my app/app.jar"]), "7\n");
}

#[test]
fn assertion_flags_take_patterns() {
    let main = "package a.b; public class Main { public static void main(String[] x) {
        System.out.print(Main.class.desiredAssertionStatus() + \" \" + String.class.desiredAssertionStatus()); } }";
    let classes = Sources::new([("a/b/Main.java", main)]).compile();
    for (flags, expected) in [
        ("-ea", "true false"),
        ("-esa", "false true"),
        ("-enableassertions:a...", "true false"),
        ("-ea -da:a.b...", "false false"),
        ("-ea:a.b.Main -da:a.b...", "true false"),
    ] {
        let words: Vec<_> = flags.split(' ').chain(["a.b.Main"]).collect();
        assert_eq!(like_java(&classes, &[], &words), expected, "{flags}");
    }
}

#[test]
fn a_module_runs_with_the_access_that_it_is_given() {
    let main = "package p; public class Main { public static void main(String[] x) {
        Module own = Main.class.getModule(), base = Object.class.getModule();
        System.out.print(own + \" \" + base.isOpen(\"java.lang\", own) + \" \" + base.isExported(\"sun.nio.ch\", own)
            + \" \" + ModuleLayer.boot().findModule(\"java.sql\").isPresent() + \" \" + x.length); } }";
    let classes = Sources::new([("module-info.java", "module app {}"), ("p/Main.java", main)]).compile();
    let plain = like_java(&classes, &[], &["-p", ".", "--limit-modules", "app", "-m", "app/p.Main", "-x"]);
    assert_eq!(plain, "module app false false false 1");
    let granted = "--module-path=. --add-opens java.base/java.lang=app --add-exports=java.base/sun.nio.ch=app \
                   --add-modules java.sql --module=app/p.Main";
    assert_eq!(like_java(&classes, &[], &granted.split(' ').collect::<Vec<_>>()), "module app true true true 0");
}

#[test]
fn a_source_file_runs_on_each_jdk() {
    let folder = folder_with(&[("Main.java", ECHO)]);
    for jdk in jdks() {
        assert_eq!(minijvm_on(jdk).current_dir(&folder).args(["Main.java", "a"]).succeed(), "[a]\n");
    }
}

#[test]
fn a_program_reads_its_flags_as_typed() {
    let classes = compile(
        "public class Main { public static void main(String[] x) {
            System.out.print(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments()); } }",
    );
    let words = ["-Da=1", "-cp", ".", "-ea", "--add-modules", "java.sql", "-mx64m", "-Xdiag", "Main", "-Db=2"];
    assert_eq!(like_java(&classes, &[], &words), "[-Da=1, -ea, --add-modules=java.sql, -Xmx64m]");
}

#[test]
fn verbose_flags_print_classes_and_collections() {
    let classes = compile("public class Main { public static void main(String[] x) { System.gc(); } }");
    let run = |flag| minijvm().current_dir(&classes).args([flag, "Main"]).succeed();
    assert!(run("-verbose:class").contains("java.lang.Object source: "));
    assert!(run("-verbose:gc").contains("Pause"));
}

#[test]
fn versions_go_to_the_streams_that_java_uses() {
    let own = concat!("minijvm ", env!("CARGO_PKG_VERSION"));
    assert!(minijvm().arg("--version").succeed().starts_with(own));
    let outcome = minijvm().current_dir(compile(ECHO)).args(["-showversion", "Main"]).run();
    assert!(outcome.stderr.starts_with(&format!("openjdk version \"{}", default_jdk().version)), "{outcome}");
    assert_eq!(outcome.stdout, "[]\n");
    assert_eq!(minijvm().args(["-version", "Main"]).succeed(), "");
}

#[test]
fn help_completions_and_the_manual_name_the_options() {
    for words in [&["--help"][..], &["help", "run"], &["--generate", "man"], &["--generate=bash"], &["--generate=zsh"]]
    {
        assert!(minijvm().args(words).succeed().replace("\\-", "-").contains("--java-home"), "{words:?}");
    }
}
