//! `MINIJVM_EXPLAIN`, and `%p` in `--output`.

use std::fs;
use std::process::Stdio;

use minijvm_testkit::Run;

use crate::project::{EARLY_READ, Project};

const VARIABLE: &str = "MINIJVM_EXPLAIN";

#[test]
fn a_plain_run_writes_a_report_named_after_its_process() {
    let project = Project::with(&[("shop.App", EARLY_READ)]);
    let options = "--deny --format json --output 'my report %p.json'";
    let mut child = project.command("-cp out shop.App").env(VARIABLE, options).stderr(Stdio::null()).spawn().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert_eq!(project.json(&format!("my report {}.json", child.id()))["hazards"][0]["field"], "late");
}

#[test]
fn questions_and_subcommands_write_no_report() {
    let project = Project::with(&[("shop.App", "static int one = 1;")]);
    for line in ["-version", "--dry-run -cp out shop.App", "check out", "verify out", "explain -cp out shop.App"] {
        project.command(line).env(VARIABLE, "-o report-%p").succeed();
        assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2, "{line}");
    }
    assert_eq!(project.command("-cp out shop.App").env(VARIABLE, " ").run().stderr, "");
}

#[test]
fn a_bad_value_is_an_error_that_names_the_variable() {
    let project = Project::with(&[("shop.App", "")]);
    for (value, complaint) in [
        ("1", "'1'"),
        ("--format xml", "xml"),
        ("-Xmx1g", "-X"),
        ("-o 'open", "quote"),
        ("--baseline absent.json", "absent.json"),
    ] {
        let outcome = project.command("-cp out shop.App").env(VARIABLE, value).run();
        assert!(
            outcome.code == 1 && outcome.stderr.contains(VARIABLE) && outcome.stderr.contains(complaint),
            "{outcome}"
        );
    }
}
