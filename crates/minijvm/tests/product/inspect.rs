//! `minijvm inspect`.

use std::fs;

use minijvm_testkit::{Run, compile, minijvm};

use crate::files::folder_with;

const SHAPES: &str = r#"
interface Named { String name(); default int rank() { return 1; } }
abstract class Base implements Named { byte flag; long id; public abstract void draw(); }
public class Main extends Base {
    static final int SIDES = 4;
    static final String LABEL = "square\n";
    static int made = 7;
    static { System.out.println("the initializer ran"); }
    Object next;
    public String name() { return LABEL; }
    public void draw() { made += 2; }
    static class Inner {}
}"#;

/// The report, with each run of spaces as one.
fn inspect(arguments: &[&str]) -> String {
    let report = minijvm().args(["inspect", "-cp"]).arg(compile(SHAPES)).args(arguments).succeed();
    report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[track_caller]
fn assert_has(report: &str, passages: &[&str]) {
    for passage in passages {
        assert!(report.contains(passage), "no {passage:?} in\n{report}");
    }
}

#[test]
fn shows_layout_prepared_statics_and_tables_without_initializing() {
    let report = inspect(&["Main"]);
    assert_has(
        &report,
        &[
            "public class Main\nkind instance\nloader app\n",
            "state linked, not initialized\nsuperclasses Base, java.lang.Object\ninherited interfaces Named\n",
            "instance size: 24 bytes",
            "8 8 long id from Base\n16 1 byte flag from Base\n17 3 (padding)\n20 4 java.lang.Object next\n",
            "int SIDES 4 ConstantValue\n",
            "java.lang.String LABEL \"square\\n\" ConstantValue\n",
            "int made 0\n",
            "Main void draw()\n",
            "itable for Named\nindex declared in method\n0 Main java.lang.String name()\n1 Named default int rank()\n",
        ],
    );
    assert!(!report.contains("the initializer ran"));
}

#[test]
fn tells_the_kinds_of_class_apart() {
    for (name, kind) in [
        ("int[]", "primitive array"),
        ("[LMain;", "object array"),
        ("Main.Inner[][]", "object array"),
        ("java.lang.Class", "mirror"),
        ("java.lang.ref.WeakReference", "reference"),
        ("java.net.URLClassLoader", "class loader"),
    ] {
        assert_has(&inspect(&[name]), &[&format!("\nkind {kind}\n")]);
    }
}

#[test]
fn code_adds_the_pool_and_both_forms_of_each_method() {
    let report = inspect(&["--code", "Main"]);
    assert_has(&report, &["Fieldref Main.made:I\n", "public void draw()\nstack 2, locals 1\n", "3 iconst_2\n"]);
    let addition = report.lines().find(|line| line.starts_with("4 iadd")).expect(&report);
    assert_ne!(addition, "4 iadd", "no register form beside it");
}

#[test]
fn an_absent_class_is_a_wrong_call_and_a_broken_one_is_a_finding() {
    let folder = folder_with(&[("Main.class", fs::read(compile(SHAPES).join("Main.class")).unwrap())]);
    let run = |name| minijvm().args(["inspect", "-cp"]).arg(folder.path()).arg(name).run();
    let (absent, broken) = (run("Absent"), run("Main"));
    assert_eq!((absent.code, broken.code), (2, 3), "{absent}{broken}");
    assert_has(&absent.stderr, &["no class Absent"]);
    assert_has(&broken.stdout, &["Main cannot be loaded", "NoClassDefFoundError: Base"]);
}
