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
