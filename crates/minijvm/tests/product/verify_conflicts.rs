//! What `minijvm verify` says about jars that do not fit together, and what it must not take for a problem.

use std::fs;
use std::path::Path;

use minijvm_testkit::{Outcome, Run, Sources, files_under, minijvm};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::files::folder_with;
use crate::inputs::archive;

/// The relative path and the content of each class file in a folder.
pub fn class_files(classes: &Path) -> Vec<(String, Vec<u8>)> {
    let name = |file: &Path| file.strip_prefix(classes).unwrap().display().to_string();
    files_under(classes, "class").iter().map(|file| (name(file), fs::read(file).unwrap())).collect()
}

/// A jar of the class files whose paths start with `prefix`, and of some texts.
pub fn jar_of(classes: &Path, prefix: &str, texts: &[(&str, &str)]) -> Vec<u8> {
    let mut entries: Vec<_> = texts.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
    entries.extend(class_files(classes).into_iter().filter(|(name, _)| name.starts_with(prefix)));
    archive(&entries)
}

pub fn verify(folder: &TempDir, words: &str) -> Outcome {
    minijvm().current_dir(folder).arg("verify").args(words.split(' ')).run()
}

pub fn report(folder: &TempDir, words: &str, code: i32) -> Value {
    let outcome = verify(folder, &format!("--format json {words}"));
    assert_eq!(outcome.code, code, "{outcome}");
    serde_json::from_str(&outcome.stdout).unwrap()
}

const APP: &str = "package app; public class App {
    int call(lib.Sub sub) { return sub.added(); }
    int again(lib.Sub sub) { return sub.added(); }
    Runnable refer() { return lib.Base::helper; }
}";

/// `app.jar` was compiled against `new.jar`. In `old.jar`, `Base` has no members.
fn two_versions(app_manifest: &str) -> TempDir {
    let sub = ("lib/Sub.java", "package lib; public class Sub extends Base {}");
    let base = "package lib; public class Base { public int added() { return 1; } public static void helper() {} }";
    let new = Sources::new([("app/App.java", APP), ("lib/Base.java", base), sub]).compile();
    let old = Sources::new([("lib/Base.java", "package lib; public class Base {}"), sub]).compile();
    folder_with(&[
        ("app.jar", jar_of(&new, "app/", &[("META-INF/MANIFEST.MF", app_manifest)])),
        ("new.jar", jar_of(&new, "lib/", &[])),
        ("copy.jar", jar_of(&new, "lib/", &[])),
        ("old.jar", jar_of(&old, "lib/", &[])),
    ])
}

#[test]
fn classes_that_differ_are_a_warning_for_each_pair_of_jars() {
    let folder = two_versions("");
    let conflicts = &report(&folder, "--strict -cp new.jar:copy.jar:old.jar app.jar", 0)["conflicts"];
    assert_eq!(*conflicts, json!([{"winner": "new.jar", "hidden": "old.jar", "classes": ["lib.Base"]}]));
    let text = verify(&folder, "-cp new.jar:old.jar app.jar").stdout;
    assert!(text.contains("new.jar wins over old.jar, which has a different copy of 1 class\n  lib.Base\n"), "{text}");
}

#[test]
fn a_hidden_copy_that_has_the_member_is_named() {
    let folder = two_versions("");
    let problems = report(&folder, "-cp old.jar:new.jar app.jar", 3)["problems"].take();
    let copies: Vec<_> = problems.as_array().unwrap().iter().map(|it| &it["hidden_copy"]).collect();
    assert_eq!(copies, [&json!({"class": "lib.Base", "winner": "old.jar", "hidden": "new.jar"}); 3]);
    assert_eq!(report(&folder, "-cp old.jar app.jar", 3)["problems"][0].get("hidden_copy"), None);

    let text = verify(&folder, "-cp old.jar:new.jar app.jar").stdout;
    assert_eq!(text.matches("error[").count(), 2, "{text}");
    assert!(text.contains("the lib.Base in new.jar has this member, but the one in old.jar comes first"), "{text}");
    assert!(text.contains("  also in app.App.again (App.java:3, in app.jar)\n"), "{text}");
}

