//! Suggestions and warnings. What is suggested must work, and nothing is said where nothing is wrong.

use std::fs;
use std::path::Path;

use minijvm_testkit::{Outcome, Run, Sources, compile, jdks, minijvm};
use tempfile::TempDir;

use crate::files::{ECHO, folder_with, jar};

/// `out` has `shop.Till` and `Main`, which can run, and `shop.Price`, which cannot.
fn project() -> TempDir {
    let till = format!("package shop; {}", ECHO.replace("Main", "Till"));
    let classes = Sources::new([
        ("Main.java", ECHO),
        ("shop/Till.java", &till),
        ("shop/Price.java", "package shop; public class Price {}"),
    ])
    .compile();
    let class = |name| fs::read(classes.join(name)).unwrap();
    let folder = folder_with(&[
        ("Main.java", ECHO.into()),
        ("Draft.java", ECHO.replace("Main", "Draft").into()),
        ("out/Main.class", class("Main.class")),
        ("out/shop/Till.class", class("shop/Till.class")),
        ("out/shop/Price.class", class("shop/Price.class")),
    ]);
    jar(&folder.path().join("shop.jar"), "", &classes);
    folder
}

fn run(folder: impl AsRef<Path>, line: &str) -> Outcome {
    minijvm().current_dir(folder).args(line.split_whitespace()).run()
}

#[test]
fn what_is_suggested_works() {
    let folder = project();
    for (line, typed, meant) in [
        ("-cp out {}", "Till", "shop.Till"),
        ("-cp out {}", "shop.Tlil", "shop.Till"),
        ("-cp out {}", "main", "Main"),
        ("-cp shop.jar {}", "shpo.Till", "shop.Till"),
        ("{}", "Main", "out/Main.class"),
        ("{}", "out.shop.Till", "out/shop/Till.class"),
        ("--dry-run {}", "Draft", "Draft.java"),
        ("{}", "Main.class", "out/Main.class"),
        ("verify {}", "Price", "out/shop/Price.class"),
        ("inspect {}", "Main", "out/Main.class"),
        ("inspect {}", "String", "java.lang.String"),
        ("inspect {}", "java.util.Hashmap[]", "java.util.HashMap[]"),
        ("inspect -cp out {}", "Price", "shop.Price"),
        ("verify -cp out {}", "shop.Prize", "shop.Price"),
        ("check -cp out {}", "Till", "shop.Till"),
        ("explain -cp out --why {} Main", "Prise", "shop.Price"),
        ("{} out Main", "--cp", "-cp"),
        ("-cp out {} java.sql Main", "-add-modules", "--add-modules"),
        ("verify {} json out", "--formt", "--format"),
        ("{} -cp out Main", "-XX:MaxRamPercentage=50", "-XX:MaxRAMPercentage=50"),
        ("{} -cp out Main", "-XX:ExitOnOutOfMemoryError", "-XX:+ExitOnOutOfMemoryError"),
        ("{} -cp out Main", "-XX:DisableExplicitGC=false", "-XX:-DisableExplicitGC"),
        ("{} -cp out Main", "-XX:+MaxHeapSize=64m", "-XX:MaxHeapSize=64m"),
    ] {
        let wrong = run(&folder, &line.replace("{}", typed));
        let first = wrong.stderr.split("did you mean ").nth(1).and_then(|names| names.split(['?', ',', ' ']).next());
        assert_eq!(first, Some(meant), "{typed}: {wrong}");
        let right = run(&folder, &line.replace("{}", meant));
        assert!(right.code == 0 && !right.stderr.contains("did you mean"), "{meant}: {right}");
    }
}

#[test]
fn each_mistake_gets_its_own_advice() {
    let folder = project();
    for (line, advice) in [
        ("explian out/Main.class", "did you mean the subcommand `minijvm explain`?"),
        ("--why Main out/Main.class", "it is an option of `minijvm explain`"),
        ("-cp out Main.class", "leave out `.class`: Main"),
        ("Draft.class", "compile it first with `javac Draft.java`"),
        ("explain -o report.html out/Main.class", "add `--format html`"),
        ("check -o report.sarif out", "add `--format sarif`"),
        ("verify -o report.html out", "cannot write html"),
        ("inspect -o report.json int", "cannot write json"),
    ] {
        let outcome = run(&folder, line);
        assert!(outcome.stderr.contains(advice), "{line}: {outcome}");
    }
}

