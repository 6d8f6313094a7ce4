//! The Maven project in `java-fixtures/builds/shop`, built offline from Debian's packages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Fixture, Jdk, Run, command};

const DEBIAN_REPOSITORY: &str = "/usr/share/maven-repo";
const PLUGINS: [&str; 4] =
    ["maven-compiler-plugin", "maven-jar-plugin", "maven-resources-plugin", "maven-surefire-plugin"];

/// A copy of the project, and a repository of links that Maven may write to.
pub struct MavenProject(TempDir);

impl MavenProject {
    pub const FIXTURE: &str = "builds/shop";

    pub fn copy() -> MavenProject {
        let project = MavenProject(tempfile::tempdir().unwrap());
        Command::new("cp").arg("-r").arg(Fixture::named(Self::FIXTURE).folder).arg(project.folder()).succeed();
        Command::new("cp").args(["-rs", DEBIAN_REPOSITORY]).arg(project.0.path().join("repository")).succeed();
        project
    }

    pub fn folder(&self) -> PathBuf {
        self.0.path().join("shop")
    }

    /// `mvn`, with `JAVA_HOME` naming `jdk`.
    pub fn mvn(&self, jdk: &Jdk) -> Command {
        let mut mvn = command("/usr/bin/mvn".as_ref(), jdk);
        mvn.current_dir(self.folder()).env("MAVEN_SKIP_RC", "true").env_remove("MAVEN_OPTS");
        mvn.args(["--offline", "--batch-mode", "-Dmaven.repo.local=../repository"]);
        mvn.args(PLUGINS.map(|plugin| format!("-D{plugin}={}", installed_version(plugin))));
        mvn
    }
}

fn installed_version(plugin: &str) -> String {
    let folder = Path::new(DEBIAN_REPOSITORY).join("org/apache/maven/plugins").join(plugin);
    fs::read_dir(folder).unwrap().flatten().map(|version| version.file_name().display().to_string()).min().unwrap()
}
