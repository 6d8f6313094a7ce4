//! What users get wrong. Each mistake gives one message that names its cause, and exit code 1.

use std::borrow::Cow;
use std::fs;
use std::process::Command;

use minijvm_classpath::Jimage;
use minijvm_testkit::{Run, Sources, compile, default_jdk, minijvm};

use crate::files::{ECHO, folder_with, jar};

#[track_caller]
fn assert_refused(vm: &mut Command, cause: &str) {
    let outcome = vm.run();
    assert_eq!((outcome.code, &*outcome.stdout), (1, ""), "{outcome}");
    assert!(outcome.stderr.contains(cause) && !outcome.stderr.contains("panicked"), "{outcome}");
}

#[test]
fn bad_class_files() {
    let good = fs::read(compile(ECHO).join("Main.class")).unwrap();
    let too_new = [&good[..6], &[0, 99], &good[8..]].concat();
    let no_main = fs::read(compile("public class Main {}").join("Main.class")).unwrap();
    let packaged = Sources::new([("a/Main.java", format!("package a; {ECHO}"))]).compile().join("a/Main.class");
    for (file, content, cause) in [
        ("Other.txt", &good[..], "Main.class does not exist"),
        ("Main.java", ECHO.as_bytes(), "javac Main.java"),
        ("Main.class", ECHO.as_bytes(), "is not a class file"),
        ("Main.class", b"", "is not a class file"),
        ("Main.class", &good[..good.len() / 2], "Truncated"),
        ("Main.class", &too_new, "class file version 99"),
        ("Main.class", &no_main, "Main method not found"),
        ("Main.class", &fs::read(packaged).unwrap(), "wrong folder for its package; move it to a/Main.class"),
        ("Main.class/inside", b"", "Is a directory"),
    ] {
        let folder = folder_with(&[(file, content)]);
        assert_refused(minijvm().current_dir(&folder).arg("Main.class"), cause);
    }
    let folder = folder_with(&[("Copy.class", good)]);
    assert_refused(minijvm().current_dir(&folder).arg("Copy.class"), "wrong file name");
}

#[test]
fn bad_options() {
    for (line, cause) in [
        ("", "Usage"),
        ("-Da=1", "no program to run"),
        ("Absent", "Could not find or load main class Absent"),
        ("-cp", "-cp requires class path"),
        ("-fast Main", "Unrecognized option: -fast"),
        ("--patch-module java.base Main", "Missing '='"),
        ("--fast Main", "--fast"),
        ("-Xfast Main", "-Xfast"),
        ("-Xmx1.5g Main", "not a size"),
        ("-XX:MaxRAMPercentage=150 Main", "from 0 to 100"),
        ("-Xms2g -Xmx1g Main", "larger than the limit"),
        ("-javaagent:agent.jar Main", "Error opening zip file or JAR manifest missing : cannot read agent.jar"),
        ("-agentlib:jdwp=server=y Main", "-agentlib is not supported"),
        ("@absent Main", "cannot read absent"),
    ] {
        assert_refused(minijvm().args(line.split_whitespace()), cause);
    }
    assert_refused(minijvm().env("JDK_JAVA_OPTIONS", "-jar a.jar").arg("Main"), "variable JDK_JAVA_OPTIONS");
    assert_refused(minijvm().env("MINIJVM_GC_STRESS", "yes").arg("Main"), "MINIJVM_GC_STRESS");
}

#[test]
fn a_message_spells_out_control_characters() {
    assert_refused(minijvm().arg("\x1b[2J.class"), r"\u{1b}[2J.class does not exist");
}

#[test]
fn bad_jars() {
    let folder = folder_with(&[("text.jar", "not a jar")]);
    jar(&folder.path().join("library.jar"), "Manifest-Version: 1.0\nMain-Class: Main", &compile(ECHO));
    let library = fs::read(folder.path().join("library.jar")).unwrap();
    fs::write(folder.path().join("cut.jar"), &library[..library.len() - 30]).unwrap();
    for (line, cause) in [
        ("-jar absent.jar", "absent.jar does not exist"),
        ("-jar text.jar", "damaged or not a jar"),
        ("-jar cut.jar", "damaged or not a jar"),
        ("-jar library.jar", "no Main-Class line that ends with a line break"),
        ("library.jar", "minijvm -jar library.jar"),
    ] {
        assert_refused(minijvm().current_dir(&folder).args(line.split(' ')), cause);
    }
}

#[test]
fn missing_and_unsupported_jdks() {
    assert_refused(minijvm().env_remove("JAVA_HOME").env("PATH", "/nowhere").arg("Main"), "no JDK found");
    assert_refused(minijvm().env("JAVA_HOME", "/nowhere").arg("Main"), "is not a JDK");
    let old = folder_with(&[("release", "JAVA_VERSION=\"13.0.2\""), ("lib/modules", "")]);
    assert_refused(minijvm().arg("--java-home").arg(old.path()).arg("Main"), "JDK 13.0.2, which is not supported");
}

#[test]
fn a_jdk_for_another_processor() {
    const MACHINE: usize = 18;
    const RISC_V: u8 = 243;
    let home = &default_jdk().home;
    let mut library = fs::read(home.join("lib/libjava.so")).unwrap();
    library[MACHINE] = RISC_V;
    let copy = folder_with(&[("release", fs::read(home.join("release")).unwrap()), ("lib/libjava.so", library)]);
    std::os::unix::fs::symlink(home.join("lib/modules"), copy.path().join("lib/modules")).unwrap();
    assert_refused(minijvm().arg("--java-home").arg(copy.path()).arg("Main"), "is a JDK for another processor");
}

#[test]
fn a_damaged_jdk_image() {
    let home = &default_jdk().home;
    let image = fs::read(home.join("lib/modules")).unwrap();
    let copy = folder_with(&[("release", fs::read(home.join("release")).unwrap()), ("lib/modules", Vec::new())]);
    for file in fs::read_dir(home.join("lib")).unwrap().flatten().filter(|file| file.file_name() != "modules") {
        std::os::unix::fs::symlink(file.path(), copy.path().join("lib").join(file.file_name())).unwrap();
    }
    let zeroed_classes = [&image[..2 << 20], &vec![0; image.len() - (2 << 20)]].concat();
    // Failing to load a class throws this one, which must not fail in its turn without end.
    let mut zeroed_error = image.clone();
    let reader = Jimage::parse(home, &image).unwrap();
    if let (_, Cow::Borrowed(uncompressed)) = reader.class("java/lang/NoClassDefFoundError").unwrap().unwrap() {
        zeroed_error[uncompressed.as_ptr().addr() - image.as_ptr().addr()] = 0;
    } else {
        zeroed_error.clear();
    }
    for damaged in [&[], &image[..1000], &image[..3 << 20], &zeroed_classes, &zeroed_error] {
        fs::write(copy.path().join("lib/modules"), damaged).unwrap();
        assert_refused(minijvm().current_dir(compile(ECHO)).arg("--java-home").arg(copy.path()).arg("Main"), "damaged");
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_a_full_disk_is() {
    for words in [&["--help"][..], &["--version"], &["--generate=man"], &["inspect", "Main"], &["Main"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = minijvm().current_dir(compile(ECHO)).args(words).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{words:?}");
    }
    for words in [
        ["verify", "--output=/dev/full", "."],
        ["check", "--output=/dev/full", "."],
        ["explain", "--output=/dev/full", "Main"],
    ] {
        let outcome = minijvm().current_dir(compile(ECHO)).args(words).run();
        assert!(outcome.code > 0 && outcome.stderr.contains("cannot write /dev/full: No space left"), "{outcome}");
    }
}
