//! The programs in `java-fixtures/`. Its README gives the format of their folders.

use std::fs;
use std::path::{Path, PathBuf};

use crate::jar::write_jar;
use crate::jdks::USUAL_RELEASE;
use crate::{Outcome, SUPPORTED_JDKS, Sources, class_path, compile_all, files_under, workspace};

/// Where Debian's packages put jars and JNI libraries.
const LIBRARY_FOLDERS: [&str; 3] =
    ["/usr/share/java", "/usr/lib/x86_64-linux-gnu/jni", "/usr/lib/aarch64-linux-gnu/jni"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixture {
    /// Its group and its own name, as in `init/passive-uses`.
    pub name: String,
    pub folder: PathBuf,
    /// The JDK that it is to run on, if that is known.
    jdk: Option<u32>,
}

impl Fixture {
    pub fn named(name: &str) -> Self {
        let folder = root().join(name);
        assert!(folder.is_dir(), "there is no fixture {name}");
        Self::at(name.into(), folder)
    }

    /// A program in the same form that is kept elsewhere.
    pub fn at(name: String, folder: PathBuf) -> Self {
        Self { name, folder, jdk: None }
    }

    /// The same for this JDK. It may print something else there, and an old one compiles it itself.
    pub fn on(&self, jdk: u32) -> Self {
        Self { jdk: Some(jdk), ..self.clone() }
    }

    /// Every fixture that has an expected output, by name.
    pub fn all() -> Vec<Self> {
        Self::all_with("expected.txt")
    }

    /// Every fixture that has this text file, by name.
    pub fn all_with(name: &str) -> Vec<Self> {
        let files = files_under(&root(), "txt").into_iter().filter(|file| file.ends_with(name));
        files.map(|file| Self::named(file.parent().unwrap().strip_prefix(root()).unwrap().to_str().unwrap())).collect()
    }

    /// Fills the cache of classes for many fixtures at once, which is much quicker than one by one.
    pub fn compile_all(fixtures: &[&Self]) {
        compile_all(&fixtures.iter().map(|fixture| fixture.sources()).collect::<Vec<_>>());
        compile_all(&fixtures.iter().filter_map(|fixture| fixture.plugin_sources()).collect::<Vec<_>>());
    }

    /// One of its files, or nothing if it has none of that name.
    pub fn text(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap_or_default()
    }

    /// The oldest Java that it runs on.
    fn release(&self) -> u32 {
        self.number("release.txt").unwrap_or(USUAL_RELEASE)
    }

    pub fn runs_on(&self, jdk: u32) -> bool {
        (self.release()..=self.number("last-release.txt").unwrap_or(u32::MAX)).contains(&jdk)
    }

    /// The folder of its class files.
    pub fn classes(&self) -> PathBuf {
        self.sources().compile()
    }

    /// The files that `jars.txt` names, or the Debian package to install for one that is missing.
    pub fn libraries(&self) -> Result<Vec<PathBuf>, String> {
        let find = |(package, file): (&str, &str)| {
            let found = LIBRARY_FOLDERS.iter().map(|folder| Path::new(folder).join(file)).find(|path| path.exists());
            found.ok_or_else(|| package.to_owned())
        };
        self.text("jars.txt").lines().filter_map(|line| line.split_once(' ')).map(find).collect()
    }

    /// Everything that follows the VM's name on its command line, ending with `Main`.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments: Vec<_> = self.text("flags.txt").split_whitespace().map(String::from).collect();
        arguments.extend(self.plugin_sources().map(|plugin| format!("-Dplugin.dir={}", plugin.compile().display())));
        let manifests = files_under(&self.folder, "mf").into_iter();
        arguments.extend(manifests.map(|manifest| format!("-javaagent:{}", agent_jar(&manifest).display())));
        let native = self.libraries_ending("so");
        arguments
            .extend(native.first().map(|file| format!("-Djava.library.path={}", file.parent().unwrap().display())));
        let entries = [self.classes()].into_iter().chain(self.libraries_ending("jar"));
        arguments.extend(["-cp".into(), class_path(entries), "Main".into()]);
        arguments
    }

    /// Compares a run's standard output and exit code with the expected ones.
    pub fn check(&self, outcome: &Outcome) -> Result<(), String> {
        let (expected, code) = (self.expected(), self.number("exit.txt").unwrap_or(0));
        if expected != outcome.stdout {
            let same = expected.lines().zip(outcome.stdout.lines()).take_while(|(want, got)| want == got).count();
            let (want, got) = (expected.lines().nth(same), outcome.stdout.lines().nth(same));
            return Err(format!("line {}: expected {want:?}, got {got:?}\n{outcome}", same + 1));
        }
        if outcome.code == code { Ok(()) } else { Err(format!("expected exit code {code}\n{outcome}")) }
    }

    /// `expected-11.txt` holds for JDK 11 and 8, and `expected-8.txt` for JDK 8.
    fn expected(&self) -> String {
        let versions = SUPPORTED_JDKS.into_iter().filter(|&version| self.jdk.is_some_and(|jdk| version >= jdk));
        let mut files = versions.map(|version| format!("expected-{version}.txt"));
        self.text(&files.find(|file| self.folder.join(file).exists()).unwrap_or("expected.txt".into()))
    }

    fn number<T: std::str::FromStr>(&self, file: &str) -> Option<T> {
        self.text(file).trim().parse().ok()
    }

    fn libraries_ending(&self, extension: &str) -> Vec<PathBuf> {
        let mut files = self.libraries().unwrap_or_else(|package| panic!("{} needs the package {package}", self.name));
        files.retain(|file| file.extension().is_some_and(|found| found == extension));
        files
    }

    fn configure(&self, sources: Sources) -> Sources {
        let sources = match self.jdk.filter(|&jdk| jdk < USUAL_RELEASE) {
            Some(version) => sources.by_jdk(version),
            None => sources.release(self.release().max(USUAL_RELEASE)),
        };
        let sources = sources.class_path(self.libraries_ending("jar"));
        self.text("javac.txt").split_whitespace().fold(sources, Sources::flag)
    }

    fn sources(&self) -> Sources {
        self.configure(Sources::under(&self.folder).without_folder("plugin"))
    }

    fn plugin_sources(&self) -> Option<Sources> {
        let plugin = self.folder.join("plugin");
        plugin.exists().then(|| self.configure(Sources::under(&plugin).class_path([self.classes()])))
    }
}

/// A jar that holds only this manifest. The agent's class is on the class path.
fn agent_jar(manifest: &Path) -> PathBuf {
    let name = manifest.strip_prefix(root()).unwrap().with_extension("jar").to_str().unwrap().replace('/', "-");
    write_jar(&name, &fs::read(manifest).unwrap(), None)
}

fn root() -> PathBuf {
    workspace().join("java-fixtures")
}
