//! Our reader of jars, against `java.util.jar.JarFile` on generated archives, and the commands that use it.

mod writer;

use std::fs;
use std::path::Path;

use fastrand::Rng;
use minijvm_classpath::Jar;
use minijvm_testkit::{Run, compile, default_jdk, jdks, minijvm};

use crate::files::{ECHO, folder_with};
use writer::{Entry, Zip, extra_field};

const MANIFEST: &str = "META-INF/MANIFEST.MF";
const SCRIPT: &str = "#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n";

/// Prints a line for each of the files `0`, `1` and so on: the main class, then each class with its content.
const LISTER: &str = r#"import java.io.*; import java.util.*; import java.util.jar.*;
public class Main {
    static String view(File file) {
        try (JarFile jar = new JarFile(file, false, JarFile.OPEN_READ, Runtime.version())) {
            Manifest manifest = jar.getManifest();
            String line = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
            for (String name : new TreeSet<>(jar.versionedStream().map(JarEntry::getName).toList())) {
                if (name.endsWith(".class") && !name.startsWith("META-INF/")) {
                    line += " " + name + "=" + new String(jar.getInputStream(jar.getEntry(name)).readAllBytes());
                }
            }
            return String.valueOf(line);
        } catch (IOException e) {
            return "refused";
        }
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; new File("" + i).exists(); i++) System.out.write((view(new File("" + i)) + "\n").getBytes("UTF-8"));
        System.out.flush();
    }
}"#;

/// The line that [`LISTER`] should print.
fn our_view(path: &Path, release: u32) -> String {
    let Ok(jar) = Jar::open(path, release) else { return "refused".into() };
    let mut line = jar.attribute("Main-Class").unwrap_or("null").to_owned();
    let jar = minijvm_classpath::Entry::Jar(jar);
    for name in jar.class_names().unwrap() {
        let Ok(content) = jar.find(&name) else { return "refused".into() };
        line += &format!(" {name}.class={}", String::from_utf8_lossy(&content.unwrap()));
    }
    line
}

/// Asserts that each JDK sees what we see in each file, and returns how many the first JDK opened.
fn compare(files: &[Vec<u8>]) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let path = |index: usize| folder.path().join(index.to_string());
    for (index, bytes) in files.iter().enumerate() {
        fs::write(path(index), bytes).unwrap();
    }
    let (mut opened, mut differences) = (None, Vec::new());
    for jdk in jdks() {
        let theirs = jdk.tool("java").current_dir(&folder).arg("-cp").arg(compile(LISTER)).arg("Main").succeed();
        assert_eq!(theirs.lines().count(), files.len());
        for (index, line) in theirs.lines().enumerate() {
            let ours = our_view(&path(index), jdk.version);
            if ours != line {
                differences.push(format!("file {index} on JDK {}: {ours:?}, not {line:?}", jdk.version));
            }
        }
        opened.get_or_insert(theirs.lines().filter(|&line| line != "refused").count());
    }
    assert!(differences.is_empty(), "in {}:\n{}", folder.keep().display(), differences.join("\n"));
    opened.unwrap()
}

fn nested_jar() -> Vec<u8> {
    Zip::of(["In.class", "ner/In.class"].map(|name| Entry::new(name, "nested"))).bytes()
}

/// A jar that holds another uncompressed, as its last entry.
fn fat_jar(main: impl Into<Vec<u8>>) -> Zip {
    let manifest = Entry::new(MANIFEST, "Main-Class: Main\n");
    Zip::of([manifest, Entry::new("Main.class", main), Entry::new("lib/nested.jar", nested_jar())])
}

/// One of the choices half of the time, and otherwise nothing.
fn sometimes(random: &mut Rng, choices: &[&[u8]]) -> Vec<u8> {
    if random.bool() { random.choice(choices).unwrap().to_vec() } else { Vec::new() }
}

fn random_entry(random: &mut Rng) -> Entry {
    let manifests = [
        "Main-Class: a.B\r\nMulti-Release: true\r\n",
        "multi-release: TRUE\rmain-class: Spl\r it\r",
        "Multi-Release: t\n rue\n",
        "Multi-Release: true\nMain-Class: First\nMain-Class: Last\nMulti-Release: false\n",
        "Main-Class: A\nMulti-Release: true",
        "\nName: a\nMulti-Release: true\n",
    ];
    let class = random.choice(["A.class", "a/B.class", "é/中.class", "a\\C.class"]).unwrap();
    let content = random.u32(..).to_string().repeat(random.usize(..4));
    let entry = match random.u8(..8) {
        0 => Entry::new(MANIFEST, random.choice(manifests).unwrap()),
        1 => Entry::new(&MANIFEST.to_lowercase(), random.choice(manifests).unwrap()),
        2 => Entry::new("lib/nested.jar", nested_jar()),
        3 => Entry::new("a/", ""),
        4 | 5 => {
            let version = random.choice([7, 8, 9, 17, 21, 99]).unwrap();
            Entry::new(&format!("META-INF/versions/{version}/{class}"), content)
        }
        _ => Entry::new(class, content),
    };
    // Times, a Unicode name and AES settings that are all ill-formed, the mark of a jar, and padding.
    let fields = [(0x5455, &[7][..]), (0x000a, &[1; 5]), (0x7075, b"\x01sum!Z.class"), (0x9901, &[]), (0xcafe, &[])];
    let fields = fields.map(|(tag, data)| extra_field(tag, data));
    let extras: Vec<&[u8]> = fields.iter().map(Vec::as_slice).chain([&[0; 3][..], &[0; 9]]).collect();
    Entry {
        is_deflated: random.bool(),
        flags: random.choice([0, 0x8, 0x800, 0x808]).unwrap(),
        local_extra: sometimes(random, &[&extras[..], &[&[0xff; 7]]].concat()),
        extra: sometimes(random, &extras),
        comment: sometimes(random, &[b"a comment", b"PK\x05\x06"]),
        is_zip64: random.u8(..6) == 0,
        ..entry
    }
}

