//! `minijvm check --format sarif`.

use minijvm_testkit::{Run, minijvm};
use serde_json::{Value, json};

use crate::explain::fixture;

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