#[test]
fn a_manifests_class_path_comes_before_the_next_jar() {
    let conflict = report(&two_versions("Class-Path: old.jar\n"), "-cp new.jar app.jar", 3)["conflicts"][0].take();
    assert!(
        conflict["winner"].as_str().unwrap().ends_with("/old.jar") && conflict["hidden"] == "new.jar",
        "{conflict}"
    );
}

#[test]
fn both_jars_of_a_sealed_package_are_named() {
    let classes = Sources::new([("p/A.java", "package p; class A {} class B {} class B2 {}")]).compile();
    for manifest in ["Sealed: true\n", "Manifest-Version: 1.0\n\nName: p/\nSealed: true\n"] {
        let sealed = jar_of(&classes, "p/A", &[("META-INF/MANIFEST.MF", manifest)]);
        let folder = folder_with(&[("sealed.jar", sealed), ("patch.jar", jar_of(&classes, "p/B", &[]))]);
        for (words, errors) in
            [("sealed.jar patch.jar", 1), ("patch.jar sealed.jar", 1), ("-cp sealed.jar patch.jar", 0)]
        {
            let text = verify(&folder, words).stdout;
            let mentions = text.matches("sealed.jar seals package p, which also has classes in patch.jar").count();
            assert_eq!((text.matches("error[").count(), mentions), (errors, 1), "{text}");
        }
        let split = json!([{"package": "p", "sealed_by": "sealed.jar", "also_in": ["patch.jar"]}]);
        assert_eq!(report(&folder, "sealed.jar patch.jar", 3)["sealed_packages"], split);
    }
}

#[test]
fn a_service_file_must_name_providers() {
    let source = "package p; public interface S {
        class Good implements S {} class Stranger {} abstract class Partial implements S {}
        class Needy implements S { public Needy(int size) {} }
    } class Shy implements S { public Shy() {} }";
    let lines = "# all\r\n p.S$Good\t# fine\r\n\r\nold.Csv\r\np.S$Stranger\np.S$Partial\np.S$Needy\np.Shy\ntwo words";
    let files = [
        ("META-INF/services/p.S", lines),
        ("META-INF/services/java.lang.Runnable", "\u{feff}# saved by an editor"),
        ("META-INF/services/optional.Service", "p.S$Stranger\nkey=value\nword"),
    ];
    let folder = folder_with(&[("app.jar", jar_of(&Sources::new([("p/S.java", source)]).compile(), "", &files))]);
    let services = report(&folder, "--strict app.jar", 3)["services"].take();
    let line = |it: &Value| format!("{} {} {}", it["line"], it["provider"], it["reason"]).replace('"', "");
    assert_eq!(
        services.as_array().unwrap().iter().map(line).collect::<Vec<_>>(),
        [
            "4 old.Csv is missing",
            "5 p.S$Stranger is not a subtype of p.S",
            "6 p.S$Partial is abstract",
            "7 p.S$Needy has no public constructor without parameters",
            "8 p.Shy is not public",
            "9 two words is not the name of a class",
            "1  follows a byte order mark; save the file as UTF-8 without one",
        ]
    );
    let outcome = verify(&folder, "app.jar");
    let warning = "warning: META-INF/services/p.S:4 (in app.jar): old.Csv is missing\n";
    assert!(outcome.code == 0 && outcome.stdout.contains(warning), "{outcome}");

    let only_unfit = jar_of(&Sources::new([("p/S.java", source)]).compile(), "", &[(files[0].0, "p.S$Needy")]);
    assert_eq!(report(&folder_with(&[("app.jar", only_unfit)]), "--strict app.jar", 0)["services"][0]["line"], 1);
}

