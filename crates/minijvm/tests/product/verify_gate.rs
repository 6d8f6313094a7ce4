//! `minijvm verify` as a gate: `--strict`, `--only`, `--baseline` and `--source-path`.

use std::fs;

use minijvm_testkit::{Run, Sources, minijvm};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::files::folder_with;
use crate::inputs::archive;
use crate::verify_conflicts::{class_files, jar_of, report, verify};

const CALL: &str = "package app; class Call { void run() { lib.Api.removed(); } }";
const MOVED_CALL: &str = "package app;\n\nclass Call { void run() { System.gc(); lib.Api.removed(); } }";
const OTHER_CALL: &str = "package app.other; class Other { void run() { lib.Api.removed(); } }";
const USE: &str = "package app.uses; class Use { Object make() { return new lib.Gone(); } }";
const HEIR: &str = "package app.heirs; class Heir extends lib.Gone {}";
const SOUND: &str = "package app.sound; class Sound {}";

/// A jar of `sources`, and of a library that has since lost the method `Api.removed` and the class `Gone`.
fn application(sources: &[&str]) -> Vec<u8> {
    let before = Sources::new([
        ("lib/Api.java", "package lib; public class Api { public static void removed() {} }"),
        ("lib/Gone.java", "package lib; public class Gone {}"),
    ]);
    let file_name =
        |source: &str| format!("{}.java", source.split("class ").nth(1).unwrap().split(' ').next().unwrap());
    let files = sources.iter().map(|&source| (file_name(source), source));
    let after = Sources::new([("Api.java", "package lib; public class Api {}")]).compile();
    let classes = Sources::new(files).class_path([before.compile()]).compile();
    archive(&[class_files(&classes), class_files(&after)].concat())
}

