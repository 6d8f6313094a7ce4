//! `--baseline` on `check` and `explain`, and `check --strict`.

use minijvm_testkit::Run;
use serde_json::json;

use crate::project::{EARLY_READ, Project, column};

const QUITS: &str = "static { System.exit(0); }";

fn with_baseline(classes: &[(&str, &str)]) -> Project {
    let project = Project::with(classes);
    project.command("check --format json -o known.json out").run();
    project
}

#[test]
fn only_a_new_hazard_fails_after_lines_and_values_change() {
    let project = with_baseline(&[("shop.Old", EARLY_READ)]);
    let moved = format!("\n\n{}", EARLY_READ.replace("= 1", "= 2"));
    project.rebuild(&[("shop.Old", &moved)]);
    let report = project.exits(0, "check --baseline known.json out").stdout;
    assert!(report.starts_with("known: shop.Old.late") && report.ends_with("1 known, no new hazards\n"), "{report}");
    project.exits(0, "explain --deny --baseline known.json -cp out shop.Old");

    project.rebuild(&[("shop.Old", &moved), ("shop.New", EARLY_READ)]);
    let report = project.exits(3, "check --baseline known.json out").stdout;
    assert!(report.starts_with("warning: shop.New.late") && report.ends_with("1 known, 1 new hazard\n"), "{report}");
    project.exits(3, "explain --deny --baseline known.json -cp out shop.New");
    project.exits(3, "check --baseline known.json --format sarif -o log.sarif out");
    assert_eq!(column(&project.json("log.sarif")["runs"][0]["results"], "baselineState"), json!(["new", "unchanged"]));
}

#[test]
fn a_report_replaces_its_baseline_and_forgets_only_what_is_gone() {
    let before = ["shop.Deleted", "shop.Fixed", "shop.Kept", "shop.Quits"].map(|class| (class, EARLY_READ));
    let project = with_baseline(&before);
    project.rebuild(&[("shop.Fixed", ""), ("shop.Kept", EARLY_READ), ("shop.Quits", QUITS)]);
    let text = project.exits(0, "check --baseline known.json out").stdout;
    assert!(text.contains("gone: shop.Fixed.late") && text.contains("not seen: shop.Quits.late"), "{text}");

    let update = "check --baseline known.json --format json -o known.json out";
    project.exits(0, update);
    let report = project.json("known.json");
    assert_eq!(column(&report["hazards"], "known"), json!([true]));
    assert_eq!(column(&report["gone"], "class"), json!(["shop.Deleted", "shop.Fixed"]));
    project.rebuild(&before);
    project.exits(3, update);
    assert_eq!(column(&project.json("known.json")["hazards"], "known"), json!([false, false, true, true]));
}

#[test]
fn what_a_run_could_not_show_is_not_gone() {
    let project = with_baseline(&[("a.One", EARLY_READ), ("b.Two", EARLY_READ)]);
    project.rebuild(&[("a.One", ""), ("b.Two", EARLY_READ)]);
    for (line, gone) in [
        ("explain -cp out a.One", json!(["a.One"])),
        ("explain -cp out b.Two", json!([])),
        ("check --only a out", json!(["a.One"])),
        ("check --only b out", json!([])),
        ("check -cp out b.Two", json!([])),
    ] {
        project.exits(0, &line.replacen(' ', " --baseline known.json --format json -o new.json ", 1));
        assert_eq!(column(&project.json("new.json")["gone"], "class"), gone, "{line}");
    }
}

#[test]
fn a_proven_deadlock_ends_explain_even_if_it_is_known_or_outside() {
    let joins = "static void work() {}
        static { Thread t = new Thread(() -> work()); t.start(); try { t.join(); } catch (Exception e) {} }";
    let project = Project::with(&[("shop.Stuck", joins)]);
    project.exits(3, "explain --format json -o known.json -cp out shop.Stuck");
    let known = project.exits(3, "explain --baseline known.json -cp out shop.Stuck").stderr;
    assert!(known.contains("error: the initialization of shop.Stuck") && known.contains("1 known"), "{known}");
    assert!(project.exits(3, "explain --only other -cp out shop.Stuck").stderr.contains("[deadlock]"));
}

#[test]
fn a_wrong_baseline_stops_the_command_before_it_runs_or_writes_anything() {
    let project = with_baseline(&[("shop.Old", EARLY_READ)]);
    let known = project.read("known.json");
    project.exits(0, "verify --format json -o verified.json out");
    project.write("torn.json", &known[..known.len() / 2]);
    project.write("odd.json", known.replace("\"kind\"", "\"sort\""));
    for (file, complaint) in [
        ("verified.json", "a report of `verify`"),
        ("torn.json", "not a whole JSON report"),
        ("odd.json", "missing field `kind`"),
        ("absent.json", "absent.json"),
    ] {
        assert!(project.exits(2, &format!("check --baseline {file} -o report out")).stderr.contains(complaint));
        let explain = format!("explain --baseline {file} -o report -cp out shop.Old");
        assert!(project.exits(1, &explain).stderr.contains(complaint));
    }
    assert!(!project.path("report").exists());
    assert!(project.exits(2, "check --baseline known.json -o ./known.json out").stderr.contains("--format json"));
    assert_eq!(project.read("known.json"), known);
}

#[test]
fn strict_fails_on_a_class_that_is_newly_not_checked() {
    let project = with_baseline(&[("a.Quits", QUITS), ("b.Fine", "static int one = 1;")]);
    project.exits(0, "check out");
    assert!(project.exits(3, "check --strict out").stderr.contains("1 class not checked"));
    project.exits(0, "check --strict --only b out");
    project.exits(0, "check --strict --baseline known.json out");
    project.rebuild(&[("a.Quits", QUITS), ("b.Fine", QUITS)]);
    project.exits(3, "check --strict --baseline known.json --format json -o new.json out");
    assert_eq!(column(&project.json("new.json")["not_checked"], "known"), json!([true, false]));
}
