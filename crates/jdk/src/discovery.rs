//! Finds the JDK to run on, and tells its version.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::capabilities::{Capabilities, NEWEST_RELEASE, supported_releases};

/// Where packages and version managers keep JDKs. The second list is under the user's home folder.
const SYSTEM_FOLDERS: [&str; 4] = ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt"];
const USER_FOLDERS: [&str; 3] = [".sdkman/candidates/java", ".asdf/installs/java", ".jdks"];

/// An installed JDK, a `jlink` image or a folder made by `minijvm home`, of a supported version.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Jdk {
    /// Its folder, with symbolic links resolved: the `java.home` property.
    pub home: PathBuf,
    /// The folder that holds its files: `home`, unless `minijvm home` made that from links to this one.
    pub installation: PathBuf,
    /// Its feature release: 17, 21 or 25.
    pub version: u32,
    /// Its whole version, such as `17.0.15`.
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
    /// The folder lacks a file that every JDK since 9 has.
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

    /// The jimage file that holds its classes.
    pub fn image(&self) -> PathBuf {
        self.home.join("lib/modules")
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
        program.parent().filter(|folder| folder.ends_with("bin"))?.parent().filter(|folder| is_home(folder))
    }

    /// Internal: the module and class that run a source file.
    #[doc(hidden)]
    pub fn source_launcher(&self) -> &'static str {
        Capabilities::of(self.version).expect("discovery finds only supported JDKs").source_launcher
    }

    fn from_path() -> Result<Jdk, DiscoveryError> {
        let owner = |java: &Path| {
            let home = java.ancestors().nth(2).unwrap_or(java);
            Jdk::at(home.to_owned(), "the owner of `java` on PATH")
        };
        let path = env::var_os("PATH").unwrap_or_default();
        let javas = env::split_paths(&path).map(|folder| folder.join("java")).filter(|java| is_executable(java));
        let mut javas = javas.filter_map(|java| java.canonicalize().ok()).peekable();
        javas.peek().ok_or(DiscoveryError::NotFound)?;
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
        let installation = if is_home(&home) { installation_behind(&home)? } else { home.clone() };
        let release = fs::read_to_string(home.join("release")).map_err(|error| unreadable("release", error))?;
        let value = |key| release.lines().find_map(|line| Some(line.strip_prefix(key)?.trim_matches('"').to_owned()));
        let full_version = value("JAVA_VERSION=")
            .ok_or_else(|| unreadable("release", io::Error::other("it has no JAVA_VERSION line")))?;
        let runtime_version = value("JAVA_RUNTIME_VERSION=").unwrap_or_else(|| full_version.clone());
        let feature = full_version.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
        let Some(version) = feature.filter(|&feature| Capabilities::of(feature).is_some()) else {
            return Err(DiscoveryError::Unsupported { home, origin, version: full_version });
        };
        fs::metadata(home.join("lib/modules")).map_err(|error| unreadable("lib/modules", error))?;
        let resolved = |folder: &Path| folder.canonicalize().map_err(|error| unreadable("the folder", error));
        let (home, installation) = (resolved(&home)?, resolved(&installation)?);
        Ok(Jdk { home, installation, version, full_version, runtime_version, stands_in_for: None })
    }
}

fn is_home(folder: &Path) -> bool {
    folder.join(Jdk::HOME_MARKER).is_file()
}

/// A home's `release` is a link into its JDK, and the last thing that is made.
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
    let is_there = release.exists() && installation.join("lib/modules").exists();
    if is_there { Ok(installation) } else { Err(DiscoveryError::Gone { home: home.into(), installation }) }
}

fn bundled_runtime() -> Option<PathBuf> {
    let runtime = env::current_exe().ok()?.parent()?.parent()?.join("runtime");
    runtime.join("lib/modules").is_file().then_some(runtime)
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
