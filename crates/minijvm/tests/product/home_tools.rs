//! The JDK's tools in a home.

use std::fs;

use minijvm_testkit::{Run, Sources, compile, default_jdk, jdks};

use crate::files::{ECHO, jar};
use crate::home::Home;

const REFUSED: [&str; 3] = ["jconsole", "jfr", "jhsdb"];

/// A home with `lib/greeter.jar` beside it.
fn home_with_library(home: Home) -> Home {
    let greeter = r#"package greet; public class Greeter { public static String text() { return "hello"; } }"#;
    let classes = Sources::new([("greet/Greeter.java", greeter)]).compile();
    jar(&home.beside("lib/greeter.jar"), "Manifest-Version: 1.0\n", &classes);
    home
}

#[test]
fn a_tool_takes_its_vm_options_from_anywhere_but_javas_variable() {
    let home = Home::of(default_jdk());
    let words = ["-J-Dfirst=1", "--version", "-J-XshowSettings:properties", "-J-Dlast=2"];
    let variables =
        [("JDK_JAVA_OPTIONS", "-Dfor.java=3"), ("JAVA_TOOL_OPTIONS", "-Dfor.all=4"), ("MINIJVM_EXPLAIN", "--all")];
    let outcome = home.program("jar").envs(variables).env("CLASSPATH", "lib").args(words).run();
    assert!(outcome.code == 0 && outcome.stdout.starts_with("jar "), "{outcome}");
    let java_home = format!("java.home = {}", home.path.display());
    for line in ["java.class.path = \n", "first = 1", "last = 2", "for.all = 4", "java.vm.name = minijvm", &java_home] {
        assert!(outcome.stderr.contains(line), "{line}\n{outcome}");
    }
    assert!(!outcome.stderr.contains("for.java") && !outcome.stderr.contains("<clinit>"), "{outcome}");
    assert_eq!(
        home.program("jar").args(["-J", "-Xmx1g"]).run(),
        default_jdk().tool("jar").args(["-J", "-Xmx1g"]).run()
    );
}

#[test]
fn wildcards_and_argument_files_reach_a_tool_as_from_its_own_launcher() {
    let home = home_with_library(Home::of(default_jdk()));
    for words in [&["-cp", "lib/*"][..], &["--class-path=lib/*"], &[]] {
        let class_path = if words.is_empty() { "lib/*" } else { "nowhere" };
        let output = home.program("javap").env("CLASSPATH", class_path).args(words).arg("greet.Greeter").succeed();
        assert!(output.contains("String text()"), "{output}");
    }
    fs::write(home.beside("words"), "# a comment\n--version -J-showversion").unwrap();
    let outcome = home.program("jimage").arg("@words").run();
    assert!(outcome.code == 0 && outcome.stderr.contains("\nminijvm "), "{outcome}");
    fs::write(home.beside("words"), "--list --file lib/greeter.jar").unwrap();
    assert!(home.program("jar").arg("@words").succeed().contains("greet/Greeter.class"));
}

#[test]
fn a_tool_that_cannot_work_fails_by_name() {
    let home = Home::of(default_jdk());
    for name in REFUSED.into_iter().filter(|name| home.path.join("bin").join(name).exists()) {
        let outcome = home.program(name).run();
        assert!(
            outcome.code == 1 && outcome.stderr.contains(&format!("{name} does not run on minijvm: ")),
            "{outcome}"
        );
    }
}

#[test]
fn jps_says_what_it_leaves_out() {
    let outcome = Home::of(default_jdk()).program("jps").arg("-help").run();
    assert!(outcome.stderr.starts_with("note: jps sees HotSpot's processes") && outcome.stderr.contains("usage: jps"));
}

#[test]
fn jcmd_looks_into_a_program_of_the_same_home() {
    let parent = r#"public class Main {
        public static void main(String[] args) throws Exception {
            String jcmd = System.getProperty("java.home") + "/bin/jcmd";
            new ProcessBuilder(jcmd, "" + ProcessHandle.current().pid(), "Thread.print").inheritIO().start().waitFor();
        }
    }"#;
    let output = Home::of(default_jdk()).program("java").arg("-cp").arg(compile(parent)).arg("Main").succeed();
    assert!(output.contains("at Main.main("), "{output}");
}