#[test]
fn advice_that_would_not_help_is_left_out() {
    let folder = project();
    let main = fs::read(folder.path().join("out/Main.class")).unwrap();
    fs::write(folder.path().join("Future.class"), [&main[..6], &[0, 99], &main[8..]].concat()).unwrap();
    for (line, said, unsaid) in [
        ("-cp out Price", "Could not find", "did you mean"),
        ("-cp out shop.Price", "Main method not found", "did you mean"),
        ("-cp out Unheard", "Could not find", "did you mean"),
        ("-W Main", "Unrecognized option", "did you mean"),
        ("-jar Main.jar", "does not exist", "javac"),
        ("verify Absent.java", "does not exist", "javac"),
        ("inspect Main.java", "compile a source file", "did you mean"),
        ("inspect Strng", "java.lang.String?", " or java"),
        ("verify -version", "option: -version;", "stderr"),
        ("Future.class", "javac --release", "--java-home"),
        ("explain Unheard", "nothing to judge", "no hazards"),
        ("explain --all Unheard", "nothing to judge", "no hazards"),
        ("explain --format=html Unheard", "nothing to judge", "0 hazards"),
        ("explain --dry-run out/Main.class", "nothing to judge", "no hazards"),
    ] {
        let outcome = run(&folder, line);
        assert!(outcome.stderr.contains(said) && !outcome.stderr.contains(unsaid), "{line}: {outcome}");
    }
    assert_eq!(run(&folder, "check out").stdout, "0 classes checked, nothing to judge\n");
    for line in ["verify -o a.txt out", "verify -o a.json --format=text out", "verify -o a.json --format=json out"] {
        assert_eq!(run(&folder, line).stderr, "", "{line}");
    }
}

#[test]
fn a_program_that_fails_by_itself_gets_no_hint() {
    let source = "public class explian { public static void main(String[] x) { System.exit(1); } }";
    let outcome = run(Sources::new([("explian.java", source)]).compile(), "explian");
    assert_eq!((outcome.code, &*outcome.stderr), (1, ""));
}

#[test]
fn an_ignored_flag_gets_a_warning_only_if_it_would_be_missed() {
    let classes = compile(ECHO);
    let missed = "-XX:+HeapDumpBeforeFullGC -XX:+PrintGCDetails -XX:MaxRAM=1g -XX:OnError=true -Xcheck:jni \
                  -verbose:jni -Djava.ext.dirs=lib -Djdk.module.path=lib --illegal-access=permit";
    let outcome = run(&classes, &format!("{missed} Main"));
    assert_eq!((&*outcome.stdout, outcome.stderr.lines().count()), ("[]\n", missed.split(' ').count()), "{outcome}");
    for flag in missed.split(' ') {
        assert!(outcome.stderr.contains(flag.split('=').next().unwrap()), "{flag}: {outcome}");
    }
    let quiet = "-XX:-HeapDumpOnOutOfMemoryError -XX:-PrintGC -XX:+UseG1GC -XX:MinRAMPercentage=5 -Xlog:gc=off Main";
    assert_eq!(run(&classes, quiet).stderr, "");
}

#[test]
fn no_flag_of_hotspot_is_taken_for_a_slip() {
    for jdk in jdks() {
        let unlock = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"];
        let table = jdk.tool("java").args(unlock).args(["-XX:+PrintFlagsFinal", "-version"]).succeed();
        let flags = table.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["bool", name, "=", ..] => Some(format!("-XX:-{name}")),
            [_, name, "=", ..] if !["Flags", "VMOptionsFile"].contains(&name) => Some(format!("-XX:{name}=0")),
            _ => None,
        });
        let flags: Vec<_> = flags.collect();
        assert!(flags.len() > 500, "{table}");
        let outcome = minijvm().args(flags).args(["-Xmx64m", "-version"]).run();
        assert!(outcome.code == 0 && !outcome.stderr.contains("did you mean"), "{outcome}");
    }
}
