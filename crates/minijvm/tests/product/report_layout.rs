//! How reports are laid out: source lines, big runs and narrow terminals.

use std::fs;

use minijvm_testkit::{Run, compile, minijvm};

use crate::files::jar;
use crate::project::{EARLY_READ, Project};

#[test]
fn a_place_has_its_source_line_if_the_source_is_found() {
    let body = EARLY_READ.replace("late; }", "late; } // <b>\x1b[2J");
    let project = Project::with(&[("shop.Cart", &body)]);
    let line = r"3 | static int read() { return late; } // <b>\u{1b}[2J";
    assert!(project.exits(3, "check out").stdout.contains(line));
    let page = project.exits(0, "explain --format html -cp out shop.Cart").stderr;
    assert!(page.contains(&line.replace("<b>", "&lt;b&gt;")), "{page}");

    fs::rename(project.path("src/main/java"), project.path("elsewhere")).unwrap();
    assert!(!project.exits(3, "check out").stdout.contains(" | "));
    assert!(project.exits(3, "check --source-path out:elsewhere out").stdout.contains(line));
    assert!(project.exits(2, "check --source-path absent out").stderr.contains("absent is not a folder"));
}

/// A class of the user's, with a hazard, which starts 300 classes in `library.jar`.
fn big_run() -> Project {
    let parts: String =
        (0..299).map(|index| format!("static class P{index} {{}} static {{ new P{index}(); }}")).collect();
    let main = format!("static Object library = new org.example.library.Library(); {EARLY_READ}");
    let project = Project::with(&[
        ("com.example.accounting.receivables.invoices.Main", &main),
        ("org.example.library.Library", &parts),
    ]);
    fs::create_dir(project.path("library")).unwrap();
    fs::rename(project.path("out/org"), project.path("library/org")).unwrap();
    jar(&project.path("library.jar"), "", &project.path("library"));
    project
}

const BIG_RUN: &str = "-cp out:library.jar com.example.accounting.receivables.invoices.Main";

#[test]
fn a_big_run_leads_with_its_hazards_and_folds_its_jars() {
    let project = big_run();
    let text = project.exits(0, &format!("explain {BIG_RUN}")).stderr;
    assert!(text.starts_with("\nwarning:") && text.lines().count() < 25, "{text}");
    assert!(text.contains("invoices.Main   launch") && text.contains("library.jar   300 classes"), "{text}");
    assert!(text.ends_with("301 classes initialized, 1 hazard\n"), "{text}");
    for option in ["--only org.example", "--all", "--format json", "--format html"] {
        assert!(project.exits(0, &format!("explain {option} {BIG_RUN}")).stderr.contains("Library$P298"), "{option}");
    }
}

#[test]
fn lines_stay_within_the_columns() {
    let project = big_run();
    for line in [format!("explain --all --loaders {BIG_RUN}"), "check -cp library.jar out".into(), "verify out".into()]
    {
        let outcome = project.command(&line).env("COLUMNS", "60").run();
        let report = outcome.stdout + &outcome.stderr;
        assert!(report.contains("example"), "{report}");
        assert_eq!(report.lines().find(|line| line.chars().count() > 60), None);
    }
}

#[test]
fn a_report_grows_linearly_with_a_chain() {
    let link = |index| format!("class C{index} {{ static int n = C{}.n + 1; }}", index + 1);
    let main = "public class Main { public static void main(String[] a) throws Exception { Class.forName(a[0]); } }";
    let classes =
        compile(&format!("{main} {} class C1800 {{ static int n; }}", String::from_iter((1000..1800).map(link))));
    for format in ["text", "json", "dot", "html"] {
        let size = |first: &str| {
            let outcome = minijvm()
                .args(["explain", "-Xss64m", "--format", format, "-cp"])
                .arg(&classes)
                .args(["Main", first])
                .run();
            assert!(outcome.code == 0 && outcome.stderr.contains("C1800"), "{outcome}");
            outcome.stderr.len()
        };
        let (half, whole) = (size("C1400"), size("C1000"));
        assert!(whole < half * 22 / 10, "{format}: {half} and {whole} bytes");
    }
}

#[test]
fn a_hidden_class_comes_from_no_jar_or_folder() {
    let defines = r#"static { try {
        byte[] bytes = App.class.getResourceAsStream("Copied.class").readAllBytes();
        java.lang.invoke.MethodHandles.lookup().defineHiddenClass(bytes, true);
    } catch (Exception e) { throw new Error(e); } }"#;
    let project = Project::with(&[("shop.App", defines), ("shop.Copied", "static int one = 1;")]);
    project.exits(0, "explain --format json -o report.json -cp out shop.App");
    let hidden = &project.json("report.json")["initializations"][1];
    assert!(hidden["class"].as_str().unwrap().starts_with("shop.Copied/") && hidden["source"].is_null(), "{hidden}");
}
