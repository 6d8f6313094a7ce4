//! `minijvm verify`.

use std::fs;
use std::path::{Path, PathBuf};

use minijvm_testkit::{Outcome, Run, Sources, class_path, compile, minijvm};
use serde_json::{Value, json};

use crate::files::{folder_with, jar};

const LIBRARY: [(&str, &str); 4] = [
    (
        "lib/Api.java",
        "package lib; public class Api { public static int gone, hidden; public static void removed() {} public void flipped() {} }",
    ),
    ("lib/Face.java", "package lib; public interface Face { default void grown() {} }"),
    ("lib/Parent.java", "package lib; public class Parent {} "),
    ("lib/Shape.java", "package lib; public class Shape extends Parent {}"),
];

const NEW_LIBRARY: [(&str, &str); 4] = [
    ("lib/Api.java", "package lib; public abstract class Api { static int hidden; public static void flipped() {} }"),
    ("lib/Face.java", "package lib; public interface Face { void grown(); }"),
    ("lib/Parent.java", "package lib; public final class Parent {}"),
    ("lib/Shape.java", "package lib; public class Shape {}"),
];

const APPLICATION: &str = r#"package app;
import lib.*;
public class App implements Face {
    static { System.out.println("ran"); }
    void use(Api api, Face face) {
        Api.removed();
        Api.gone++;
        Api.hidden = 1;
        api.flipped();
        Runnable later = Api::removed;
        new Api();
        face.grown();
    }
    Parent widen(Shape shape) {
        return shape;
    }
}
class Child extends Parent {}"#;

fn application() -> PathBuf {
    Sources::new([("app/App.java", APPLICATION)]).class_path([Sources::new(LIBRARY).compile()]).compile()
}

fn verify(inputs: &[&Path], dependencies: &[&Path], format: &str) -> Outcome {
    let mut command = minijvm();
    command.args(["verify", "--format", format]).args(inputs);
    if !dependencies.is_empty() {
        command.args(["-cp", &class_path(dependencies)]);
    }
    command.run()
}

fn report(inputs: &[&Path], dependencies: &[&Path], code: i32) -> Value {
    let outcome = verify(inputs, dependencies, "json");
    assert_eq!(outcome.code, code, "{outcome}");
    serde_json::from_str(&outcome.stdout).unwrap()
}

