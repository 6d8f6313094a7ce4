//! The files, variables and scripts that hold options. Each has its own syntax, which must be `java`'s.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use minijvm_testkit::{Outcome, Run, compile, default_jdk, minijvm};

use crate::files::{ECHO, echo_class, folder_with, jar};

/// What minijvm does with a command line that gives `java` the same exit code and standard output.
#[track_caller]
fn on_both(folder: impl AsRef<Path>, variables: &[(&str, &str)], words: &[impl AsRef<OsStr>]) -> Outcome {
    let run = |vm: &mut Command| vm.current_dir(&folder).envs(variables.iter().copied()).args(words).run();
    let (expected, outcome) = (run(&mut default_jdk().tool("java")), run(&mut minijvm()));
    assert_eq!((outcome.code, &outcome.stdout), (expected.code, &expected.stdout), "{outcome}\njava: {expected}");
    outcome
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn a_vm_options_file_has_quotes_but_no_escapes() {
    let folder = folder_with(&[
        ("Main.class", echo_class()),
        ("options", "-Da=x#y\r\n-Db='c:\\new'\t-Dc=\"two\nlines\"".into()),
        ("other", "-Dd=other".into()),
        ("open", "-Da='x".into()),
        ("nested", "-XX:VMOptionsFile=other".into()),
    ]);
    let variables = [("JAVA_TOOL_OPTIONS", "-XX:VMOptionsFile=other")];
    let outcome = on_both(&folder, &variables, &words("-XX:VMOptionsFile=options Main $a $b $c $d"));
    assert_eq!(outcome.stdout, "[x#y, c:\\new, two\nlines, other]\n");
    for (file, cause) in [("open", "Unmatched quote"), ("nested", "only one")] {
        let outcome = on_both(&folder, &[], &[&format!("-XX:VMOptionsFile={file}"), "Main"]);
        assert!(outcome.code == 1 && outcome.stderr.contains(cause), "{outcome}");
    }
}

#[test]
fn a_flags_file_comes_before_all_other_options() {
    let classes = compile(
        "public class Main { public static void main(String[] x) {
            System.out.print(Runtime.getRuntime().availableProcessors() + \" \" + new Error().getStackTrace().length
                + java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().get(1)); } }",
    );
    let folder = folder_with(&[("flags", "# note\r\nActiveProcessorCount=7 +UseSerialGC # why\r\n")]);
    let run = |line| on_both(&folder, &[("CLASSPATH", classes.to_str().unwrap())], &words(line)).stdout;
    assert_eq!(run("-XX:Flags=absent -XX:Flags=flags Main"), "7 1+UseSerialGC");
    assert_eq!(run("-XX:ActiveProcessorCount=5 -XX:Flags=flags Main"), "5 1+UseSerialGC");
}

#[test]
fn a_variable_may_name_an_argument_file_or_be_empty() {
    let folder = folder_with(&[("Main.class", echo_class()), ("options", b"# caf\xe9\n-Da=1".into())]);
    assert_eq!(on_both(&folder, &[("JDK_JAVA_OPTIONS", "-cp '' @options")], &["Main", "$a"]).stdout, "[1]\n");
    assert_eq!(on_both(&folder, &[("_JAVA_OPTIONS", "")], &["Main"]).stderr, "Picked up _JAVA_OPTIONS: \n");
}

#[test]
fn the_launchers_variable_cannot_decide_what_runs() {
    let folder = folder_with(&[("Main.class", echo_class()), ("options", "-jar".into())]);
    for options in ["--dry-run", "--module=a/b", "@options", "Main", "-Da='open"] {
        let run = |vm: &mut Command| vm.current_dir(&folder).env("JDK_JAVA_OPTIONS", options).arg("Main").run();
        assert_eq!(run(&mut minijvm()), run(&mut default_jdk().tool("java")));
    }
}

