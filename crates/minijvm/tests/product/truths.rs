//! Checks the reports of `explain` and `check` against each `truth.txt`, whose form `java-fixtures/README.md` gives.

use std::collections::BTreeMap;
use std::fs;

use minijvm_testkit::{Fixture, Jdk, Run, jdks, jdks_from, minijvm_on};
use serde_json::{Value, json};

/// The facts about one hazard, as keys and values.
type Facts<'text> = Vec<(&'text str, &'text str)>;

/// The hazards that each command must report.
fn parse(truth: &str) -> BTreeMap<&str, Vec<Facts<'_>>> {
    let mut commands = BTreeMap::<_, Vec<Facts>>::new();
    let mut command = "";
    for line in truth.lines().filter(|line| !line.starts_with('#')) {
        if let Some(fact) = line.strip_prefix("  ") {
            let hazard = commands.get_mut(command).and_then(|hazards| hazards.last_mut());
            hazard.expect("a fact follows a hazard").push(fact.split_once(" = ").expect("a fact is KEY = VALUE"));
        } else {
            let kind;
            (command, kind) = line.split_once(": ").expect("a hazard is COMMAND: KIND");
            commands.entry(command).or_default().extend((kind != "nothing").then(|| vec![("kind", kind)]));
        }
    }
    commands
}

fn holds(hazard: &Value, key: &str, value: &str) -> bool {
    if key == "note" {
        let (text, place) = value.split_once(" @ ").map_or((value, Value::Null), |(text, place)| (text, place.into()));
        let notes = hazard["notes"].as_array().unwrap();
        return notes.iter().any(|note| note["text"].as_str().unwrap().contains(text) && note["at"] == place);
    }
    hazard.pointer(&format!("/{key}")).is_some_and(|found| found == value)
}

fn compare(truths: &[Facts], hazards: &[Value]) -> Result<(), String> {
    if truths.len() != hazards.len() {
        return Err(format!("expected {} hazards", truths.len()));
    }
    for (facts, hazard) in truths.iter().zip(hazards) {
        if let Some((key, value)) = facts.iter().find(|(key, value)| !holds(hazard, key, value)) {
            return Err(format!("expected {key} = {value}"));
        }
    }
    Ok(())
}

fn report(command: &str, fixture: &Fixture, jdk: &Jdk) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let mut vm = minijvm_on(jdk);
    vm.current_dir(&folder).args([command, "--format", "json", "--output", "report"]);
    let outcome = match command {
        "explain" => vm.arg("--deny").args(fixture.arguments()).run(),
        "check" => vm.arg(fixture.classes()).run(),
        _ => panic!("{}: no command {command}", fixture.name),
    };
    let text = fs::read_to_string(folder.path().join("report")).unwrap_or_else(|_| panic!("no report: {outcome}"));
    serde_json::from_str(&text).unwrap()
}

#[test]
fn reports_say_what_is_true() {
    let mut fixtures = Fixture::all_with("truth.txt");
    fixtures.retain(|fixture| !jdks_from(fixture.release()).is_empty());
    assert!(fixtures.len() >= 12, "found only {} truths", fixtures.len());
    Fixture::compile_all(&Vec::from_iter(&fixtures));
    for fixture in fixtures {
        let truth = fixture.text("truth.txt");
        let commands = parse(&truth);
        assert!(commands.contains_key("explain"), "{} says nothing of explain", fixture.name);
        // Virtual threads behave differently on each JDK that has them.
        for jdk in if fixture.runs_on(17) { &jdks()[..1] } else { jdks_from(fixture.release()) } {
            for (command, truths) in &commands {
                let hazards = &report(command, &fixture, jdk)["hazards"];
                compare(truths, hazards.as_array().unwrap()).unwrap_or_else(|error| {
                    panic!("{command} {} on {}: {error}\n{hazards:#}", fixture.name, jdk.version)
                });
            }
        }
    }
}

#[test]
fn a_report_that_differs_from_its_truth_is_noticed() {
    let hazards =
        [json!({"kind": "early-read", "cycle": [{"to": "B"}], "notes": [{"text": "read as 0", "at": "A:1"}]})];
    let verdict = |truth| compare(&parse(truth)["explain"], &hazards);
    assert_eq!(verdict("explain: early-read\n  cycle/0/to = B\n  note = as 0 @ A:1"), Ok(()));
    for wrong in [
        "explain: nothing",
        "explain: deadlock",
        "explain: early-read\nexplain: early-read",
        "explain: early-read\n  cycle/0/to = A",
        "explain: early-read\n  cycle/1/to = B",
        "explain: early-read\n  note = as 1 @ A:1",
        "explain: early-read\n  note = as 0 @ A:2",
    ] {
        assert!(verdict(wrong).is_err(), "{wrong}");
    }
}
