//! `minijvm home`: making a home, and its `bin/java`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use minijvm_testkit::{
    Jdk, Outcome, Run, Sources, command, compile, default_jdk, jdks, minijvm, minijvm_on, minijvm_path,
};
use tempfile::TempDir;

use crate::files::{ECHO, folder_with};

/// A home in a temporary folder. Its name has letters that a shell or a URL would trip over.
pub struct Home {
    pub scratch: TempDir,
    pub path: PathBuf,
}

impl Home {
    pub fn of(jdk: &Jdk) -> Home {
        let home = Home::unmade();
        minijvm_on(jdk).arg("home").arg(&home.path).succeed();
        home
    }

    fn unmade() -> Home {
        let scratch = tempfile::tempdir().unwrap();
        Home { path: scratch.path().canonicalize().unwrap().join("Zoë's home"), scratch }
    }

    /// It runs in the folder around the home, and `JAVA_HOME` names the real JDK.
    pub fn program(&self, name: &str) -> Command {
        let mut program = command(&self.path.join("bin").join(name), default_jdk());
        program.current_dir(&self.scratch);
        program
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name(name)
    }

    pub fn make_from(&self, jdk: &Path) -> Outcome {
        minijvm().args(["home", "--java-home"]).args([jdk, &self.path]).run()
    }

    fn java_version(&self) -> Outcome {
        self.program("java").arg("-version").run()
    }
}

/// Fills `folder` with links to the default JDK, for a JDK that a test may change or remove.
pub fn linked_jdk(folder: PathBuf) -> PathBuf {
    let real = &default_jdk().home;
    fs::create_dir_all(folder.join("lib")).unwrap();
    let libraries =
        fs::read_dir(real.join("lib")).unwrap().map(|file| Path::new("lib").join(file.unwrap().file_name()));
    for path in libraries.chain(["release".into(), "conf".into()]) {
        symlink(real.join(&path), folder.join(&path)).unwrap();
    }
    folder
}

/// Each path under `folder`, with a link's target or a file's length.
fn listing(folder: &Path) -> Vec<(PathBuf, Option<PathBuf>, u64)> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let length = |file: &walkdir::DirEntry| if file.file_type().is_file() { file.metadata().unwrap().len() } else { 0 };
    files
        .map(|it| (it.path().strip_prefix(folder).unwrap().into(), fs::read_link(it.path()).ok(), length(&it)))
        .collect()
}

#[track_caller]
fn assert_fails(outcome: Outcome, code: i32, message: &str) {
    assert!(outcome.code == code && outcome.stderr.contains(message), "expected {message}\n{outcome}");
}

const FAMILY: &str = r#"public class Main {
    public static void main(String[] args) throws Exception {
        String home = System.getProperty("java.home");
        // These need the JDK's libraries and data files.
        java.net.InetAddress.getLoopbackAddress();
        java.time.ZoneId.of("Europe/Paris");
        java.security.MessageDigest.getInstance("SHA-256");
        new java.awt.image.BufferedImage(1, 1, 1).createGraphics().drawLine(0, 0, 1, 1);
        boolean hasHotSpot = java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/maps")).contains("libjvm.so");
        System.out.println(System.getProperty("java.vm.name") + " " + home + " " + hasHotSpot);
        if (args.length == 0) {
            String classes = System.getProperty("java.class.path");
            new ProcessBuilder(home + "/bin/java", "-cp", classes, "Main", "child").inheritIO().start().waitFor();
        }
    }
}"#;

#[test]
fn a_program_and_its_child_run_on_minijvm() {
    for jdk in jdks() {
        let home = Home::of(jdk);
        let output = home.program("java").env_remove("DISPLAY").arg("-cp").arg(compile(FAMILY)).arg("Main").succeed();
        assert_eq!(output, format!("minijvm {} false\n", home.path.display()).repeat(2));
    }
}

#[test]
fn java_home_names_the_home_however_java_is_reached() {
    let home = Home::of(default_jdk());
    symlink(home.path.join("bin/java"), home.beside("alternative")).unwrap();
    symlink("alternative", home.beside("javac")).unwrap();
    symlink(&home.path, home.beside("current")).unwrap();
    let at = |path: &Path| command(path, default_jdk());
    let mut ways =
        [at(&home.beside("javac")), at(&home.beside("current/bin/java")), at("java".as_ref()), minijvm(), minijvm()];
    ways[2].env("PATH", home.path.join("bin")).env("JAVA_HOME", "/nowhere");
    ways[3].env("JAVA_HOME", &home.path);
    ways[4].env("PATH", home.path.join("bin")).env_remove("JAVA_HOME");
    for mut way in ways {
        let output = way.arg("-cp").arg(compile(ECHO)).args(["Main", "$java.home"]).succeed();
        assert_eq!(output, format!("[{}]\n", home.path.display()), "{way:?}");
    }
}