/// The first release took these, so they stay.
#[test]
fn some_command_lines_that_java_refuses_still_run() {
    let folder = folder_with(&[("Main.class", echo_class()), ("options", "# note\n-Da=1 # why".into())]);
    let run = |variables: &[(&str, &str)], line| {
        let run = |vm: &mut Command| vm.current_dir(&folder).envs(variables.iter().copied()).args(words(line)).run();
        assert_eq!(run(&mut default_jdk().tool("java")).code, 1, "{line}");
        let outcome = run(&mut minijvm());
        assert_eq!(outcome.code, 0, "{line}: {outcome}");
        outcome
    };
    assert_eq!(run(&[], "-XX:VMOptionsFile=options Main $a").stdout, "[1]\n");
    assert_eq!(run(&[("JAVA_TOOL_OPTIONS", "@options")], "Main $a").stdout, "[1]\n");
    assert!(run(&[("JDK_JAVA_OPTIONS", "-version")], "Main").stderr.contains("openjdk version"));
    assert!(run(&[], "-version:1.8").stderr.contains("openjdk version"));
    for line in ["--module-path= Main", "-cp -x:. Main"] {
        assert!(run(&[], line).stderr.contains("path specification"));
    }
}

#[test]
fn a_script_has_its_options_in_one_word() {
    let folder = folder_with(&[("check", format!("#!/bin/java --source 17\n{ECHO}")), ("options", "-Db=2".into())]);
    assert_eq!(on_both(&folder, &[], &["--source 17 -Da=1 @options", "check", "$a", "$b"]).stdout, "[1, 2]\n");
    for (line, cause) in [("--source 17 -version", "Option -version is not"), ("--source 17 Main", "main class")] {
        assert!(on_both(&folder, &[], &[line, "check"]).stderr.contains(cause));
    }
}

#[test]
fn unknown_options_can_be_ignored_from_any_source() {
    let classes = compile(ECHO);
    let (ignore, heed) = ("-XX:+IgnoreUnrecognizedVMOptions", "-XX:-IgnoreUnrecognizedVMOptions");
    for (variables, line, code) in [
        (&[][..], format!("-d64 -Xshareclasses --newer=on --newest {ignore} Main"), 0),
        (&[("_JAVA_OPTIONS", ignore), ("JAVA_TOOL_OPTIONS", "-Xtune word")], "-fast Main".into(), 0),
        (&[("JAVA_TOOL_OPTIONS", ignore)], format!("-fast {heed} Main"), 1),
        (&[], format!("{ignore} -Xtune {heed} Main"), 1),
        (&[], format!("{ignore} -Xmx1.5g Main"), 1),
    ] {
        assert_eq!(on_both(&classes, variables, &words(&line)).code, code, "{line}");
    }
}

#[test]
fn words_and_file_names_are_in_the_locales_encoding() {
    let folder = folder_with(&[("options", b"-Db=\xfc")]);
    let mut localedef = Command::new("localedef");
    localedef.args(["-i", "C", "-f", "ISO-8859-1"]).arg(folder.path().join("latin")).succeed();
    let classes = compile(
        "public class Main { public static void main(String[] x) {
            var all = x[0] + System.getProperty(\"a\") + System.getProperty(\"b\") + System.getProperty(\"c\");
            all.chars().forEach(c -> System.out.printf(\"%x \", c)); } }",
    );
    let name = OsStr::from_bytes;
    jar(&folder.path().join(name(b"caf\xe9/\xe9.jar")), "Main-Class: Main\n", &classes);
    fs::copy(classes.join("Main.class"), folder.path().join(name(b"caf\xe9/Main.class"))).unwrap();
    for program in [&b"-jar caf\xe9/\xe9.jar"[..], b"-cp caf\xe9 Main", b"-cp caf\xe9/* Main"] {
        let line = [b"-Da=\xe0 @options ", program, b" \xc3\xa9"].concat();
        for mut vm in [default_jdk().tool("java"), minijvm()] {
            vm.env("LOCPATH", folder.path()).env("LC_ALL", "latin").env("JAVA_TOOL_OPTIONS", name(b"-Dc=\xdf"));
            vm.current_dir(&folder).args(line.split(|&byte| byte == b' ').map(name));
            assert_eq!(vm.succeed(), "c3 a9 e0 fc df ");
        }
    }
}
