//! The inputs that `check` and `verify` share: applications' archives, folders of jars, wildcards and modules.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Stdio;

use minijvm_testkit::{Outcome, Run, Sources, minijvm};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::files::folder_with;

const EARLY_READ: &str = "static int early = read(); static int late = 1; static int read() { return late; }";

/// A zip file with these entries, stored in this order.
pub fn archive(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        archive.start_file(name.as_ref(), stored).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A jar of `lib.Util`, which has these members and an early read.
fn library(members: &str) -> Vec<u8> {
    let source = format!("package lib; public class Util {{ {members} {EARLY_READ} }}");
    let classes = Sources::new([("lib/Util.java", &*source)]).compile();
    archive(&[("lib/Util.class", fs::read(classes.join("lib/Util.class")).unwrap())])
}

const WITH_HELP: &str = "public static int help() { return 1; }";

/// `shop.App`, which has an early read, and whose initializer calls `Util.help`.
fn application() -> Vec<u8> {
    let app = format!("package shop; public class App {{ static int help = lib.Util.help(); {EARLY_READ} }}");
    let util = format!("package lib; public class Util {{ {WITH_HELP} }}");
    let classes = Sources::new([("shop/App.java", &*app), ("lib/Util.java", &*util)]).compile();
    fs::read(classes.join("shop/App.class")).unwrap()
}

/// Runs in `folder`, and sees that no temporary file is left or named.
fn run(folder: impl AsRef<Path>, words: &[&str]) -> Outcome {
    let temporary = tempfile::tempdir().unwrap();
    let outcome = minijvm().current_dir(folder.as_ref()).env("TMPDIR", temporary.path()).args(words).run();
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0, "{outcome}");
    assert!(!outcome.to_string().contains(temporary.path().to_str().unwrap()), "{outcome}");
    outcome
}

fn report(folder: impl AsRef<Path>, command: &str, input: &str) -> Value {
    let outcome = run(folder, &[command, "--format", "json", input]);
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome}"))
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap()).collect()
}

#[test]
fn an_application_is_read_packed_or_exploded() {
    for (top, lib) in [("BOOT-INF", "lib"), ("WEB-INF", "lib"), ("WEB-INF", "lib-provided")] {
        let (app, util) = (format!("{top}/classes/shop/App.class"), format!("{top}/{lib}/util.jar"));
        let files = [(&*app, application()), (&*util, library(WITH_HELP)), ("static/Applet.class", application())];
        let behind_script = [b"#!/bin/sh\nexit\n".to_vec(), archive(&files)].concat();
        let (packed, exploded) = (folder_with(&[("app.war", behind_script)]), folder_with(&files));
        for (folder, input) in [(&packed, "app.war"), (&exploded, ".")] {
            assert_eq!(run(folder, &["verify", input]).stdout, "Verified 2 classes: no problems\n");
            let checked = report(folder, "check", input);
            assert!(each(&checked["hazards"], "class").contains(&"shop.App"), "{checked}");
            assert_eq!((&checked["checked"], &checked["not_checked"]), (&json!(1), &json!([])));
        }
    }
}

#[test]
fn nested_things_are_named_by_their_place() {
    let torn = archive(&[("Torn.class", [0xca])]);
    let files = [
        ("BOOT-INF/classes/shop/App.class", application()),
        ("BOOT-INF/lib/a.jar", library("")),
        ("BOOT-INF/lib/b.jar", torn),
    ];
    let folder = folder_with(&[("app.jar", archive(&files)), ("bad.war", archive(&[("WEB-INF/lib/x.jar", "text")]))]);
    let inputs = ["app.jar!/BOOT-INF/lib/b.jar", "app.jar!/BOOT-INF/classes"];
    assert_eq!(each(&report(&folder, "verify", "app.jar")["problems"], "input"), inputs);
    for command in ["check", "verify"] {
        let outcome = run(&folder, &[command, "bad.war"]);
        assert!(outcome.code == 2 && outcome.stderr.contains("bad.war!/WEB-INF/lib/x.jar: it is damaged"), "{outcome}");
    }
}

#[test]
fn libraries_come_in_the_order_of_the_index_or_else_of_the_archive() {
    let old_first = "\u{feff}- \"BOOT-INF/lib/old.jar\"\r\n- \"BOOT-INF/lib/recent.jar\" \r\n";
    for (index, code) in [("", 0), (old_first, 3), ("- \"old.jar\"\n", 3)] {
        let files = [
            ("BOOT-INF/classes/shop/App.class", application()),
            ("BOOT-INF/lib/recent.jar", library(WITH_HELP)),
            ("BOOT-INF/lib/old.jar", library("")),
            ("BOOT-INF/classpath.idx", index.into()),
        ];
        assert_eq!(run(folder_with(&[("app.jar", archive(&files))]), &["verify", "app.jar"]).code, code, "{index}");
    }
}

