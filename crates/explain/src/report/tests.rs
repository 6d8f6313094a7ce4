//! Reports that no short run of a program gives.

use serde_json::{Value, json};

use super::*;

fn risk() -> Hazard {
    let at = Place { class: "a.B".into(), method: "<clinit>".into(), file: Some("B.java".into()), line: Some(19) };
    Hazard { at: Some(at), ..Hazard::new("a.B", "a.B may hang".into(), Facts::DeadlockRisk) }
}

fn parsed(json: String) -> Value {
    serde_json::from_str(&json).unwrap()
}

#[test]
fn a_remark_is_shown_and_is_no_hazard() {
    let remarks = vec![Hazard { doubt: Some("no client reaches it".into()), ..risk() }];
    let report = CheckReport { remarks: remarks.clone(), checked: 1, ..CheckReport::default() };
    assert!(!report.findings().has_new());
    for part in ["remark:", "a.B may hang", "B.java:19", "no client reaches it", "1 remark, "] {
        assert!(report.text().contains(part), "{part}");
    }
    let stored = parsed(report.json());
    assert_eq!((&stored["hazards"], &stored["remarks"][0]["reason"]), (&json!([]), &json!("no client reaches it")));
    assert_eq!(parsed(report.sarif())["runs"][0]["results"], json!([]));
    assert!(Report { remarks, ..Report::default() }.html().contains("no client reaches it"));
}

#[test]
fn each_format_names_the_entry() {
    let hazards = vec![Hazard { entries: vec!["new a.B()".into()], ..risk() }];
    let report = CheckReport { hazards, ..CheckReport::default() };
    assert!(report.text().contains("entry: new a.B()") && report.sarif().contains("entry: new a.B()"));
    assert_eq!(parsed(report.json())["hazards"][0]["entries"], json!(["new a.B()"]));
}

#[test]
fn an_interrupted_check_says_so_briefly_and_excuses_no_class() {
    let not_reached = |index| NotChecked { class: format!("C{index}"), reason: "not reached".into() };
    let not_checked = (0..1000).map(not_reached).collect();
    let report = CheckReport { not_checked, signal: Some(15), ..CheckReport::default() };
    let text = report.text();
    assert!(text.contains("signal 15") && text.contains("1000 classes") && text.lines().count() < 10, "{text}");
    assert_eq!(parsed(report.json())["signal"], 15);
    assert_eq!(parsed(report.sarif())["runs"][0]["invocations"][0]["executionSuccessful"], false);
    assert!(!Baseline::parse(report.json().as_bytes()).unwrap().lists_as_not_checked("C1"));
}

/// The classes that keep a row, in a run of these, of which the first is the main class, and 300 of a library.
fn rows_of_big_run(classes: &[(&str, &str)], library_source: &str) -> Vec<String> {
    let all = classes.iter().copied().chain([("org.library.Part", library_source); 300]);
    let initializations = all.enumerate().map(|(index, (class, source))| Initialization {
        class: class.into(),
        loader: "app".into(),
        source: Some(source.into()),
        thread: "main".into(),
        thread_index: 0,
        cause: Cause { trigger: if index == 0 { "launch" } else { "new" }, member: None, at: None },
        parent: None,
        is_parents_supertype: false,
        order: None,
        outcome: Outcome::Done,
        start: Duration::ZERO,
        duration: Duration::ZERO,
    });
    let report = Report { initializations: initializations.collect(), ..Report::default() };
    report.folded().rows.into_iter().map(|row| row.class).collect()
}

#[test]
fn the_users_own_classes_keep_their_rows_however_they_are_packed() {
    let (jar, own) = ("file:/app.jar", ["com.shop.cli.Main", "com.shop.core.Cart"]);
    assert_eq!(rows_of_big_run(&own.map(|class| (class, jar)), "file:/library.jar"), own);
    assert_eq!(rows_of_big_run(&own.map(|class| (class, jar)), jar), own);
    let nested = [("boot.Launcher", jar), ("boot.Archive", jar), ("com.shop.App", "jar:file:/app.jar!/classes!/")];
    assert_eq!(rows_of_big_run(&nested, "jar:file:/app.jar!/lib/library.jar!/"), ["boot.Launcher", "com.shop.App"]);
}