fn with_jars(jars: &[(&str, &[&str])]) -> TempDir {
    folder_with(&jars.iter().map(|&(name, sources)| (name, application(sources))).collect::<Vec<_>>())
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

#[test]
fn strict_fails_on_a_class_that_is_missing_or_not_checked() {
    let folder = with_jars(&[("use.jar", &[USE]), ("sound.jar", &[SOUND])]);
    let shadowed = Sources::new([("Row.java", "package javax.sql; class Row {}")]).release(8).compile();
    fs::write(folder.path().join("jdk.jar"), jar_of(&shadowed, "", &[])).unwrap();
    for (jar, code) in [("use.jar", 3), ("jdk.jar", 3), ("sound.jar", 0)] {
        assert_eq!((verify(&folder, jar).code, verify(&folder, &format!("--strict {jar}")).code), (0, code), "{jar}");
    }
}

#[test]
fn only_narrows_the_report_and_the_exit_code() {
    let folder = with_jars(&[("app.jar", &[CALL, OTHER_CALL, USE, HEIR, SOUND])]);
    assert_eq!(verify(&folder, "--strict --only app.sound app.jar").stdout, "Verified 1 class: no problems\n");
    assert_eq!(
        each(&report(&folder, "--only app app.jar", 3)["problems"], "class"),
        json!(["app.Call", "app.other.Other"])
    );
    let narrowed = report(&folder, "--only app.Call --only app.uses app.jar", 3);
    assert_eq!((each(&narrowed["problems"], "class"), &narrowed["classes"]), (json!(["app.Call"]), &json!(2)));
    assert_eq!(
        (each(&narrowed["missing_uses"], "class"), &narrowed["not_checked"]),
        (json!(["app.uses.Use"]), &json!([]))
    );
    let outcome = verify(&folder, "--only app --only app.sund app.jar");
    assert!(outcome.code == 2 && outcome.stderr.contains("app.sund matches no class"), "{outcome}");
}

#[test]
fn a_finding_stays_known_when_it_moves_and_a_new_one_fails() {
    let folder = with_jars(&[
        ("app-1.jar", &[CALL, USE]),
        ("app-2.jar", &[MOVED_CALL, USE]),
        ("call.jar", &[CALL, USE, OTHER_CALL]),
        ("heir.jar", &[CALL, USE, HEIR]),
    ]);
    verify(&folder, "--format json -o known.json app-1.jar");
    let same = report(&folder, "--strict --baseline known.json app-2.jar", 0);
    assert_eq!(
        ["problems", "missing", "missing_uses"].map(|list| each(&same[list], "known")),
        [(); 3].map(|()| json!([true]))
    );
    assert_eq!(same["gone"], json!([]));
    assert_eq!(each(&report(&folder, "--baseline known.json call.jar", 3)["problems"], "known"), json!([true, null]));
    let text = verify(&folder, "--baseline known.json call.jar").stdout;
    assert!(!text.contains("app.Call") && text.ends_with(": 1 new problem, 1 known, 1 known warning\n"), "{text}");
    report(&folder, "--baseline known.json heir.jar", 0);
    report(&folder, "--strict --baseline known.json heir.jar", 3);
}

#[test]
fn gone_findings_are_listed_once_and_are_new_if_they_return() {
    let folder = with_jars(&[("before.jar", &[CALL, OTHER_CALL, HEIR]), ("after.jar", &[CALL])]);
    verify(&folder, "--format json -o known.json before.jar");
    let text = verify(&folder, "--baseline known.json after.jar").stdout;
    assert!(text.contains("gone: app.other.Other.run()V: java.lang.NoSuchMethodError"), "{text}");
    assert_eq!(report(&folder, "--only app.Call --baseline known.json before.jar", 0)["gone"], json!([]));

    assert_eq!(verify(&folder, "--format text --baseline known.json -o known.json after.jar").code, 2);
    assert_eq!(verify(&folder, "--format json --baseline known.json -o known.json after.jar").code, 0);
    let stored: Value = serde_json::from_slice(&fs::read(folder.path().join("known.json")).unwrap()).unwrap();
    assert_eq!(each(&stored["gone"], "kind"), json!(["problem", "missing", "not-checked"]));
    assert_eq!(report(&folder, "--baseline known.json after.jar", 0)["gone"], json!([]));
    report(&folder, "--baseline known.json before.jar", 3);
}

#[test]
fn a_report_of_the_first_release_is_a_baseline() {
    let stored = json!({
        "version": 1,
        "classes": 4,
        "problems": [{"class": "app.Call", "input": "old.jar", "stage": "references", "file": "Call.java", "line": 9,
            "method": "run()V", "offset": 7, "error": "java.lang.NoSuchMethodError", "message": "'void lib.Api.removed()'"}],
        "missing": [{"package": "lib", "classes": ["lib.Gone"], "referenced_by": ["app.heirs.Heir", "app.uses.Use"]}],
        "not_checked": [{"class": "app.heirs.Heir", "reason": "its supertype lib.Gone is missing"}],
        "warnings": [],
    });
    let as_powershell_saves = format!("\u{feff}{stored:#}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_with(&[("app.jar", application(&[CALL, USE, HEIR])), ("known.json", as_powershell_saves)]);
    assert_eq!(report(&folder, "--strict --baseline known.json app.jar", 0)["gone"], json!([]));
}

#[test]
fn a_wrong_baseline_is_refused() {
    let folder = with_jars(&[("app.jar", &[SOUND])]);
    let of_check = minijvm().current_dir(&folder).args(["check", "--format", "json", "app.jar"]).succeed();
    let whole = verify(&folder, "--format json app.jar").stdout;
    for (content, complaint) in [
        (&*of_check, "a report of `check` or `explain`"),
        (&whole[..whole.len() / 2], "not a whole JSON report"),
        ("{\"version\": 1}", "missing field `problems`"),
        ("", "it is empty"),
    ] {
        fs::write(folder.path().join("known.json"), content).unwrap();
        let outcome = verify(&folder, "--baseline known.json -o known.json app.jar");
        assert!(outcome.code == 2 && outcome.stderr.contains(complaint), "{outcome}");
        assert_eq!(fs::read_to_string(folder.path().join("known.json")).unwrap(), content);
    }
    assert_eq!(verify(&folder, "--baseline absent.json app.jar").code, 2);
}

#[test]
fn a_problem_shows_its_source_line() {
    let folder = folder_with(&[("app.jar", application(&[CALL])), ("odd/place/app/Call.java", CALL.into())]);
    let quote = format!("\n  1 | {CALL}\n");
    assert!(!verify(&folder, "app.jar").stdout.contains(&quote));
    assert!(verify(&folder, "--source-path odd/place app.jar").stdout.contains(&quote));
}
