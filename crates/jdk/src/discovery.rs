//! Finds the JDK to run on, and tells its version.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::capabilities::{Capabilities, supported_releases};

/// An installed JDK, or a `jlink` image, of a supported version.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Jdk {
    /// Its folder, with symbolic links resolved: the `java.home` property.
    pub home: PathBuf,
    /// Its feature release: 17, 21 or 25.
    pub version: u32,
    /// Its whole version, such as `17.0.15`.
    pub full_version: String,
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
}

impl Jdk {
    /// Takes the first of: `java_home`, a `runtime` folder beside the running program's `bin` folder (the bundled
    /// runtime), `JAVA_HOME`, and the JDK that owns `java` on `PATH`.
    pub fn find(java_home: Option<&Path>) -> Result<Jdk, DiscoveryError> {
        let (home, origin) = java_home
            .map(|home| (home.to_owned(), "from --java-home"))
            .or_else(|| Some((bundled_runtime()?, "the bundled runtime")))
            .or_else(|| Some((env::var_os("JAVA_HOME").filter(|home| !home.is_empty())?.into(), "from JAVA_HOME")))
            .or_else(|| Some((owner_of_java_on_path()?, "the owner of `java` on PATH")))
            .ok_or(DiscoveryError::NotFound)?;
        Jdk::at(home, origin)
    }

    /// The jimage file that holds its classes.
    pub fn image(&self) -> PathBuf {
        self.home.join("lib/modules")
    }

    /// The newest major version of class files that it runs.
    pub fn class_file_version(&self) -> u16 {
        self.version as u16 + 44
    }

    fn at(home: PathBuf, origin: &'static str) -> Result<Jdk, DiscoveryError> {
        let unreadable = |file, source| DiscoveryError::NotAJdk { home: home.clone(), origin, file, source };
        let release = fs::read_to_string(home.join("release")).map_err(|error| unreadable("release", error))?;
        let full_version = release
            .lines()
            .find_map(|line| line.strip_prefix("JAVA_VERSION="))
            .ok_or_else(|| unreadable("release", io::Error::other("it has no JAVA_VERSION line")))?
            .trim_matches('"')
            .to_owned();
        let feature = full_version.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
        let Some(version) = feature.filter(|&feature| Capabilities::of(feature).is_some()) else {
            return Err(DiscoveryError::Unsupported { home, origin, version: full_version });
        };
        fs::metadata(home.join("lib/modules")).map_err(|error| unreadable("lib/modules", error))?;
        let home = home.canonicalize().map_err(|error| unreadable("the folder", error))?;
        Ok(Jdk { home, version, full_version })
    }
}

fn bundled_runtime() -> Option<PathBuf> {
    let runtime = env::current_exe().ok()?.parent()?.parent()?.join("runtime");
    runtime.join("lib/modules").is_file().then_some(runtime)
}

fn owner_of_java_on_path() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let java = env::split_paths(&path).map(|folder| folder.join("java")).find(|java| java.is_file())?;
    Some(java.canonicalize().ok()?.parent()?.parent()?.to_owned())
}
