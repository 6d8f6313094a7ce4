//! Finds the JDK to run on, and tells its version.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use minijvm_classpath::{Image, SourceError};

use crate::capabilities::{Capabilities, NEWEST_RELEASE, supported_releases};
use crate::old::jars::{self, RUNTIME_JAR};
use crate::version::Version;

/// Where packages and version managers keep JDKs. The second list is under the user's home folder.
const SYSTEM_FOLDERS: [&str; 4] = ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt"];
const USER_FOLDERS: [&str; 3] = [".sdkman/candidates/java", ".asdf/installs/java", ".jdks"];

const IMAGE: &str = "lib/modules";
/// The folder in which JDK 8 keeps its runtime.
const JRE: &str = "jre";

/// An installed JDK or JRE, a `jlink` image or a folder made by `minijvm home`, of a supported version.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Jdk {
    /// Its folder, with symbolic links resolved: the `java.home` property. In JDK 8 that is the `jre` folder.
    pub home: PathBuf,
    /// The folder that holds its files: `home` or the JDK around that, or else what `minijvm home` linked that to.
    pub installation: PathBuf,
    /// Its feature release: 8, 11, 17, 21 or 25.
    pub version: u32,
    /// Its whole version, such as `17.0.15` or `1.8.0_472`.
    pub full_version: String,
    /// That with its build, such as `17.0.15+6-LTS`, if the JDK records one.
    pub runtime_version: String,
    /// The `java` on `PATH`, if that belongs to no supported JDK and this one was taken instead.
    pub stands_in_for: Option<PathBuf>,
}

/// Why there is no JDK to run on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiscoveryError {
    /// Nothing names a JDK.
    #[error(
        "no JDK found: install JDK {}, then put its `java` on PATH, set JAVA_HOME or pass --java-home",
        supported_releases()
    )]
    NotFound,
    /// The folder lacks a file that a JDK has.
    #[error(
        "{home} ({origin}) is not a JDK: cannot read {file}: {source}; name the folder of a JDK {}",
        supported_releases()
    )]
    #[allow(missing_docs)]
    NotAJdk { home: PathBuf, origin: &'static str, file: &'static str, source: io::Error },
    /// The JDK is of another version.
    #[error(
        "{home} ({origin}) is JDK {version}, which is not supported: pass --java-home with a JDK {}",
        supported_releases()
    )]
    #[allow(missing_docs)]
    Unsupported { home: PathBuf, origin: &'static str, version: String },
    /// The folder was made by `minijvm home`, from a JDK that is no longer there.
    #[error(
        "the JDK of the home {home} has gone from {installation}; put it back, or run `minijvm home --java-home JDK` \
         on the home with another"
    )]
    #[allow(missing_docs)]
    Gone { home: PathBuf, installation: PathBuf },
    /// `minijvm home` was interrupted while it made the folder.
    #[error("the home {home} is unfinished; run `minijvm home --java-home JDK` on it again")]
    #[allow(missing_docs)]
    Unfinished { home: PathBuf },
}

impl Jdk {
    /// Takes the first of: `java_home`, the home whose `bin` folder holds the running program, a `runtime` folder
    /// beside that `bin` folder (the bundled runtime), `JAVA_HOME`, and the JDK that owns `java` on `PATH`. If that last
    /// one is not supported, another on `PATH` or the newest installed one [stands in for it](Jdk::stands_in_for).
    pub fn find(java_home: Option<&Path>) -> Result<Jdk, DiscoveryError> {
        let named = java_home
            .map(|home| (home.to_owned(), "from --java-home"))
            .or_else(|| Some((Jdk::home_of(&env::current_exe().ok()?)?.to_owned(), "this program's home")))
            .or_else(|| Some((bundled_runtime()?, "the bundled runtime")))
            .or_else(|| Some((env::var_os("JAVA_HOME").filter(|home| !home.is_empty())?.into(), "from JAVA_HOME")));
        named.map_or_else(Jdk::from_path, |(home, origin)| Jdk::at(home, origin))
    }

    /// The jimage file that holds its classes. JDK 8 has none.
    pub fn image(&self) -> PathBuf {
        self.home.join(IMAGE)
    }

    /// The newest major version of class files that it runs.
    pub fn class_file_version(&self) -> u16 {
        self.version as u16 + 44
    }

    /// Internal: the newest feature release that minijvm runs on.
    #[doc(hidden)]
    pub const NEWEST_VERSION: u32 = NEWEST_RELEASE;

    /// Internal: the file that marks a folder as made by `minijvm home`.
    #[doc(hidden)]
    pub const HOME_MARKER: &str = "minijvm-home.txt";

    /// Internal: the home whose `bin` folder holds `program`.
    #[doc(hidden)]
    pub fn home_of(program: &Path) -> Option<&Path> {
        let folder = program.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
        Some(around_runtime(folder)).filter(|folder| is_home(folder))
    }

