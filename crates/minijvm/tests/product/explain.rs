//! `minijvm explain`, and the deadlock diagnosis of a plain run. `INSTA_UPDATE=always` rewrites the snapshots.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use insta::assert_snapshot;
use minijvm_testkit::{Fixture, Outcome, Run, compile, jdks, minijvm, minijvm_on};
use serde_json::{Value, json};

use crate::files::folder_with;

/// The programs that end, or whose deadlock `--deny` ends.
const PROGRAMS: [&str; 16] = [
    "clean-benign-cycle",
    "clean-holder-idiom",
    "clean-lazy-getter",
    "clean-look-alikes",
    "constructor-write-lost",
    "early-read-before-setup-method",
    "early-read-through-cycle",
    "early-reads-of-every-kind",
    "failures-of-every-kind",
    "first-touch-decides-result",
    "future-awaited-in-initializer",
    "lambda-thread-joined-in-initializer",
    "superclass-uses-subclass",
    "swallowed-init-failure",
    "two-copies-of-a-class",
    "writes-lost-to-initializers",
];

pub fn fixture(name: &str) -> Fixture {
    Fixture::named(&format!("diagnose/{name}"))
}

fn explain(options: &[&str], name: &str) -> Command {
    let mut command = minijvm();
    command.arg("explain").args(options).args(fixture(name).arguments());
    command
}

/// Runs `explain` with the report going to a file, and returns that too.
fn explain_to_file(options: &[&str], name: &str) -> (Outcome, String) {
    let folder = tempfile::tempdir().unwrap();
    let outcome = explain(&[options, &["--output", "report"]].concat(), name).current_dir(&folder).run();
    (outcome, std::fs::read_to_string(folder.path().join("report")).unwrap())
}

/// A text report without what changes from run to run or from JDK to JDK: times, folders and the JDK's line numbers.
pub fn steady(report: &str) -> String {
    let steady_line = |line: &str| {
        let line = line.split(" from file:").next().unwrap();
        match (line.rsplit_once(" ms"), line.rsplit_once(".java:")) {
            (Some((before, after)), _) => {
                format!("{}  {}", before.rsplit_once(' ').unwrap().0.trim_end(), after.trim())
            }
            (_, Some((before, _))) if !before.ends_with("Main") => format!("{before}.java"),
            _ => line.to_owned(),
        }
    };
    report.lines().map(|line| steady_line(line).trim_end().to_owned() + "\n").collect()
}

/// The tree depends on how the threads were scheduled; the paragraph after it does not.
fn first_hazard(outcome: &Outcome) -> &str {
    outcome.stderr.split("\n\n").nth(1).unwrap()
}

fn json_of(command: &mut Command) -> Value {
    serde_json::from_str(&command.run().stderr).unwrap()
}

/// Starts a program that hangs, and returns once a line of its standard error has `text`.
fn start_until(command: &mut Command, text: &str) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains(text)), "it ended without saying {text:?}");
    (child, lines)
}

/// Sends SIGTERM, which the JDK treats as it does Ctrl-C. A shell's background job ignores SIGINT.
fn terminate(mut child: Child) -> Option<i32> {
    assert!(Command::new("sh").arg("-c").arg(format!("kill {}", child.id())).status().unwrap().success());
    child.wait().unwrap().code()
}

#[test]
fn reports() {
    for name in PROGRAMS {
        let (outcome, report) = explain_to_file(&["--deny"], name);
        assert_eq!(outcome.stdout, fixture(name).text("expected.txt"), "{name}");
        assert_eq!(outcome.code, if report.contains("no hazards") { 0 } else { 3 }, "{name}");
        assert!(!name.starts_with("clean") || outcome.code == 0, "{report}");
        assert_snapshot!(name, steady(&report));
    }
}

#[test]
fn the_exit_code_is_the_programs_and_the_report_comes_however_it_ends() {
    for (name, ending) in [("init/exit-inside-initializer", "unfinished"), ("init/main-class-init-fails", "failed")] {
        let program = Fixture::named(name);
        let outcome = minijvm().arg("explain").args(program.arguments()).run();
        program.check(&outcome).unwrap();
        assert!(outcome.stderr.contains(&format!("1 {ending}")), "{outcome}");
    }
    let sleeper = compile(
        r#"public class Main {
            public static void main(String[] args) throws Exception { System.err.println("up"); Thread.sleep(99_000); }
        }"#,
    );
    let (child, mut rest) = start_until(minijvm().arg("explain").arg(sleeper.join("Main.class")), "up");
    assert_eq!(terminate(child), Some(143));
    assert!(rest.any(|line| line == "1 class initialized, no hazards"));
}

