//! Compiles Java sources, and keeps the classes under `target/` by a hash of all that went into them.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::jdks::USUAL_RELEASE;
use crate::{Jdk, Run, all_jdks, class_path, files_under, jdks, workspace};

/// One run of `javac`. The classes in `java-fixtures/common/` are compiled along with any source that uses them.
#[derive(Clone, Hash)]
pub struct Sources {
    /// Each file's relative path and text.
    files: Vec<(PathBuf, String)>,
    release: u32,
    /// Whether the JDK of that release compiles it, with no `--release`.
    is_for_own_jdk: bool,
    flags: Vec<String>,
    class_path: Vec<PathBuf>,
}

/// Compiles the text of `Main.java`, and returns the folder of its classes.
pub fn compile(main: &str) -> PathBuf {
    Sources::new([("Main.java", main)]).compile()
}

impl Sources {
    /// Files given by relative path and text, to be compiled for Java 17.
    pub fn new(files: impl IntoIterator<Item = (impl Into<PathBuf>, impl Into<String>)>) -> Self {
        let files = files.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
        Self { files, release: USUAL_RELEASE, is_for_own_jdk: false, flags: Vec::new(), class_path: Vec::new() }
    }

    /// Every Java file under `folder`.
    pub fn under(folder: &Path) -> Self {
        let read = |file: PathBuf| (file.strip_prefix(folder).unwrap().to_owned(), fs::read_to_string(&file).unwrap());
        Self::new(files_under(folder, "java").into_iter().map(read))
    }

    pub fn without_folder(mut self, folder: &str) -> Self {
        self.files.retain(|(path, _)| !path.starts_with(folder));
        self
    }

    pub fn release(self, release: u32) -> Self {
        Self { release, ..self }
    }

    /// Has the JDK of this version compile it, as its users would. That also shows its internal classes.
    pub fn by_jdk(self, version: u32) -> Self {
        Self { release: version, is_for_own_jdk: true, ..self }
    }

    pub fn flag(mut self, flag: &str) -> Self {
        self.flags.push(flag.into());
        self
    }

    pub fn class_path(mut self, entries: impl IntoIterator<Item = PathBuf>) -> Self {
        self.class_path.extend(entries);
        self
    }

    /// The folder of its classes. Other tests may use it too, so copy what you mean to change.
    pub fn compile(self) -> PathBuf {
        compile_all(&[self]).remove(0)
    }

    fn compiler(&self) -> &'static Jdk {
        let found = match self.is_for_own_jdk {
            true => all_jdks().iter().find(|jdk| jdk.version == self.release),
            false => jdks().iter().find(|jdk| jdk.version >= self.release),
        };
        found.unwrap_or_else(|| panic!("no JDK for Java {}", self.release))
    }

    /// Writes the files under `staging`, and returns the arguments that compile them into `staging/classes`.
    fn stage(&self, staging: &Path) -> Vec<String> {
        let (sources, classes) = (staging.join("sources"), staging.join("classes"));
        fs::create_dir_all(&classes).unwrap();
        let mut arguments = Vec::from(["-encoding", "UTF-8", "-nowarn", "-proc:none"].map(String::from));
        let source_path = [sources.clone(), common_folder().join(format!("java{}", self.release)), common_folder()];
        let options = [
            ("-d", class_path([&classes])),
            ("-cp", class_path([&classes].into_iter().chain(&self.class_path))),
            ("-sourcepath", class_path(source_path)),
        ];
        arguments.extend(options.into_iter().flat_map(|(name, value)| [name.into(), value]));
        if !self.is_for_own_jdk {
            arguments.extend(["--release".into(), self.release.to_string()]);
        }
        arguments.extend(self.flags.clone());
        for (path, text) in &self.files {
            let file = sources.join(path);
            fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(&file, text)).unwrap();
            arguments.push(file.display().to_string());
        }
        arguments
    }
}

/// The folder of classes for each of `units`. Those not in the cache are compiled together.
pub fn compile_all(units: &[Sources]) -> Vec<PathBuf> {
    let cache = workspace().join("target/java-classes");
    let common = Sources::under(&common_folder());
    let folder_of = |unit| {
        let mut hasher = DefaultHasher::new();
        (unit, &common).hash(&mut hasher);
        cache.join(format!("{:016x}", hasher.finish()))
    };
    let folders: Vec<_> = units.iter().map(folder_of).collect();
    let mut missing = BTreeMap::<_, Vec<_>>::new();
    for (unit, folder) in units.iter().zip(&folders).filter(|(_, folder)| !folder.exists()) {
        missing.entry(unit.compiler().version).or_default().push((unit, &**folder));
    }
    for batch in missing.into_values() {
        compile_batch(batch[0].0.compiler(), &batch, &cache);
    }
    folders
}

fn compile_batch(jdk: &Jdk, batch: &[(&Sources, &Path)], cache: &Path) {
    let staging = fs::create_dir_all(cache).and_then(|()| tempfile::tempdir_in(cache)).unwrap();
    let place = |index: usize| staging.path().join(index.to_string());
    let lines = batch.iter().enumerate().map(|(index, (unit, _))| unit.stage(&place(index)).join("\t") + "\n");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/BatchCompiler.java");
    let mut java = jdk.tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
    if jdk.version >= USUAL_RELEASE {
        java.arg(source);
    } else {
        // JDK 8 cannot run a source file.
        jdk.tool("javac").arg("-d").arg(staging.path()).arg(source).succeed();
        java.arg("-cp").arg(staging.path()).arg("BatchCompiler");
    }
    let outcome = java.run_with_input(&lines.collect::<String>());
    assert_eq!(outcome.code, 0, "javac failed: {outcome}");
    for (index, (_, folder)) in batch.iter().enumerate() {
        // Another test may have compiled the same sources meanwhile.
        let moved = fs::rename(place(index).join("classes"), folder);
        assert!(folder.exists(), "cannot fill {}: {moved:?}", folder.display());
    }
}

fn common_folder() -> PathBuf {
    workspace().join("java-fixtures/common")
}
