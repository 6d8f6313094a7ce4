//! The readers of JDK images and jars, against what the JDK's own tools write.

use std::fs;
use std::path::Path;

use minijvm_classpath::{ClassPath, Image, Jimage, MAX_ENTRY_SIZE, Problem};
use minijvm_testkit::{Run, default_jdk, jdks};

use crate::files::{folder_with, jar};

#[test]
fn the_image_finds_each_class_in_its_module() {
    for jdk in jdks() {
        let image = Image::open(jdk.home.join("lib/modules")).unwrap();
        let module_of = |name: &str| image.class(name).unwrap().map(|(module, _)| module);
        assert_eq!(module_of("java/lang/Object"), Some("java.base"));
        assert_eq!(module_of("java/sql/Date"), Some("java.sql"));
        assert_eq!(["java/lang/Absent", "no/such/Package", "Unnamed", "/"].map(module_of), [None; 4]);
        let names = image.class_names().unwrap();
        assert!(names.len() > 10_000 && names.iter().all(|name| module_of(name).is_some()));
    }
}

#[test]
fn a_damaged_image_gives_errors_and_no_panic() {
    let intact = fs::read(default_jdk().home.join("lib/modules")).unwrap();
    let look_up =
        |bytes: &[u8]| Jimage::parse(Path::new("modules"), bytes)?.class("java/sql/Date").map(|class| class.is_some());
    assert!(look_up(&intact).unwrap());
    for length in [0, 27, 1000, 3 << 20] {
        assert!(look_up(&intact[..length]).unwrap_err().to_string().contains("damaged"), "{length}");
    }
    for filler in [0x00, 0x3F, 0x7F, 0xFF] {
        let mut damaged = intact[..3 << 20].to_vec();
        damaged[28..].fill(filler);
        assert!(!look_up(&damaged).unwrap_or(false), "{filler}");
    }
}

#[test]
fn compressed_images_hold_the_same_classes_and_boot() {
    let jdk = default_jdk();
    let plain = Image::open(jdk.home.join("lib/modules")).unwrap();
    let hello = minijvm_testkit::compile(crate::files::ECHO);
    for compression in ["--compress=1", "--compress=2"] {
        let scratch = tempfile::tempdir().unwrap();
        let runtime = scratch.path().join("runtime");
        jdk.tool("jlink")
            .args(["-J-XX:TieredStopAtLevel=1", "--add-modules=java.base", compression, "--output"])
            .arg(&runtime)
            .succeed();
        let packed = Image::open(runtime.join("lib/modules")).unwrap();
        let mut names = packed.class_names().unwrap();
        names.retain(|name| name.starts_with("java/util/"));
        assert!(names.len() > 1000);
        for name in names {
            assert!(packed.class(&name).unwrap() == plain.class(&name).unwrap(), "{name} after {compression}");
        }
        let mut vm = minijvm_testkit::minijvm();
        assert_eq!(vm.arg("--java-home").arg(&runtime).arg(hello.join("Main.class")).arg("a").succeed(), "[a]\n");
    }
}

#[test]
fn a_multi_release_jar_shows_the_newest_version_that_fits() {
    let content = folder_with(&[
        ("a/B.class", "base"),
        ("META-INF/versions/11/a/B.class", "11"),
        ("META-INF/versions/21/a/B.class", "21"),
        ("META-INF/versions/21/a/New.class", "21"),
        ("META-INF/versions/11/module-info.class", ""),
    ]);
    let view = |manifest, release| {
        let archive = content.path().join("view.jar");
        jar(&archive, manifest, content.path());
        let path = ClassPath::open([archive], release);
        format!(
            "{} {:?}",
            str::from_utf8(&path.find("a/B").unwrap().unwrap().bytes).unwrap(),
            path.class_names().unwrap()
        )
    };
    assert_eq!(view("Multi-Release: true\r\n", 17), r#"11 ["a/B"]"#);
    assert_eq!(view("multi-release: TRUE\n", 25), r#"21 ["a/B", "a/New"]"#);
    assert_eq!(view("multi-release: t\n rue\n", 25), r#"base ["a/B"]"#);
    assert_eq!(view("\nName: a\nMulti-Release: true\n", 25), r#"base ["a/B"]"#);
}

#[test]
fn a_folder_keeps_look_ups_inside_it_and_limits_their_size() {
    let folder = folder_with(&[("Outside.class", "x"), ("root/a/B.class", "b"), ("root/Huge.class", "")]);
    let root = folder.path().join("root");
    fs::File::create(root.join("Huge.class")).unwrap().set_len(MAX_ENTRY_SIZE + 1).unwrap();
    let path = ClassPath::open([root.join("absent"), root], 17);
    assert_eq!(path.class_names().unwrap(), ["Huge", "a/B"]);
    assert!(path.find("../Outside").unwrap().is_none());
    assert!(matches!(path.find("Huge").err().unwrap().problem, Problem::TooLarge));
}