#[test]
fn json_has_the_fixed_fields() {
    let report = json_of(&mut explain(&["--format", "json"], "early-read-through-cycle"));
    let has = |actual: &Value, expected: Value| {
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(name, value)| assert_eq!(actual.get(name), Some(value), "{name}"));
    };
    has(&report, json!({"version": 1}));
    has(&report["initializations"][0], json!({"class": "Main", "trigger": "launch", "at": null, "parent": null}));
    has(
        &report["initializations"][2],
        json!({"class": "Invoice", "loader": "app", "thread": "main", "trigger": "invokestatic",
               "at": "Tariff.<clinit>(Main.java:10)", "parent": 1, "outcome": "done"}),
    );
    has(
        &report["hazards"][0],
        json!({"kind": "early-read", "class": "Tariff", "field": "rate", "at": "Invoice.<clinit>(Main.java:15)",
               "first_touch": null, "value": "0", "set_to": "20"}),
    );
}

/// The JSON report on the class `Main` of `source`.
fn json_for(source: &str) -> Value {
    json_of(minijvm().args(["explain", "--format", "json"]).arg(compile(source).join("Main.class")))
}

/// One field of each entry of a list.
fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

#[test]
fn a_thread_goes_by_the_name_that_it_had_or_else_by_its_id() {
    let report = json_for(
        r#"public class Main {
            public static void main(String[] args) {
                Thread.currentThread().setName("later");
                new Object() { };
                Thread.currentThread().setName("");
                new Object() { };
            }
        }"#,
    );
    let names = column(&report["initializations"], "thread");
    assert!(names[0] == "main" && names[1] == "later" && names[2].as_str().unwrap().starts_with('#'), "{names}");
}

#[test]
fn one_exception_thrown_for_two_reasons_is_two_failures() {
    let report = json_for(
        r#"public class Main {
            static final RuntimeException SHARED = new RuntimeException();
            static int fail() { throw SHARED; }
            public static void main(String[] args) {
                try { new One(); } catch (Error e) { }
                try { new Two(); } catch (Error e) { }
            }
        }
        class One { static int size = Main.fail(); }
        class Two { static int size = Main.fail(); }"#,
    );
    assert_eq!(column(&report["hazards"], "unusable"), json!([["One"], ["Two"]]));
}

#[test]
fn an_assert_that_runs_early_is_no_hazard() {
    let report = json_for(
        r#"public class Main extends Base {
            Main() { assert true == (this != null); }
            public static void main(String[] args) { }
        }
        class Base { static Base first = new Main(); }"#,
    );
    assert_eq!(report["hazards"], json!([]));
}

#[test]
fn the_report_comes_even_if_the_program_closes_standard_error() {
    let report = json_for("public class Main { public static void main(String[] args) { System.err.close(); } }");
    assert_eq!(column(&report["initializations"], "class"), json!(["Main"]));
}

#[test]
fn a_source_file_is_launched_too() {
    let folder = folder_with(&[("Main.java", "class Main { public static void main(String[] args) { } }")]);
    let report = json_of(minijvm().args(["explain", "--format", "json", "Main.java"]).current_dir(&folder));
    assert_eq!(column(&report["initializations"], "trigger"), json!(["launch"]));
}

#[test]
fn all_adds_the_jdks_classes_and_no_hazard() {
    let report = json_of(&mut explain(&["--all", "--format", "json"], "clean-look-alikes"));
    let shown = report["initializations"].as_array().unwrap();
    assert!(shown.iter().any(|it| it["class"] == "java.lang.System" && it["loader"] == "bootstrap"));
    assert_eq!(report["hazards"], json!([]));
}

#[test]
fn deadlocks_name_what_each_thread_waits_for() {
    for way in ["monitor", "lock", "subclass", "no-class", "executor"] {
        // Only a probable deadlock needs `--deny` to end the run.
        let options: &[&str] = if way == "executor" { &["--deny"] } else { &[] };
        let outcome = explain(options, "deadlocks-of-every-kind").arg(way).run();
        assert_eq!(outcome.code, 3, "{outcome}");
        assert_snapshot!(format!("deadlock-{way}"), first_hazard(&outcome));
    }
    let outcome = explain(&[], "two-thread-init-deadlock").run();
    assert_eq!(outcome.code, 3, "{outcome}");
    assert_snapshot!("two-thread-init-deadlock", first_hazard(&outcome));
}

#[test]
fn each_jdks_own_threads_count_as_idle() {
    for jdk in jdks() {
        let mut command = minijvm_on(jdk);
        let outcome = command
            .args(["explain", "--deny"])
            .args(fixture("deadlocks-of-every-kind").arguments())
            .arg("stream")
            .run();
        assert!(outcome.code == 3 && outcome.stderr.contains("waits for a fork-join task"), "{outcome}");
    }
}

