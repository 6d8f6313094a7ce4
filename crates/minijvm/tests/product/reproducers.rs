//! `check --reproducers`. Each program must fail on `java` with the bug, and pass without it.

use minijvm_testkit::{Run, default_jdk, minijvm};
use serde_json::Value;

use crate::findings::library;

/// `fixed` replaces the first of `classes`.
fn prove(kind: &str, classes: &[&str], fixed: &str, symptom: &str) {
    let (broken, folder) = (library(classes), tempfile::tempdir().unwrap());
    let mut check = minijvm();
    let outcome =
        check.args(["check", "--format", "json", "--reproducers", "out"]).arg(&broken).current_dir(&folder).run();
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let hazard = report["hazards"].as_array().unwrap().iter().find(|it| it["kind"] == kind);
    let file = hazard.and_then(|it| it["reproducer"].as_str()).unwrap_or_else(|| panic!("{outcome}"));
    let run = |classes| default_jdk().tool("java").arg("-cp").arg(classes).arg(folder.path().join(file)).run();

    let outcome = run(broken);
    assert!(outcome.code == 3 && outcome.stdout.contains(symptom), "{outcome}");
    let outcome = run(library(&[&[fixed], &classes[1..]].concat()));
    assert!(outcome.code == 0 && outcome.stdout.starts_with("Not reproduced"), "{outcome}");
    assert_eq!(run(folder.path().to_owned()).code, 2);
}

#[test]
fn a_constant_that_stays_null() {
    let classes = [
        "public class Num { public static final Num ZERO = Int.ZERO; }",
        "public class Int extends Num { public static final Int ZERO = new Int(); }",
    ];
    prove(
        "early-read",
        &classes,
        "public class Num { public static final Num ZERO = new Num(); }",
        "lib.Num.ZERO is null",
    );
}

#[test]
fn a_wrong_field_of_a_constant() {
    let (unit, prefix) = ("public static final Shape UNIT = new Shape();\n", "static String prefix = \"größe\";\n");
    let rest = "private final String name = prefix + \"-1\";\n public String name() { return name; } }";
    let [broken, fixed] =
        [[unit, prefix], [prefix, unit]].map(|it| format!("public class Shape {{ {}{rest}", it.concat()));
    prove("early-read", &[&broken], &fixed, "lib.Shape.UNIT.name() is null-1");
}

#[test]
fn a_lost_write() {
    let (first, made) = ("static final Ticket FIRST = new Ticket();\n", "public static int made = 0;\n");
    let [broken, fixed] = [[first, made], [made, first]]
        .map(|it| format!("public class Ticket {{ {} Ticket() {{ made++; }} }}", it.concat()));
    prove("lost-write", &[&broken], &fixed, "lib.Ticket.made is 0");
}

#[test]
fn a_failure() {
    let class = |text| {
        format!(
            "public class Port {{ static int port = Integer.parseInt(\"{text}\"); public static void open(int n) {{ }} Port() {{ }} }}"
        )
    };
    prove("failed-init", &[&class("80a")], &class("80"), "NumberFormatException");
}

#[test]
fn a_deadlock() {
    let class = |wait| {
        format!(
            "public class Cache {{ static {{ Thread t = new Thread(() -> {{ }}); t.start(); try {{ {wait}; }} catch (Exception e) {{ }} }} }}"
        )
    };
    prove("deadlock", &[&class("t.join()")], &class(""), "lib.Cache.<clinit>");
}

#[test]
#[ignore = "the race needs the cores to itself"]
fn a_risk_between_classes() {
    let classes = [
        "public abstract class Shape { public static final Shape EMPTY = new Dot(); }",
        "class Dot extends Shape { }",
        "public class Shapes { public Shape dot(int size) { return new Dot(); } }",
    ];
    let fixed = "public abstract class Shape { public static final Shape EMPTY = new Shape() { }; }";
    prove("deadlock-risk", &classes, fixed, "lib.Shape.<clinit>");
}

#[test]
#[ignore = "the race needs the cores to itself"]
fn a_risk_through_a_monitor() {
    let palette = |lock| {
        format!(
            "public class Palette {{ static {lock} int next() {{ return 1; }} public static synchronized int all() {{ return Red.ID; }} }}"
        )
    };
    let red = "public class Red { public static final int ID = Palette.next(); }";
    prove("deadlock-risk", &[&palette("synchronized"), red], &palette(""), "lib.Palette.all");
}

#[test]
fn a_static_behind_a_singletons_getter() {
    let (url, host) = ("private static String url = \"at \" + Config.host;\n", "static String host = \"h\";\n");
    let rest = "public static final Config ONLY = new Config(); public String url() { return url; } }";
    let [broken, fixed] = [[url, host], [host, url]].map(|it| format!("public class Config {{ {}{rest}", it.concat()));
    prove("early-read", &[&broken], &fixed, "lib.Config.ONLY.url() is at null");
}

#[test]
fn none_is_written_if_it_would_have_to_guess_an_argument() {
    let classes = library(&[
        "class Port { static int port = Integer.parseInt(\"80a\"); }",
        "public class Api { public static int port(String name) { return name.length() + Port.port; } }",
    ]);
    let folder = tempfile::tempdir().unwrap();
    let outcome = minijvm().arg("check").arg("--reproducers").arg(folder.path()).arg(classes).run();
    assert!(outcome.code == 3 && folder.path().read_dir().unwrap().count() == 0, "{outcome}");
}