/// The JDK's launcher for a tool has the tool's module and class in it as text.
#[test]
#[ignore = "needs the release build"]
fn each_tool_has_the_main_class_of_its_launcher() {
    for jdk in jdks() {
        let home = Home::of(jdk);
        let names =
            fs::read_dir(jdk.home.join("bin")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
        for name in names.filter(|name| name != "java" && name != "jshell" && !REFUSED.contains(&&**name)) {
            let outcome = home.program(&name).args(["-J--dry-run", "-J-XshowSettings:properties"]).run();
            assert!(outcome.code == 0 && outcome.stderr.contains("java.vm.name = minijvm"), "{name}: {outcome}");
            let main = outcome.stderr.split_once("sun.java.command = ").unwrap().1.split_whitespace().next().unwrap();
            let launcher = fs::read(jdk.home.join("bin").join(&name)).unwrap();
            assert!(String::from_utf8_lossy(&launcher).contains(&format!("{main}\0")), "{name}: {main}");
        }
    }
}

#[test]
#[ignore = "needs the release build"]
fn a_program_is_compiled_documented_packed_and_signed() {
    for jdk in jdks() {
        let home = home_with_library(Home::of(jdk));
        let run = |line: &str| {
            let (name, words) = line.split_once(' ').unwrap();
            home.program(name).args(words.split(' ')).succeed()
        };
        fs::write(home.beside("Main.java"), ECHO.replace("args));", "args) + greet.Greeter.text());")).unwrap();
        fs::write(home.beside("options"), "--release 11 -d out").unwrap();
        run("javac @options -cp lib/* Main.java");
        run("javadoc -quiet -Xdoclint:none -d api -cp lib/* Main.java");
        assert!(home.beside("api/Main.html").is_file());
        run("jar --create --file app.jar -C out .");
        assert!(run("jdeps -cp lib/* app.jar").contains("greeter.jar"));
        run("keytool -genkeypair -keyalg EC -dname CN=test -alias test -keystore keys -storepass secret");
        run("jarsigner -keystore keys -storepass secret app.jar test");
        assert!(run("jarsigner -verify app.jar").contains("jar verified"));
        assert_eq!(run("java -cp app.jar:lib/* Main x"), "[x]hello\n");
    }
}

#[test]
#[ignore = "needs the release build"]
fn jshell_needs_no_extra_flag() {
    for jdk in jdks() {
        let home = home_with_library(Home::of(jdk));
        let script = [
            r#"System.out.println(System.getProperty("java.vm.name") + " " + System.getProperty("answer"))"#,
            r#"System.out.println(greet.Greeter.text() + " " + java.sql.Types.INTEGER)"#,
            "int inner() { return 1; }",
            "int outer() { return inner(); }",
            "int inner() { return 2; }",
            "System.out.println(outer())",
            // The snippets have a VM of their own, which `/reset` replaces.
            r#"System.setProperty("answer", "changed")"#,
            "/reset",
            r#"System.out.println(System.getProperty("answer"))"#,
            "/exit 7\n",
        ];
        let words = ["-J-Djava.util.prefs.userRoot=prefs", "--class-path", "lib/*", "-R-Danswer=42", "-"];
        let outcome = home.program("jshell").args(words).run_with_input(&script.join("\n"));
        assert!(outcome.code == 7 && outcome.stdout == "minijvm 42\nhello 4\n2\n42\n", "{outcome}");
    }
}

#[test]
#[ignore = "needs the release build"]
fn jlink_says_that_its_image_has_hotspot_and_a_home_of_it_has_none() {
    let home = Home::of(default_jdk());
    let outcome = home.program("jlink").args(["--add-modules", "java.base", "--output", "image"]).run();
    assert!(outcome.code == 0 && outcome.stderr.contains("what jlink makes runs on HotSpot"), "{outcome}");
    assert_eq!(home.make_from(&home.beside("image")).code, 0);
    assert!(home.program("java").arg("--version").succeed().contains("\nminijvm "));
    assert!(home.path.join("bin/keytool").exists() && !home.path.join("bin/javac").exists());
}