/// The stage, class, line and error of each problem.
fn problems(report: &Value) -> Vec<String> {
    let line = |it: &Value| format!("{} {} {} {}", it["stage"], it["class"], it["line"], it["error"]).replace('"', "");
    report["problems"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_sound_program_is_clean_and_is_not_run() {
    let outcome = verify(&[&application()], &[&Sources::new(LIBRARY).compile()], "text");
    assert_eq!(outcome, Outcome { code: 0, stdout: "Verified 2 classes: no problems\n".into(), stderr: String::new() });
}

#[test]
fn a_changed_library_gives_each_problem_with_its_line() {
    let library = Sources::new(NEW_LIBRARY).compile();
    assert_eq!(
        problems(&report(&[&application()], &[&library], 3)),
        [
            "bytecode app.App 15 java.lang.VerifyError",
            "references app.App null java.lang.AbstractMethodError",
            "references app.App 6 java.lang.NoSuchMethodError",
            "references app.App 7 java.lang.NoSuchFieldError",
            "references app.App 8 java.lang.IllegalAccessError",
            "references app.App 9 java.lang.IncompatibleClassChangeError",
            "references app.App 10 java.lang.NoSuchMethodError",
            "references app.App 11 java.lang.InstantiationError",
            "metadata app.Child null java.lang.IncompatibleClassChangeError",
        ]
    );
    let text = verify(&[&application()], &[&library], "text").stdout;
    assert!(text.contains("error[references]: app.App.use(Llib/Api;Llib/Face;)V (App.java:6, in "), "{text}");
    assert!(
        text.contains("(@1: areturn): Type 'lib/Shape' (current frame, stack[0]) is not assignable to 'lib/Parent'")
    );
}

#[test]
fn absent_classes_are_warnings_by_package() {
    let face = fs::read(Sources::new(LIBRARY).compile().join("lib/Face.class")).unwrap();
    let report = report(&[&application()], &[folder_with(&[("lib/Face.class", face)]).path()], 0);
    let (classes, users) = (["lib.Api", "lib.Parent"], ["app.App", "app.Child"]);
    assert_eq!(report["missing"], json!([{"package": "lib", "classes": classes, "referenced_by": users}]));
    assert_eq!(report["not_checked"], json!([{"class": "app.Child", "reason": "its supertype lib.Parent is missing"}]));
}

#[test]
fn bytecode_is_checked_even_if_a_supertype_is_absent() {
    let read = |name| (name, fs::read(Sources::new(NEW_LIBRARY).compile().join(name)).unwrap());
    let library = folder_with(&["lib/Parent.class", "lib/Shape.class"].map(read));
    let report = report(&[&application().join("app/App.class")], &[library.path()], 3);
    assert_eq!(problems(&report), ["bytecode app.App 15 java.lang.VerifyError"]);
}

#[test]
fn damaged_and_misplaced_files_fail_the_format_stage() {
    let good = fs::read(compile("public class Main {}").join("Main.class")).unwrap();
    let files = [("Cut.class", &good[..40]), ("Main.class", &good), ("other/Main.class", &good), ("Void.class", &[])];
    let folder = folder_with(&files);
    assert_eq!(
        problems(&report(&[folder.path()], &[], 3)),
        [
            "format Cut null java.lang.ClassFormatError",
            "format Void null java.lang.ClassFormatError",
            "format other.Main null java.lang.NoClassDefFoundError",
        ]
    );
    assert_eq!(problems(&report(&[&folder.path().join("Cut.class")], &[], 3)).len(), 1);
}

#[test]
fn a_class_file_is_verified_wherever_it_lies() {
    let (placed, library) = (application().join("app/App.class"), Sources::new(NEW_LIBRARY).compile());
    let folder = folder_with(&[("copy.class", fs::read(&placed).unwrap())]);
    let [placed, copied] = [placed, folder.path().join("copy.class")].map(|file| report(&[&file], &[&library], 3));
    assert_eq!((problems(&placed).len(), problems(&placed)), (8, problems(&copied)));
}

#[test]
fn a_class_on_the_class_path_can_be_named() {
    let (application, library) = (application(), Sources::new(NEW_LIBRARY).compile());
    let named = report(&[Path::new("app.App")], &[&application, &library], 3);
    assert_eq!(problems(&named), problems(&report(&[&application.join("app/App.class")], &[&library], 3)));
}

#[test]
fn a_class_that_another_input_hides_is_still_verified() {
    let first = Sources::new([("app/App.java", "package app; public class App {}")]).compile();
    let report = report(&[&first, &application()], &[&Sources::new(NEW_LIBRARY).compile()], 3);
    assert_eq!((&report["classes"], problems(&report).len()), (&json!(3), 9));
}

#[test]
fn a_multi_release_jar_with_a_module_descriptor_is_ordinary_input() {
    let module = Sources::new([("module-info.java", "module m {}"), ("p/A.java", "package p; class A {}")]).compile();
    let read = |file| fs::read(module.join(file)).unwrap();
    let folder = folder_with(&[
        ("module-info.class", read("module-info.class")),
        ("p/A.class", b"the versioned class replaces this".to_vec()),
        ("META-INF/versions/11/p/A.class", read("p/A.class")),
        ("META-INF/versions/99/p/A.class", b"too new to matter".to_vec()),
    ]);
    let path = folder.path().join("m.jar");
    jar(&path, "Multi-Release: true\n", folder.path());
    assert_eq!(report(&[&path, &module.join("module-info.class")], &[], 0)["classes"], 1);
}

#[test]
fn unreadable_input_is_a_wrong_call() {
    let folder = folder_with(&[("text.jar", "not a jar")]);
    for name in ["text.jar", "absent.jar", "Absent.class"] {
        let outcome = verify(&[&folder.path().join(name)], &[], "text");
        assert!(outcome.code == 2 && outcome.stdout.is_empty() && outcome.stderr.contains(name), "{outcome}");
    }
}