#[test]
fn waiting_for_a_slow_initializer_is_no_hazard() {
    for way in ["timeout", "schedule", "process", "chat"] {
        explain(&["--deny"], "clean-patient-threads").arg(way).succeed();
    }
}

#[test]
fn a_probable_deadlock_and_a_plain_run_are_diagnosed_once_and_go_on_waiting() {
    for (command, name) in [("explain", "future-awaited-in-initializer"), ("run", "two-thread-init-deadlock")] {
        let (child, rest) = start_until(minijvm().arg(command).args(fixture(name).arguments()), "[deadlock]");
        std::thread::sleep(std::time::Duration::from_millis(700));
        assert_eq!(terminate(child), Some(143));
        assert_eq!(rest.filter(|line| line.contains("[deadlock]")).count(), 0);
    }
}

#[test]
fn why_explains_each_way_not_to_be_initialized() {
    let classes = ["Main.Driver", "Service", "Limits", "Cell", "Derived", "Named", "Driver"];
    let options: Vec<_> = classes.into_iter().flat_map(|class| ["--why", class]).collect();
    let report = steady(&explain_to_file(&options, "uses-that-do-not-initialize").1);
    // The JDK's frames differ between its versions, and so does the width of their column.
    let lines = report.lines().filter(|line| !line.contains("at java."));
    assert_snapshot!(
        lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect::<String>()
    );
}

#[test]
fn loaders_shows_who_was_asked() {
    let report = explain_to_file(&["--loaders"], "two-copies-of-a-class").1;
    let lines = report.lines().filter(|line| !line.starts_with("bootstrap") && !line.starts_with("├─ platform"));
    assert_snapshot!(steady(&lines.collect::<Vec<_>>().join("\n")));
}

#[test]
fn a_loader_may_have_more_ancestors_than_the_stack_has_room_for() {
    let classes = compile(
        r#"public class Main extends ClassLoader {
            Main(ClassLoader parent) { super(parent); }
            @Override public Class<?> loadClass(String name) throws ClassNotFoundException { return Class.forName(name); }
            public static void main(String[] args) throws Exception {
                Main last = null;
                for (int i = 0; i < 50_000; i++) last = new Main(last);
                Main loader = last;
                byte[] bytes = Main.class.getResourceAsStream("Leaf.class").readAllBytes();
                Runnable define = () -> System.out.println(loader.defineClass(null, bytes, 0, bytes.length));
                new Thread(null, define, "small stack", 1).start();
            }
        }
        class Leaf {}"#,
    );
    let outcome = minijvm().arg("explain").arg(classes.join("Main.class")).run();
    assert!(outcome.code == 0 && outcome.stdout == "class Leaf\n", "{outcome}");
}

#[test]
fn expect_compares_the_order_in_which_initializers_start() {
    let folder = folder_with(&[("right", "\u{feff}Shape \r\n\r\n Square\r\n"), ("wrong", "Square\nShape\n")]);
    let run = |file| explain(&["--expect", file], "superclass-uses-subclass").current_dir(&folder).run();
    assert_eq!(run("right").code, 0);
    let wrong = run("wrong");
    assert!(wrong.code == 3 && wrong.stderr.contains("\n+ ") && wrong.stderr.contains("\n- "), "{wrong}");
    let absent = run("absent");
    assert!(absent.code == 1 && absent.stdout.is_empty() && absent.stderr.contains("cannot read absent"), "{absent}");
}

#[test]
fn the_programs_text_stays_text_in_every_format() {
    let classes = compile(
        r#"public class Main {
            public static void main(String[] args) {
                Thread.currentThread().setName("<script>\"\033[2J");
                new Tricky();
            }
        }
        class Tricky {
            static String seen = peek(), value = "</td><script>\"\033[2J";
            static String peek() { return value; }
        }"#,
    );
    let report = |format| minijvm().args(["explain", "--format", format]).arg(classes.join("Main.class")).run().stderr;
    for (format, escaped) in [
        ("text", r#"</td><script>"\u{1b}[2J"#),
        ("json", r#"</td><script>\"\u001b[2J"#),
        ("dot", r#"</td><script>\"\\u{1b}[2J"#),
        ("html", r"&lt;/td&gt;&lt;script&gt;&quot;\u{1b}[2J"),
    ] {
        let report = report(format);
        assert!(report.contains(escaped) && !report.contains('\x1b'), "{report}");
        assert!(format != "html" || !report.contains("<script"), "{report}");
    }
}

#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let outcome = explain(&["--output", "/dev/full"], "clean-lazy-getter").run();
    assert!(outcome.code == 1 && outcome.stderr.contains("cannot write /dev/full"), "{outcome}");
}
