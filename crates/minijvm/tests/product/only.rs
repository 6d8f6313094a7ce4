//! `--only` on `check` and `explain`.

use serde_json::json;

use crate::project::{EARLY_READ, Project, column};

fn project() -> Project {
    Project::with(&[
        ("app.Main", "static int a = lib.Broken.early + lib.Bridge.b;"),
        ("app.tax.Rate", "public static int c = 3;"),
        ("lib.Bridge", "public static int b = app.tax.Rate.c;"),
        ("lib.Broken", &format!("public {EARLY_READ}")),
    ])
}

#[test]
fn it_narrows_every_format_and_the_exit_code() {
    let project = project();
    for format in ["text", "json", "dot", "html"] {
        let line = format!("explain --deny --loaders --only app.tax --format {format} -cp out app.Main");
        let report = project.exits(0, &line).stderr;
        assert!(report.contains("app.tax.Rate") && !report.contains("Broken"), "{report}");
    }
    for format in ["text", "json", "sarif"] {
        assert!(!project.exits(0, &format!("check --only app --format {format} out")).stdout.contains("Broken"));
    }
    project.exits(3, "check --only app --only lib/* out");
    project.exits(3, "explain --deny --only lib.Broken -cp out app.Main");
}

#[test]
fn a_class_moves_up_to_its_nearest_shown_ancestor() {
    let project = project();
    project.write("order.txt", "app.Main\nlib.Other\napp.tax.Rate\n");
    project.exits(0, "explain --only app --expect order.txt --format json -o report.json -cp out app.Main");
    let shown = &project.json("report.json")["initializations"];
    assert_eq!([column(shown, "parent"), column(shown, "order")], [json!([null, 0]), json!([1, 2])]);
}

#[test]
fn a_hazard_counts_for_the_package_that_reads_too_early() {
    let project = Project::with(&[
        ("app.Reader", "public static int read() { return lib.Table.late; }"),
        ("lib.Table", "static int early = app.Reader.read(); public static int late = 1;"),
    ]);
    assert!(project.exits(3, "check --only app out").stdout.contains("lib.Table.late"));
}

#[test]
fn a_filter_that_matches_nothing_does_not_pass() {
    let project = project();
    assert!(project.exits(2, "check --only app.tex out").stderr.contains("did you mean app.tax?"));
    assert!(project.exits(0, "explain --only ap -cp out app.Main").stderr.contains("--only ap matches no class"));
    project.exits(1, "explain --deny --only ap -cp out app.Main");
}

#[test]
fn a_leak_counts_for_the_package_that_holds_the_loader() {
    let keeps = "public static java.net.URLClassLoader kept = new java.net.URLClassLoader(new java.net.URL[0]);
        static { try { kept.close(); } catch (Exception e) {} }";
    let project = Project::with(&[("app.Main", "static { lib.Cache.kept.getName(); }"), ("lib.Cache", keeps)]);
    for (package, leaks) in [("lib", 1), ("app", 0)] {
        project.exits(0, &format!("explain --loaders --only {package} --format json -o report.json -cp out app.Main"));
        assert_eq!(project.json("report.json")["leaks"].as_array().unwrap().len(), leaks, "{package}");
    }
}