fn random_zip(seed: u64) -> Vec<u8> {
    let random = &mut Rng::with_seed(seed);
    let false_end = [&b"PK\x05\x06"[..], &[1; 30]].concat();
    let zip = Zip {
        prefix: sometimes(random, &[SCRIPT.as_bytes(), &nested_jar(), &[b'#'; 70_000]]),
        counts_prefix: random.u8(..3) == 0,
        entries: (0..random.u8(..10)).map(|_| random_entry(random)).collect(),
        count: None,
        is_zip64: random.u8(..6) == 0,
        comment: sometimes(random, &[b"a comment", &false_end, &[b'c'; 60_000]]),
        trailer: sometimes(random, &[b"", b"\n", &[0; 512], &false_end]),
    };
    zip.bytes()
}

#[test]
fn random_archives_show_what_the_jdk_sees() {
    let opened = compare(&Vec::from_iter((0..600).map(random_zip)));
    assert!(opened > 400, "{opened}");
}

/// At some lengths, the outer directory's offset leads to the directory of the nested jar.
#[test]
fn no_length_of_a_start_script_uncovers_a_nested_jar() {
    let files = (0..300).map(|length| Zip { prefix: vec![b'#'; length], ..fat_jar("outer") }.bytes());
    assert_eq!(compare(&Vec::from_iter(files)), 300);
}

#[test]
fn archives_at_the_limits_of_the_format_are_opened() {
    let many = Zip::of((0..66_000).map(|number| Entry::new(&format!("{number}.txt"), "")).chain(fat_jar("").entries));
    let long =
        Entry { extra: extra_field(9, &[0; 30_000]), ..Entry::new(&format!("{}.class", "n".repeat(30_000)), "") };
    let files = [
        Zip::default(),
        Zip { is_zip64: true, ..many.clone() },
        many,
        Zip { count: Some(1), ..fat_jar("") },
        Zip { comment: vec![b'c'; 65_535], ..fat_jar("") },
        Zip::of([long]),
    ];
    assert_eq!(compare(&files.each_ref().map(Zip::bytes)), files.len());
}

#[test]
fn what_the_jdk_refuses_is_refused() {
    let with = |entry| Zip::of([Entry::new("A.class", "a"), entry]).bytes();
    let whole = fat_jar("").bytes();
    let files = [
        Vec::new(),
        b"<project/>".to_vec(),
        whole[..whole.len() - 1].to_vec(),
        whole[1..].to_vec(),
        Zip { trailer: vec![0; 70_000], ..fat_jar("") }.bytes(),
        with(Entry { flags: 1, ..Entry::new("secret.txt", "") }),
        with(Entry { method: Some(12), ..Entry::new("bzip2.txt", "") }),
    ];
    // The cut file still ends, by the JDK's rule, with the nested jar.
    assert_eq!(compare(&files), 1);
}

#[test]
fn a_fat_jar_behind_a_script_is_run_and_verified() {
    let main = fs::read(compile(ECHO).join("Main.class")).unwrap();
    let script = |main: &[u8]| Zip { prefix: SCRIPT.into(), ..fat_jar(main) }.bytes();
    let folder = folder_with(&[("app.run", script(&main)), ("broken.run", script(&main[..40]))]);
    assert_eq!(minijvm().current_dir(&folder).args(["-jar", "app.run", "a"]).succeed(), "[a]\n");
    minijvm().current_dir(&folder).args(["verify", "app.run"]).succeed();
    let broken = minijvm().current_dir(&folder).args(["verify", "broken.run"]).run();
    assert!(broken.code == 3 && broken.stdout.contains("Main"), "{broken}");
}

#[test]
fn a_file_that_is_no_jar_is_skipped_on_a_path_and_refused_as_input() {
    let main = fs::read(compile(ECHO).join("Main.class")).unwrap();
    let latin = Entry { name: b"caf\xe9.txt".into(), ..Entry::default() };
    let latin = Zip::of([Entry::new("Main.class", main.clone()), latin]).bytes();
    let folder = folder_with(&[("bom.pom", b"<project/>".to_vec()), ("out/Main.class", main), ("latin.jar", latin)]);
    let run = |line: &str| minijvm().current_dir(&folder).args(line.split(' ')).run();
    for line in [
        "-Xbootclasspath/a:bom.pom -cp bom.pom:out Main",
        "-Xbootclasspath/a:latin.jar Main",
        "verify -cp bom.pom out",
        "check -cp bom.pom:out Main",
    ] {
        let outcome = run(line);
        assert_eq!(outcome.code, 0, "{outcome}");
    }
    for line in ["verify bom.pom out", "check bom.pom out", "verify latin.jar", "check latin.jar"] {
        let outcome = run(line);
        assert!(outcome.code == 2 && outcome.stderr.contains("damaged or not a jar"), "{outcome}");
    }
}

#[test]
fn the_bootstrap_loader_reads_no_versioned_entries() {
    let main = fs::read(compile(ECHO).join("Main.class")).unwrap();
    let versioned = Entry::new("META-INF/versions/9/Main.class", "no class");
    let jar = Zip::of([Entry::new(MANIFEST, "Multi-Release: true\n"), Entry::new("Main.class", main), versioned]);
    let folder = folder_with(&[("boot.jar", jar.bytes())]);
    for mut vm in [default_jdk().tool("java"), minijvm()] {
        assert_eq!(vm.current_dir(&folder).args(["-Xbootclasspath/a:boot.jar", "Main"]).succeed(), "[]\n");
    }
}