#[test]
fn classes_at_the_root_count_unless_they_are_a_launcher() {
    for (manifest, subject, verified) in
        [("Main-Class: shop.App\n", "shop.App", 2), ("Start-Class: X\n", "lib.Util", 1)]
    {
        let files = [
            ("META-INF/MANIFEST.MF", manifest.into()),
            ("shop/App.class", application()),
            ("WEB-INF/lib/util.jar", library(WITH_HELP)),
        ];
        let folder = folder_with(&[("app.war", archive(&files))]);
        let checked = report(&folder, "check", "app.war");
        assert!(checked["checked"] == 1 && each(&checked["hazards"], "class").contains(&subject), "{checked}");
        assert_eq!(report(&folder, "verify", "app.war")["classes"], verified);
    }
}

#[test]
fn a_folder_of_jars_and_a_wildcard_stand_for_the_jars() {
    let folder = folder_with(&[
        ("lib/app.jar", archive(&[("shop/App.class", application())])),
        ("lib/texts.jar", archive(&[("a.txt", "a")])),
        ("lib/util.jar", library(WITH_HELP)),
    ]);
    for input in ["lib", "lib/*", "."] {
        assert_eq!(run(&folder, &["verify", input]).stdout, "Verified 2 classes: no problems\n");
        assert_eq!(report(&folder, "check", input)["checked"], 2);
    }
    let mixed = folder_with(&[("shop/App.class", application()), ("util.jar", library(WITH_HELP))]);
    assert!(run(&mixed, &["verify", "."]).stderr.contains("its jars are left out; add './*'"));
}

#[test]
fn an_input_without_a_class_is_an_error() {
    let texts = archive(&[("a.txt", "a")]);
    let folder = folder_with(&[
        ("util.jar", library("")),
        ("empty.war", archive(&[("WEB-INF/lib/texts.jar", &texts), ("WEB-INF/classes/a.txt", &texts)])),
        ("lib/texts.jar", texts),
        ("docs/a.txt", Vec::new()),
    ]);
    for command in ["check", "verify"] {
        for input in ["empty.war", "lib/texts.jar", "lib", "lib/*", "docs", "docs/*", "java.se"] {
            let outcome = run(&folder, &[command, "util.jar", input]);
            assert!(outcome.code == 2 && outcome.stderr.starts_with(&format!("error: {input} ")), "{outcome}");
        }
    }
}

#[test]
fn a_module_of_the_jdk_comes_after_a_file_or_class_of_its_name() {
    let verified = report(tempfile::tempdir().unwrap(), "verify", "java.sql");
    assert!(verified["classes"].as_u64().unwrap() > 50, "{verified}");
    assert_eq!((&verified["problems"], &verified["not_checked"]), (&json!([]), &json!([])));
    assert_eq!(report(folder_with(&[("java.sql", library(""))]), "verify", "java.sql")["classes"], 1);
    let class = Sources::new([("jdk/jartool.java", "package jdk; class jartool {}")]).compile();
    assert_eq!(report(class, "verify", "jdk.jartool")["classes"], 1);
}

#[test]
fn no_entry_is_written_outside_the_temporary_folder() {
    let outside = tempfile::tempdir().unwrap();
    let absolute = format!("WEB-INF/classes/{}/Out.class", outside.path().display());
    for name in ["WEB-INF/classes/../../Out.class", &absolute] {
        let outcome = run(folder_with(&[("app.war", archive(&[(name, application())]))]), &["verify", "app.war"]);
        assert!(outcome.code == 2 && outcome.stderr.contains("leads out of its folder"), "{outcome}");
    }
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_archive_is_held_to_the_limit_and_to_the_sizes_that_it_claims() {
    for (size, complaint) in [(3u32 << 30, "more than the limit of 2 GiB"), (10, "its size is not the 10 bytes")] {
        let mut war = archive(&[("WEB-INF/classes/shop/App.class", application())]);
        let record = war.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
        war[record + 24..record + 28].copy_from_slice(&size.to_le_bytes());
        let outcome = run(folder_with(&[("app.war", war)]), &["verify", "app.war"]);
        assert!(outcome.code == 2 && outcome.stderr.contains(complaint), "{outcome}");
    }
}

#[test]
fn a_full_disk_is_an_error() {
    let folder = folder_with(&[("app.war", archive(&[("WEB-INF/lib/util.jar", library(""))]))]);
    let temporary = tempfile::tempdir().unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -f 0; exec \"$0\" verify app.war"]).arg(minijvm().get_program());
    let output = shell.current_dir(&folder).env("TMPDIR", temporary.path()).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && stderr.contains("cannot unpack app.war!/WEB-INF/lib"), "{stderr}");
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_signal_leaves_no_file_behind() {
    let folder = folder_with(&[("app.war", archive(&[("WEB-INF/lib/util.jar", library(""))]))]);
    // With no reader, the command stays at opening its output.
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    let temporary = tempfile::tempdir().unwrap();
    let mut command = minijvm();
    command.current_dir(&folder).env("TMPDIR", temporary.path()).args(["verify", "-o", "pipe", "app.war"]);
    let mut child = command.stdin(Stdio::null()).spawn().unwrap();
    while temporary.path().read_dir().unwrap().count() == 0 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    // SAFETY: `kill` has no preconditions.
    unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
    assert_eq!(child.wait().unwrap().code(), Some(128 + libc::SIGTERM));
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}
