//! The options of `minijvm trace`, and the ways in which its run can end.

use std::collections::BTreeSet;
use std::fs;

use minijvm_testkit::{Fixture, Run, compile, minijvm};

use crate::trace::Traced;

const SHAPES: &str = "public class Main {
    static class Base { public Base() { } }
    static class Square extends Base { static int made; int area() { return ++made; } }
    static void draw() { new Square().area(); }
    public static void main(String[] args) { draw(); } }";

#[test]
fn only_narrows_to_classes_and_methods() {
    let methods = |only: &[&str]| {
        let traced = Traced::with(SHAPES, &Vec::from_iter(only.iter().flat_map(|name| ["--only", name])), &[]);
        assert_eq!(traced.outcome.stderr, "");
        let name =
            |it: &serde_json::Value| format!("{}.{}", it["class"].as_str().unwrap(), it["method"].as_str().unwrap());
        Vec::from_iter(BTreeSet::from_iter(traced.of_kind("step").map(name)))
    };
    assert_eq!(methods(&["Main.Square"]), ["Main$Square.<init>", "Main$Square.area"]);
    assert_eq!(methods(&["Main$Base.<init>"]), ["Main$Base.<init>"]);
    assert_eq!(methods(&["Main::draw", "Main.Square#area()"]), ["Main$Square.area", "Main.draw"]);
    let narrow = Traced::with(SHAPES, &["--only", "Main.Square.area"], &[]);
    assert_eq!(
        narrow.texts(&["initialized", "static"]),
        ["Main$Square is initialized", "Main$Square.made changes from 0 to 1"]
    );
}

#[test]
fn a_last_store_by_other_code_makes_no_new_thread() {
    let source = "public class Main { static int n; static void traced() { } public static void main(String[] args) { traced(); n = 4; } }";
    let traced = Traced::with(source, &["--only", "Main.traced"], &[]);
    assert_eq!(traced.texts(&["static"]), ["Main.n changes from 0 to 4"]);
    assert!(traced.events.iter().all(|event| event["thread"] == "main"));
}

#[test]
fn in_a_narrow_terminal_the_locals_get_rows_of_their_own() {
    let text = minijvm().env("COLUMNS", "80").arg("trace").args(Fixture::named("init/tour").arguments()).run().stderr;
    assert!(
        text.contains("[42]\nMain.main   Main.java:5\n      locals: args=String[0]#1 size=42\n   8  ldc"),
        "{text}"
    );
    assert!(text.contains("imul     [6, 7]  width=6 height=7"), "{text}");
}

#[test]
fn a_name_that_matches_nothing_gets_a_warning() {
    let traced = Traced::with(SHAPES, &["--only", "Main.drw", "--only", "java.lang.String"], &[]);
    assert!(
        traced.outcome.stderr.starts_with("warning: --only Main.drw and java.lang.String matched no"),
        "{}",
        traced.outcome
    );
    assert_eq!((traced.outcome.code, traced.events.len()), (0, 0));
}

#[test]
fn the_limit_ends_the_recording_and_the_program_goes_on_in_optimized_code() {
    let source = "public class Main { static int next(int x) { return x * 3 + 1; }
        public static void main(String[] args) { int x = 0; for (int i = 0; i < 200_000; i++) x = next(x); System.out.print(x); } }";
    let traced = Traced::with(source, &["--show-optimized", "Main.next"], &[("MINIJVM_OPTIMIZE", "hot")]);
    assert_eq!(traced.outcome.stdout, minijvm().arg(compile(source).join("Main.class")).succeed());
    assert_eq!(traced.of_kind("step").count(), 10_000);
    for part in
        ["note: the recording ended at its limit of 10000 steps", "int Main.next(int), optimized from its start"]
    {
        assert!(traced.outcome.stderr.contains(part), "{}", traced.outcome);
    }
    let steps = Traced::of(SHAPES).of_kind("step").count();
    assert_eq!(Traced::with(SHAPES, &["--limit", &steps.to_string()], &[]).outcome.stderr, "");
}

#[test]
fn events_without_steps_have_a_limit_too() {
    let source = "public class Main { static void never() { }
        public static void main(String[] args) { for (int i = 0; i < 100_100; i++) System.out.print('.'); } }";
    let traced = Traced::with(source, &["--only", "Main.never"], &[]);
    assert_eq!((traced.events.len(), traced.outcome.stdout.len()), (100_000, 100_100));
    assert!(traced.outcome.stderr.contains("limit of 100000 events that are no steps"));
}

#[test]
fn the_trace_is_written_after_an_exit_and_keeps_its_code() {
    let traced = Traced::of(
        "public class Main { public static void main(String[] args) { System.err.close(); System.exit(5); } }",
    );
    assert_eq!(
        (traced.outcome.code, traced.texts(&["resolve"]).pop().unwrap().ends_with("System.exit(int)")),
        (5, true)
    );
}

#[test]
fn a_source_file_is_traced_without_its_compiler() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Main.java");
    fs::write(&file, "class Main {\n\tpublic static void main(String[] args) { int a = 1; } // \x1b[2J\n}").unwrap();
    let outcome = minijvm().arg("trace").arg(&file).run();
    assert!(
        outcome.stderr.contains("Main.java:2   public static void main(String[] args) { int a = 1; } // \\u{1b}[2J"),
        "{outcome}"
    );
    assert!(outcome.stderr.contains("3 steps in 1 method, 1 class, 1 thread\nnote: locals have names"), "{outcome}");
    assert!(outcome.stderr.lines().count() < 20, "{outcome}");
}

#[test]
fn a_wrong_call_runs_nothing_and_keeps_an_earlier_trace() {
    let (classes, earlier) = (compile(SHAPES), tempfile::NamedTempFile::new().unwrap());
    fs::write(&earlier, "earlier").unwrap();
    for (words, complaint) in [
        (&["--limit", "0", "Main"][..], "--limit"),
        (&["--only", "Main.*a", "Main"], "expected one package, class or method"),
        (&["--format", "dot", "Main"], "text, json, html"),
        (&["--source-path", "/no/such/folder", "Main"], "is not a folder"),
        (&["-o", "/no/such/folder/trace", "Main"], "cannot write"),
        (&["Mian"], "Mian"),
    ] {
        let outcome = minijvm().current_dir(&classes).args(["trace", "-o"]).arg(earlier.path()).args(words).run();
        assert!(outcome.code == 1 && outcome.stderr.contains(complaint), "{words:?}\n{outcome}");
        assert_eq!(fs::read_to_string(&earlier).unwrap(), "earlier");
    }
}