#[test]
fn a_jdk_with_any_name_is_reached_in_the_c_locale() {
    let home = Home::unmade();
    let jdk = linked_jdk(home.beside("café"));
    let library = jdk.join("lib/libnet.so");
    fs::remove_file(&library).and_then(|()| fs::copy(default_jdk().home.join("lib/libnet.so"), library)).unwrap();
    let home = Home { path: home.beside("plain"), ..home };
    assert_eq!(home.make_from(&jdk).code, 0);
    let classes =
        compile("class Main { public static void main(String[] args) { java.net.InetAddress.getLoopbackAddress(); } }");
    home.program("java").env("LC_ALL", "C").arg("-cp").arg(classes).arg("Main").succeed();
}

#[test]
fn the_printed_lines_work_in_a_shell() {
    let home = Home::unmade();
    let printed = minijvm().current_dir(&home.scratch).args(["home", "./Zoë's home/"]).succeed();
    let exports: Vec<_> = printed.lines().filter(|line| line.trim().starts_with("export ")).collect();
    let script = exports.join("\n") + "\necho \"$JAVA_HOME\"; java --version";
    let output = command("sh".as_ref(), default_jdk()).args(["-c", &script]).succeed();
    assert!(output.starts_with(&format!("{}\n", home.path.display())) && output.contains("\nminijvm "), "{output}");
}

#[test]
fn it_holds_minijvm_and_links_but_no_hotspot() {
    use std::os::unix::fs::MetadataExt;
    for jdk in jdks() {
        let home = Home::of(jdk);
        let java = home.path.join("bin/java");
        assert!(fs::read(&java).unwrap() == fs::read(minijvm_path()).unwrap());
        for (path, target, _) in listing(&home.path) {
            let file = home.path.join(&path).symlink_metadata().unwrap();
            let is_own = file.is_dir()
                || file.ino() == java.metadata().unwrap().ino()
                || path.ends_with("minijvm-home.txt")
                || path.starts_with("lib/minijvm");
            assert!(is_own || target == Some(jdk.home.join(&path)), "{path:?}");
        }
        for file in walkdir::WalkDir::new(&home.path).follow_links(true).into_iter().flatten() {
            assert!(!["libjvm.so", "libjli.so", "jexec"].iter().any(|name| file.file_name() == *name), "{file:?}");
        }
        let programs = |root: &Path| listing(&root.join("bin")).into_iter().map(|it| it.0).collect::<Vec<_>>();
        assert!(programs(&jdk.home).iter().all(|program| programs(&home.path).contains(program)));
    }
}

#[test]
fn its_versions_read_as_the_jdks_do() {
    for jdk in jdks() {
        let home = Home::of(jdk);
        assert_eq!(fs::read(home.path.join("release")).unwrap(), fs::read(jdk.home.join("release")).unwrap());
        let first_lines = |outcome: Outcome| {
            [outcome.stdout, outcome.stderr].map(|text| text.lines().take(2).collect::<Vec<_>>().join("\n"))
        };
        for flag in ["-version", "--version"] {
            assert_eq!(
                first_lines(home.program("java").arg(flag).run()),
                first_lines(jdk.tool("java").arg(flag).run())
            );
        }
    }
}

#[test]
fn it_can_be_made_again_for_another_jdk_and_keeps_the_users_files() {
    let home = Home::unmade();
    let other = linked_jdk(home.beside("other"));
    fs::create_dir(other.join("bin")).unwrap();
    ["bin/native-image", "lib/libextra.so", "NOTES"].iter().for_each(|name| fs::write(other.join(name), "").unwrap());
    assert_eq!(home.make_from(&other).code, 0);
    assert_fails(home.program("native-image").run(), 1, "native-image does not run on minijvm");

    let fresh = Home::of(default_jdk());
    for folder in [&home.path, &fresh.path] {
        ["mine", "bin/mine", "lib/mine.jar"].iter().for_each(|name| fs::write(folder.join(name), "kept").unwrap());
        symlink("/opt/tools/lib/tools.jar", folder.join("lib/tools.jar")).unwrap();
    }
    assert_eq!(home.make_from(&default_jdk().home).code, 0);
    assert_eq!(listing(&home.path), listing(&fresh.path));
}

#[test]
fn a_home_made_from_a_home_links_to_the_jdk() {
    let (first, second) = (Home::of(default_jdk()), Home::unmade());
    let expected = listing(&first.path);
    assert_eq!(second.make_from(&first.path).code, 0);
    assert_eq!(first.make_from(&first.path).code, 0);
    assert!(listing(&second.path) == expected && listing(&first.path) == expected);
}

#[test]
fn an_interrupted_run_is_named_and_can_be_repeated() {
    let home = Home::of(default_jdk());
    let complete = listing(&home.path);
    ["release", "lib/modules", "bin/javac"].iter().for_each(|name| fs::remove_file(home.path.join(name)).unwrap());
    fs::write(home.path.join(".minijvm-draft"), "half").unwrap();
    assert_fails(home.java_version(), 1, "is unfinished");
    assert_eq!(home.make_from(&default_jdk().home).code, 0);
    assert_eq!(listing(&home.path), complete);
}

