//! `minijvm check`.

use std::fs;

use insta::assert_snapshot;
use minijvm_testkit::{Run, compile, minijvm};
use serde_json::{Value, json};

use crate::explain::{fixture, steady};
use crate::files::{folder_with, jar};

#[test]
fn harmless_classes_give_no_finding() {
    for name in ["clean-benign-cycle", "clean-holder-idiom", "clean-lazy-getter", "clean-look-alikes"] {
        let report = minijvm().arg("check").arg(fixture(name).classes()).succeed();
        assert!(report.ends_with(" checked, no hazards\n") && report.lines().count() == 1, "{report}");
    }
}

#[test]
fn reports() {
    for name in [
        "early-read-through-cycle",
        "first-touch-decides-result",
        "lambda-thread-joined-in-initializer",
        "superclass-uses-subclass",
        "swallowed-init-failure",
    ] {
        let outcome = minijvm().arg("check").arg(fixture(name).classes()).run();
        assert_eq!(outcome.code, 3, "{outcome}");
        assert_snapshot!(name, steady(&outcome.stdout));
    }
}

#[test]
fn it_goes_on_past_classes_that_it_cannot_check() {
    let classes = fixture("awkward-first-touches").classes();
    let outcome = minijvm().args(["check", "--timeout", "3"]).arg(classes).run_with_input("input");
    assert_eq!(outcome.stderr, "");
    let without_paths = outcome.stdout.lines().map(|line| line.split(" in java.library.path").next().unwrap());
    assert_snapshot!(without_paths.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_missing_class_or_a_damaged_one_is_not_a_hazard() {
    let classes = compile("public class Main { static int size = Gone.size; } class Gone { static int size = 1; }");
    let folder =
        folder_with(&[("Main.class", fs::read(classes.join("Main.class")).unwrap()), ("Torn.class", vec![0xca])]);
    let report = minijvm().args(["check", "--format", "json"]).arg(folder.path()).succeed();
    let skipped = &serde_json::from_str::<Value>(&report).unwrap()["not_checked"];
    assert_eq!(skipped[0]["reason"], "it lacks a dependency: java.lang.NoClassDefFoundError: Gone");
    assert_eq!(skipped[1]["class"], "Torn");
}

#[test]
fn the_wrong_folder_does_not_pass() {
    let class = fs::read(fixture("constructor-write-lost").classes().join("Ticket.class")).unwrap();
    let outcome = minijvm().arg("check").arg(folder_with(&[("classes/Ticket.class", class)]).path()).run();
    assert!(outcome.code == 2 && outcome.stderr.contains("name the folder above the package"), "{outcome}");
}

#[test]
fn an_input_is_a_jar_a_class_file_or_a_class_name() {
    let (classes, folder) = (fixture("first-touch-decides-result").classes(), tempfile::tempdir().unwrap());
    jar(&folder.path().join("units.jar"), "", &classes);
    let class_file = classes.join("Units.class");
    for input in [&["units.jar"][..], &[class_file.to_str().unwrap()], &["-cp", "units.jar", "Units"]] {
        let outcome = minijvm().args(["check", "--format", "json"]).args(input).current_dir(&folder).run();
        let hazard = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["hazards"][0];
        assert_eq!(
            json!([hazard["kind"], hazard["field"], hazard["first_touch"]]),
            json!(["early-read", "METRE", "Units"])
        );
    }
    for (input, complaint) in [("absent.jar", "does not exist"), ("Absent", "not a file"), (".", "no class files")] {
        let outcome = minijvm().args(["check", input]).run();
        assert!(outcome.code == 2 && outcome.stderr.contains(complaint), "{outcome}");
    }
}
