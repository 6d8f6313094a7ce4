//! The JDKs installed on this machine.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

pub const SUPPORTED_JDKS: [u32; 5] = [8, 11, 17, 21, 25];
/// The Java that tests are written in, unless they are meant for an old JDK.
pub(crate) const USUAL_RELEASE: u32 = 17;

const CHOICE: &str = "MINIJVM_TEST_JDKS";

#[derive(Debug)]
pub struct Jdk {
    pub version: u32,
    pub home: PathBuf,
}

impl Jdk {
    /// One of its programs, such as `java`, `jar` or `jlink`.
    pub fn tool(&self, name: &str) -> Command {
        crate::run::command(&self.home.join("bin").join(name), self)
    }

    fn at(home: &Path) -> Option<Jdk> {
        // Not every JDK has a `release` file.
        let header = fs::read_to_string(home.join("include/classfile_constants.h")).ok()?;
        let major = header.split_once("JVM_CLASSFILE_MAJOR_VERSION")?.1.split_whitespace().next()?;
        let version = major.parse::<u32>().ok()?.checked_sub(44)?;
        let is_usable = SUPPORTED_JDKS.contains(&version) && home.join("bin/javac").exists();
        is_usable.then_some(Jdk { version, home: home.canonicalize().ok()? })
    }
}

/// One JDK of each supported version that is installed, oldest first. `MINIJVM_TEST_JDKS`, a list of folders
/// joined by `:`, replaces the search.
pub fn all_jdks() -> &'static [Jdk] {
    static JDKS: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
        let named = |home: PathBuf| Jdk::at(&home).unwrap_or_else(|| panic!("{CHOICE}: {home:?} is no supported JDK"));
        let mut jdks: Vec<_> = match env::var_os(CHOICE) {
            Some(list) => env::split_paths(&list).map(named).collect(),
            None => usual_homes().iter().filter_map(|home| Jdk::at(home)).collect(),
        };
        jdks.sort_by_key(|jdk| jdk.version);
        jdks.dedup_by_key(|jdk| jdk.version);
        jdks
    });
    &JDKS
}

/// Those that run this release, of which there may be none.
pub fn jdks_from(release: u32) -> &'static [Jdk] {
    &all_jdks()[all_jdks().partition_point(|jdk| jdk.version < release)..]
}

/// Those that run Java 17. It is never empty, so that a loop over it cannot pass by doing nothing.
pub fn jdks() -> &'static [Jdk] {
    let jdks = jdks_from(USUAL_RELEASE);
    assert!(!jdks.is_empty(), "no JDK 17, 21 or 25 found: run `make test`, which installs one, or set JAVA_HOME");
    jdks
}

/// The oldest of those.
pub fn default_jdk() -> &'static Jdk {
    &jdks()[0]
}

/// The versions that this run should test, installed or not: those of `MINIJVM_TEST_JDKS`, or else all.
pub fn wanted_jdk_versions() -> Vec<u32> {
    if env::var_os(CHOICE).is_some() {
        all_jdks().iter().map(|jdk| jdk.version).collect()
    } else {
        SUPPORTED_JDKS.into()
    }
}

fn usual_homes() -> Vec<PathBuf> {
    let mut homes = Vec::from_iter(env::var_os("JAVA_HOME").map(PathBuf::from));
    let path = env::var_os("PATH").unwrap_or_default();
    let compilers = env::split_paths(&path).flat_map(|folder| folder.join("javac").canonicalize());
    homes.extend(compilers.filter_map(|javac| Some(javac.ancestors().nth(2)?.to_owned())));
    let user = env::home_dir().unwrap_or_default();
    let installed = crate::workspace().join("target/jdks");
    let system = ["/usr/lib/jvm", "/usr/lib64/jvm", "/opt"].map(PathBuf::from);
    for folder in system.into_iter().chain([user.join(".sdkman/candidates/java"), user.join(".jdks"), installed]) {
        let children = fs::read_dir(folder).into_iter().flatten().flatten().map(|child| child.path());
        // A conda environment keeps its JDK in `lib/jvm`.
        homes.extend(children.flat_map(|child| [child.join("lib/jvm"), child]));
    }
    homes
}