#[test]
fn parallel_runs_leave_a_whole_home() {
    let home = Home::of(default_jdk());
    let complete = listing(&home.path);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..5).for_each(|_| assert_eq!(home.make_from(&default_jdk().home).code, 0)));
        }
        (0..20).for_each(|_| assert!(home.program("java").arg("--full-version").succeed().starts_with("openjdk ")));
    });
    assert_eq!(listing(&home.path), complete);
}

#[test]
fn a_folder_that_holds_something_else_is_refused_and_left_alone() {
    let scratch = folder_with(&[("notes/todo.txt", "mine"), ("file", "mine")]);
    let jdk = linked_jdk(scratch.path().join("jdk"));
    linked_jdk(scratch.path().join("other-jdk"));
    let before = listing(scratch.path());
    for (folder, reason) in [
        ("notes", "it holds other files"),
        ("other-jdk", "it holds other files"),
        ("file", "it is a file"),
        ("jdk", "part of the JDK itself"),
        ("jdk/lib/new", "part of the JDK itself"),
        ("a:b", "cannot be on PATH"),
        ("", "a value is required"),
    ] {
        assert_fails(minijvm().current_dir(&scratch).env("JAVA_HOME", &jdk).args(["home", folder]).run(), 2, reason);
    }
    assert_eq!(listing(scratch.path()), before);
}

#[test]
fn a_file_that_the_user_replaced_is_not_overwritten() {
    for name in ["lib/tzdb.dat", "bin/javac"] {
        let home = Home::of(default_jdk());
        fs::remove_file(home.path.join(name)).and_then(|()| fs::write(home.path.join(name), "mine")).unwrap();
        let before = listing(&home.path);
        assert_fails(home.make_from(&default_jdk().home), 2, &format!("its {name} would be lost"));
        assert_eq!(listing(&home.path), before);
    }
}

#[test]
fn it_says_when_its_jdk_has_gone() {
    let home = Home::unmade();
    let jdk = linked_jdk(home.beside("jdk"));
    assert_eq!(home.make_from(&jdk).code, 0);
    fs::remove_dir_all(&jdk).unwrap();
    let message = format!("the JDK of the home {} has gone from {}", home.path.display(), jdk.display());
    for program in ["java", "javac"] {
        assert_fails(home.program(program).arg("--version").run(), 1, &message);
    }
    assert_eq!(home.make_from(&default_jdk().home).code, 0);
    assert_eq!(home.java_version().code, 0);
}

#[test]
fn it_says_when_its_binary_has_changed_or_gone() {
    let home = Home::unmade();
    let binary = home.beside("minijvm");
    // Another process writes the file, because a child that another test forks would hold it open for writing.
    let shell = |script: &str| Command::new("sh").args(["-c", script]).args([&minijvm_path(), &binary]).succeed();
    let make = |maker: &Path| command(maker, default_jdk()).arg("home").arg(&home.path).succeed();
    let assert_quiet = || assert_eq!(home.program("java").arg("--full-version").run().stderr, "");
    shell(r#"cp "$0" "$1""#);
    make(&binary);
    shell(r#"touch -d tomorrow "$1""#);
    assert_quiet();

    shell(r#"echo >> "$1""#);
    assert_fails(home.java_version(), 0, &format!("{} has changed since this home copied it", binary.display()));
    make(&binary);
    assert_quiet();

    fs::remove_file(&binary).unwrap();
    assert_fails(home.java_version(), 0, &format!("has gone from {}", binary.display()));
    make(&home.path.join("bin/java"));
    assert_quiet();
}

#[test]
fn options_for_every_vm_do_not_stop_it() {
    let home = Home::unmade();
    let variables = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"].map(|name| (name, "-Xmx1g -ea -Da=b"));
    minijvm().envs(variables).arg("home").arg(&home.path).succeed();
    assert_eq!(home.java_version().code, 0);
}

#[test]
fn a_subcommand_yields_to_a_main_class() {
    let class = |name: &str| (format!("{name}.java"), ECHO.replace("Main", name));
    let classes = Sources::new(["home", "trace", "verify", "help"].map(class)).compile();
    let home = Home::of(default_jdk());
    assert_eq!(minijvm().arg("-cp").arg(&classes).args(["home", "x"]).succeed(), "[x]\n");
    assert_eq!(minijvm().env("CLASSPATH", &classes).args(["home", "x"]).succeed(), "[x]\n");
    assert_eq!(minijvm().current_dir(&classes).args(["trace", "x"]).succeed(), "[x]\n");
    let from_variable = format!("-cp '{}'", classes.display());
    assert_eq!(minijvm().env("JDK_JAVA_OPTIONS", from_variable).args(["home", "x"]).succeed(), "[x]\n");
    for name in ["home", "verify", "help"] {
        assert_eq!(home.program("java").current_dir(&classes).args([name, "--help"]).succeed(), "[--help]\n");
    }
    assert!(home.program("java").args(["verify", "--help"]).succeed().contains("Usage: minijvm verify"));
    assert!(minijvm().current_dir(&classes).args(["verify", "--help"]).succeed().contains("Usage: minijvm verify"));
}
