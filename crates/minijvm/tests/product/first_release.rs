//! What users wrote or stored with the first release, against today's build. The reports in `first-release/` are that
//! release's own output, but for a folder's path, and it gives the exit codes listed there. Nothing in that folder is ever brought up to date.

use std::fs;
use std::os::unix::fs::symlink;

use minijvm_testkit::{Fixture, Run, Sources};
use serde_json::Value;

use crate::files::{ECHO, echo_class, jar};
use crate::project::{EARLY_READ, Project};

const ORDER: &str = include_str!("first-release/order.txt");

/// The files that the command lines name.
fn project() -> Project {
    let project = Project::with(&[
        ("shop.Early", &format!("{EARLY_READ} static int other = Later.one;")),
        ("shop.Later", "static int one = 1;"),
        ("shop.Throws", "static { if (true) throw new IllegalStateException(); }"),
        ("shop.Exits", "static { System.exit(7); }"),
        ("shop.Asserts", "static { assert false; }"),
    ]);
    project.write("out/Main.class", echo_class());
    project.write("Main.java", ECHO);
    project.write("script", ECHO);
    project.write("options", "-cp out -Dgreeting=\"two words\"");
    project.write("order.txt", ORDER);
    let from_windows = format!("\u{feff}{ORDER}").replace('\n', "\r\n");
    project.write("order-from-windows.txt", Vec::from_iter(from_windows.encode_utf16().flat_map(u16::to_le_bytes)));
    project.write("broken/Main.class", &echo_class()[..100]);
    fs::create_dir(project.path("empty")).unwrap();
    jar(&project.path("lib/app.jar"), "Main-Class: Main\n", &minijvm_testkit::compile(ECHO));
    let start = r#"package app; public class Start {
        public static void main(String[] arguments) { System.out.println("in " + Start.class.getModule().getName()); }
    }"#;
    let module = Sources::new([("module-info.java", "module app {}"), ("app/Start.java", start)]);
    jar(&project.path("mods/app.jar"), "Manifest-Version: 1.0\n", &module.compile());
    project
}

#[test]
fn its_command_lines_give_the_same_exit_codes() {
    let project = project();
    let lines = include_str!("first-release/command-lines.txt").lines();
    let mut broken = Vec::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (code, rest) = line.split_once(' ').unwrap();
        let (arguments, printed) = rest.split_once(" => ").unwrap_or((rest, ""));
        let outcome = project.command(arguments).run();
        if outcome.code.to_string() != code || !(outcome.stdout.contains(printed) || outcome.stderr.contains(printed)) {
            broken.push(format!("{line}\n{outcome}"));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

/// A fixture in `diagnose/`, the command that reported on it, and its exit code once the findings are known. No baseline
/// excuses an unexpected order, an uncaught exception or a proven deadlock.
const REPORTS: [(&str, &str, i32); 7] = [
    ("early-read-through-cycle", "explain --why Tariff --why Absent --loaders --expect order.txt -cp classes Main", 3),
    ("constructor-write-lost", "explain -cp classes Main", 0),
    ("swallowed-init-failure", "explain -cp classes Main", 1),
    ("lambda-thread-joined-in-initializer", "explain -cp classes Main", 3),
    ("superclass-uses-subclass", "check classes", 0),
    ("first-touch-decides-result", "check classes", 0),
    ("early-read-through-cycle", "verify damaged", 0),
];

/// A folder to run that command in. Its `known.json` is the stored report.
fn project_of(fixture: &str, command: &str) -> Project {
    let project = Project::with(&[("shop.Empty", "")]);
    let classes = Fixture::named(&format!("diagnose/{fixture}")).classes();
    symlink(&classes, project.path("classes")).unwrap();
    project.write("order.txt", "Tariff\nAbsent\n");
    project.write("damaged/Main.class", fs::read(classes.join("Main.class")).unwrap());
    project.write("damaged/Cut.class", &echo_class()[..100]);
    let subcommand = command.split(' ').next().unwrap();
    let stored = format!("{}/tests/product/first-release/{subcommand}-{fixture}.json", env!("CARGO_MANIFEST_DIR"));
    fs::copy(stored, project.path("known.json")).unwrap();
    project
}

/// Fields whose values may change: wording, times, paths, and how many classes the JDK boots with.
const FREE_FIELDS: [&str; 9] =
    ["message", "text", "label", "reason", "notes", "start_us", "duration_us", "source", "classes_defined"];

/// Lists the places where `new` lacks or changes something that `old` has.
fn find_losses(old: &Value, new: &Value, path: &str, losses: &mut Vec<String>) {
    let is_free = FREE_FIELDS.iter().any(|field| path.ends_with(&format!("/{field}")));
    match (old, new) {
        _ if is_free && std::mem::discriminant(old) == std::mem::discriminant(new) => {}
        (Value::Object(old), Value::Object(new)) => {
            for (field, value) in old {
                match new.get(field) {
                    Some(found) => find_losses(value, found, &format!("{path}/{field}"), losses),
                    None => losses.push(format!("{path}/{field} is gone")),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                find_losses(old, new, &format!("{path}/{index}"), losses);
            }
        }
        _ if old == new => {}
        _ => losses.push(format!("{path} was {old}, and is {new}")),
    }
}

#[test]
fn reports_still_have_all_that_its_reports_had() {
    let mut losses = Vec::new();
    for (fixture, command, _) in REPORTS {
        let project = project_of(fixture, command);
        project.command(&command.replacen(' ', " --format json -o new.json ", 1)).run();
        find_losses(&project.json("known.json"), &project.json("new.json"), fixture, &mut losses);
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
}

#[test]
fn its_reports_are_baselines() {
    for (fixture, command, code) in REPORTS {
        let project = project_of(fixture, command);
        project.exits(code, &command.replacen(' ', " --baseline known.json --format json -o new.json ", 1));
        let report = project.json("new.json");
        let findings = report.get("hazards").unwrap_or(&report["problems"]).as_array().unwrap();
        assert!(!findings.is_empty() && findings.iter().all(|finding| finding["known"] == true), "{report:#}");
        assert_eq!(report["gone"], Value::Array(Vec::new()), "{fixture}");
    }
}