#[test]
fn the_users_of_a_missing_class_are_named() {
    let folder = two_versions("");
    let first = json!({"missing": "lib.Base", "class": "app.App", "input": "app.jar", "file": "App.java", "line": 4,
        "method": "refer()Ljava/lang/Runnable;"});
    let uses = report(&folder, "app.jar", 0)["missing_uses"].take();
    assert_eq!((&uses[0], uses.as_array().unwrap().len()), (&first, 3));
    let text = verify(&folder, "app.jar").stdout;
    assert!(text.contains("    Sub is used by app.App.call (App.java:2, in app.jar)\n"), "{text}");
}

#[test]
fn a_bridge_to_an_abstract_method_is_a_problem_only_if_a_class_inherits_it() {
    let base = |body: &str| format!("package p; public abstract class Base {{ {body} }}");
    let subclasses = "package p; abstract class Middle extends Base implements java.util.function.Supplier<String> {}
        class Own extends Middle { public String get() { return null; } }
        class Heir extends Middle {}";
    let before =
        Sources::new([("p/Base.java", &*base("public String get() { return null; }")), ("p/M.java", subclasses)]);
    let after = Sources::new([("p/Base.java", base("public abstract String get();"))]).compile();
    let before = before.compile();
    let [middle, own, heir] = ["Middle", "Own", "Heir"].map(|class| jar_of(&before, &format!("p/{class}"), &[]));
    let folder =
        folder_with(&[("b.jar", jar_of(&after, "", &[])), ("m.jar", middle), ("own.jar", own), ("heir.jar", heir)]);
    report(&folder, "b.jar m.jar own.jar", 0);
    let problems = report(&folder, "b.jar m.jar heir.jar", 3)["problems"].take();
    let is_bridge = |it: &Value| it["class"] == "p.Middle" && it["method"] == "get()Ljava/lang/Object;";
    assert!(problems.as_array().unwrap().iter().any(is_bridge), "{problems}");
}

#[test]
fn a_nest_whose_host_lacks_a_supertype_lacks_only_that() {
    let source = "package p; public class Host extends Gone {
        static class A { private int secret; }
        static class B { int peek(A a) { return a.secret; } }
    } class Gone {}";
    let folder = folder_with(&[("app.jar", jar_of(&Sources::new([("p/Host.java", source)]).compile(), "p/Host", &[]))]);
    assert_eq!(report(&folder, "app.jar", 0)["missing"][0]["referenced_by"], json!(["p.Host", "p.Host$B"]));

    let message = "(Nest host resolution of p.Host$B with host p.Host failed: java.lang.NoClassDefFoundError: p/Gone)";
    let of_the_first_release = json!({
        "version": 1,
        "problems": [{"class": "p.Host$B", "input": "app.jar", "stage": "references",
            "error": "java.lang.IllegalAccessError", "message": message}],
        "missing": [{"package": "p", "classes": ["p.Gone"], "referenced_by": ["p.Host"]}],
        "not_checked": [{"class": "p.Host", "reason": "its supertype p.Gone is missing"}],
    });
    fs::write(folder.path().join("known.json"), of_the_first_release.to_string()).unwrap();
    report(&folder, "--strict --baseline known.json app.jar", 0);
}

#[test]
fn a_jar_that_the_jdk_cannot_read_does_not_pass() {
    let classes = Sources::new([("p/A.java", "package p; class A {}")]).compile();
    let folder = folder_with(&[
        ("bad.jar", jar_of(&classes, "", &[("META-INF/MANIFEST.MF", "no colon here\n")])),
        ("good.jar", jar_of(&classes, "", &[])),
        ("torn.jar", b"PK".to_vec()),
    ]);
    let outcome = verify(&folder, "bad.jar");
    assert!(outcome.code == 2 && outcome.stderr.contains("the JDK cannot read p.A from bad.jar"), "{outcome}");
    let outcome = verify(&folder, "-cp torn.jar good.jar");
    assert!(outcome.code == 0 && outcome.stdout.contains("warning: cannot read torn.jar"), "{outcome}");
}
