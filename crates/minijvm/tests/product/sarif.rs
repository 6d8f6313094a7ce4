//! `minijvm check --format sarif`.

use std::fs;

use minijvm_testkit::{Run, Sources, minijvm};
use serde_json::{Value, json};

use crate::explain::fixture;
use crate::project::{EARLY_READ, Project, column};

#[test]
fn sarif_points_at_the_line() {
    let classes = fixture("constructor-write-lost").classes();
    let log: Value =
        serde_json::from_str(&minijvm().args(["check", "--format", "sarif"]).arg(classes).run().stdout).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "lost-write");
    let place = json!({"artifactLocation": {"uri": "Main.java"}, "region": {"startLine": 12}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}

fn run_of(project: &Project, folder: &str, line: &str) -> Value {
    let log = project.command(line).current_dir(project.path(folder)).run().stdout;
    serde_json::from_str::<Value>(&log).unwrap()["runs"][0].take()
}

#[test]
fn a_path_starts_at_the_root_of_the_repository() {
    let project = Project::with(&[("shop.Cart", EARLY_READ)]);
    project.write(".git/HEAD", "");
    fs::create_dir(project.path("a module")).unwrap();
    fs::rename(project.path("src"), project.path("a module/src")).unwrap();
    let expected = json!({
        "artifactLocation": {"uri": "a%20module/src/main/java/shop/Cart.java"},
        "region": {"startLine": 3, "startColumn": 5, "endLine": 3, "endColumn": 39},
    });
    for (folder, input) in [("", "out"), ("a module", "../out"), ("out", ".")] {
        let run = run_of(&project, folder, &format!("check --format sarif {input}"));
        assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], expected, "{folder}");
    }
}

#[test]
fn rules_have_the_texts_that_github_requires() {
    let run = run_of(&Project::with(&[("shop.Cart", EARLY_READ)]), "", "check --format sarif out");
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(rules.iter().any(|rule| rule["id"] == run["results"][0]["ruleId"]));
    for text in
        rules.iter().flat_map(|rule| ["shortDescription", "fullDescription", "help"].map(|key| &rule[key]["text"]))
    {
        assert!((1..=1024).contains(&text.as_str().unwrap().len()), "{text}");
    }
}

#[test]
fn a_fingerprint_follows_its_hazard_when_lines_move() {
    let fingerprints = |body: &str| {
        let run = run_of(&Project::with(&[("shop.A", body), ("shop.B", body)]), "", "check --format sarif out");
        column(&column(&run["results"], "partialFingerprints"), "primaryLocationLineHash")
    };
    let before = fingerprints(EARLY_READ);
    assert_ne!(before[0], before[1]);
    assert_eq!(before, fingerprints(&format!("\n\n{EARLY_READ}")));
}

#[test]
fn a_class_without_debug_information_still_gets_a_place() {
    let classes =
        Sources::new([("Main.java", format!("public class Main {{ {EARLY_READ} }}"))]).flag("-g:none").compile();
    let log = minijvm().args(["check", "--format", "sarif"]).arg(classes).run().stdout;
    let result = &serde_json::from_str::<Value>(&log).unwrap()["runs"][0]["results"][0];
    let place = json!({"artifactLocation": {"uri": "Main.java"}, "region": {"startLine": 1}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}
