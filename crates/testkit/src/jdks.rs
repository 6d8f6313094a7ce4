//! The JDKs installed on this machine.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

pub const SUPPORTED_JDKS: [u32; 3] = [17, 21, 25];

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
        let release = fs::read_to_string(home.join("release")).ok()?;
        let version = release.split_once("JAVA_VERSION=\"")?.1.split(['.', '"', '-']).next()?.parse().ok()?;
        let is_usable = SUPPORTED_JDKS.contains(&version) && home.join("bin/javac").exists();
        is_usable.then_some(Jdk { version, home: home.canonicalize().ok()? })
    }
}

/// One JDK of each supported version that is installed, oldest first. `MINIJVM_TEST_JDKS`, a list of folders
/// joined by `:`, replaces the search.
pub fn jdks() -> &'static [Jdk] {
    static JDKS: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
        let homes = env::var_os("MINIJVM_TEST_JDKS").map_or_else(usual_homes, |list| env::split_paths(&list).collect());
        let mut jdks: Vec<_> = homes.iter().filter_map(|home| Jdk::at(home)).collect();
        jdks.sort_by_key(|jdk| jdk.version);
        jdks.dedup_by_key(|jdk| jdk.version);
        jdks
    });
    &JDKS
}

/// The oldest JDK found.
pub fn default_jdk() -> &'static Jdk {
    jdks().first().expect("no JDK 17, 21 or 25 found: run `make test`, which installs one, or set JAVA_HOME")
}

fn usual_homes() -> Vec<PathBuf> {
    let mut homes = Vec::from_iter(env::var_os("JAVA_HOME").map(PathBuf::from));
    let path = env::var_os("PATH").unwrap_or_default();
    let compilers = env::split_paths(&path).flat_map(|folder| folder.join("javac").canonicalize());
    homes.extend(compilers.filter_map(|javac| Some(javac.ancestors().nth(2)?.to_owned())));
    let user = env::home_dir().unwrap_or_default();
    let installed = crate::workspace().join("target/jdks");
    for folder in
        ["/usr/lib/jvm".into(), "/opt".into(), user.join(".sdkman/candidates/java"), user.join(".jdks"), installed]
    {
        let children = fs::read_dir(folder).into_iter().flatten().flatten().map(|child| child.path());
        // A conda environment keeps its JDK in `lib/jvm`.
        homes.extend(children.flat_map(|child| [child.join("lib/jvm"), child]));
    }
    homes
}