    /// Internal: the module and class that run a source file.
    #[doc(hidden)]
    pub fn source_launcher(&self) -> Option<&'static str> {
        self.capabilities().source_launcher
    }

    /// Internal: whether it has modules, and not a boot class path and extensions.
    #[doc(hidden)]
    pub fn has_modules(&self) -> bool {
        self.capabilities().modules
    }

    /// Internal: whether it heeds `--illegal-access`.
    #[doc(hidden)]
    pub fn has_illegal_access_option(&self) -> bool {
        self.capabilities().illegal_access_option
    }

    /// Internal: the folder whose `bin` has its tools, which is `home` or the one around that.
    #[doc(hidden)]
    pub fn root(&self) -> &Path {
        around_runtime(&self.home)
    }

    /// The folder of its C libraries, within `home`. JDK 8 names it after the processor.
    pub(crate) fn native_folder(&self) -> &'static str {
        let folders = ["lib", "lib/amd64", "lib/aarch64"];
        folders.into_iter().find(|folder| self.home.join(folder).join("libjava.so").exists()).unwrap_or(folders[0])
    }

    /// Internal: the internal names of the classes in its image or on its boot class path.
    #[doc(hidden)]
    pub fn class_names(&self) -> Result<Vec<String>, SourceError> {
        if self.has_modules() { Image::open(self.image())?.class_names() } else { jars::class_names(&self.home) }
    }

    pub(crate) fn capabilities(&self) -> Capabilities {
        Capabilities::of(self.version).expect("discovery finds only supported JDKs")
    }

    fn from_path() -> Result<Jdk, DiscoveryError> {
        let owner = |java: &Path| {
            let home = java.ancestors().nth(2).unwrap_or(java);
            Jdk::at(home.to_owned(), "the owner of `java` on PATH")
        };
        let path = env::var_os("PATH").unwrap_or_default();
        let javas = env::split_paths(&path).map(|folder| folder.join("java")).filter(|java| is_executable(java));
        let mut javas = javas.filter_map(|java| java.canonicalize().ok()).peekable();
        if javas.peek().is_none() {
            return Err(DiscoveryError::NotFound);
        }
        // A link to this program belongs to no JDK.
        let own_file = env::current_exe().unwrap_or_default();
        let mut javas = javas.filter(|java| *java != own_file && !java.ends_with("minijvm"));
        let Some(first) = javas.next() else { return newest_installed().ok_or(DiscoveryError::NotFound) };
        owner(&first).or_else(|error| {
            let other = javas.find_map(|java| owner(&java).ok()).or_else(newest_installed).ok_or(error)?;
            Ok(Jdk { stands_in_for: Some(first), ..other })
        })
    }

    fn at(home: PathBuf, origin: &'static str) -> Result<Jdk, DiscoveryError> {
        let unreadable = |file, source| DiscoveryError::NotAJdk { home: home.clone(), origin, file, source };
        let resolved = |folder: &Path| folder.canonicalize().map_err(|error| unreadable("the folder", error));
        let given = home.canonicalize().unwrap_or_else(|_| home.clone());
        let root = around_runtime(&given);
        let installation = if is_home(root) { installation_behind(root)? } else { root.to_owned() };
        let runtime = runtime_in(root);
        let found = Version::of(root, &runtime).map_err(|error| unreadable("release", error))?;
        let Some((version, capabilities)) = found.feature().and_then(|it| Some((it, Capabilities::of(it)?))) else {
            return Err(DiscoveryError::Unsupported { home, origin, version: found.full });
        };
        let classes = if capabilities.modules { IMAGE } else { RUNTIME_JAR };
        fs::metadata(runtime.join(classes)).map_err(|error| unreadable(classes, error))?;
        Ok(Jdk {
            home: resolved(&runtime)?,
            installation: resolved(&installation)?,
            version,
            full_version: found.full,
            runtime_version: found.with_build,
            stands_in_for: None,
        })
    }
}

/// The JDK or the home that has `folder` as its `jre`, or else that folder itself.
fn around_runtime(folder: &Path) -> &Path {
    let is_jdk = |parent: &&Path| folder.ends_with(JRE) && (is_home(parent) || parent.join("lib/tools.jar").exists());
    folder.parent().filter(is_jdk).unwrap_or(folder)
}

/// The folder that is to be `java.home`.
fn runtime_in(root: &Path) -> PathBuf {
    let jre = root.join(JRE);
    if !root.join(IMAGE).exists() && jre.join(RUNTIME_JAR).exists() { jre } else { root.into() }
}

fn is_home(folder: &Path) -> bool {
    folder.join(Jdk::HOME_MARKER).is_file()
}

/// A home's `release` is a link into its JDK, and the last thing that is made. It dangles if the JDK has no such file.
fn installation_behind(home: &Path) -> Result<PathBuf, DiscoveryError> {
    let link = home.join("release");
    let release = match fs::read_link(&link) {
        Ok(target) => home.join(target),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(DiscoveryError::Unfinished { home: home.into() });
        }
        // A copy of a home may have files in place of the links.
        Err(_) => link,
    };
    let installation = release.parent().unwrap_or(home).to_owned();
    let is_there = [IMAGE, RUNTIME_JAR].iter().any(|classes| runtime_in(&installation).join(classes).exists());
    if is_there { Ok(installation) } else { Err(DiscoveryError::Gone { home: home.into(), installation }) }
}

fn bundled_runtime() -> Option<PathBuf> {
    let runtime = env::current_exe().ok()?.parent()?.parent()?.join("runtime");
    runtime.join(IMAGE).is_file().then_some(runtime)
}

fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

/// The newest runs every class file that an older one does.
fn newest_installed() -> Option<Jdk> {
    let user = env::home_dir().unwrap_or_default();
    let folders = SYSTEM_FOLDERS.map(PathBuf::from).into_iter().chain(USER_FOLDERS.map(|folder| user.join(folder)));
    let homes = folders.filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
    let homes = homes.map(|home| home.path()).filter(|home| !is_home(home));
    let jdks = homes.filter_map(|home| Jdk::at(home, "installed").ok());
    jdks.max_by_key(|jdk| (jdk.version, jdk.home.clone()))
}
