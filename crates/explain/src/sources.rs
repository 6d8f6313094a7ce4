//! Finds the source file of a class, and its lines.
//!
//! A class file gives only a package and a file's name, and may lie about both. So a name never leads out of a source
//! folder, only source files are opened, and two files that fit equally well count as none.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use minijvm_classpath::read_file;
use minijvm_sys::encoding;
use parking_lot::Mutex;
use walkdir::{DirEntry, WalkDir};

use crate::terminal::shortened;

const EXTENSIONS: [&str; 9] = ["java", "kt", "kts", "scala", "sc", "groovy", "clj", "cljc", "aj"];
/// The source folders in each of `src/main`, `src/test` and their like.
const LANGUAGES: [&str; 5] = ["java", "kotlin", "scala", "groovy", "clojure"];
/// One of these marks the top of a project, whose modules may lie deep.
const PROJECT_FILES: [&str; 5] = [".git", "pom.xml", "settings.gradle", "settings.gradle.kts", "build.sbt"];
const MODULE_DEPTH_IN_A_PROJECT: usize = 5;
const MODULE_DEPTH_ELSEWHERE: usize = 2;
/// No module lies inside these.
const NOT_MODULES: [&str; 4] = ["src", "target", "build", "node_modules"];

/// It touches no file until it is asked for one. The default finds nothing.
#[derive(Default)]
pub struct Sources {
    /// The first area that has a fitting file decides.
    areas: Vec<Area>,
    repository: PathBuf,
    /// By class and file name.
    found: Mutex<HashMap<(String, String), Found>>,
}

type Found = Option<Arc<SourceFile>>;

pub struct SourceFile {
    /// Absolute, and without links.
    pub path: PathBuf,
    lines: Vec<String>,
}

/// Some folders, and the source folders in and below them.
struct Area {
    tops: Vec<PathBuf>,
    roots: OnceLock<Vec<PathBuf>>,
}

#[derive(Debug, thiserror::Error)]
#[error("--source-path: {} is not a folder", .0.display())]
pub struct NotAFolder(PathBuf);

impl Sources {
    /// Looks in the values of `--source-path`, each of which may join folders by `:`, and then in the usual folders.
    pub fn new(source_path: &[String]) -> Result<Sources, NotAFolder> {
        let entries = source_path.iter().flat_map(|value| value.split(':')).filter(|entry| !entry.is_empty());
        let folders: Vec<PathBuf> = entries.map(|entry| encoding::encode(entry).into()).collect();
        match folders.iter().find(|folder| !folder.is_dir()) {
            Some(wrong) => Err(NotAFolder(wrong.clone())),
            None => Ok(Sources::around(&std::env::current_dir().unwrap_or_default(), folders)),
        }
    }

    fn around(working_folder: &Path, source_path: Vec<PathBuf>) -> Sources {
        let repository = working_folder.ancestors().find(|it| it.join(".git").exists()).unwrap_or(working_folder);
        let mut areas = vec![source_path, vec![working_folder.to_owned()], vec![repository.to_owned()]];
        areas.dedup();
        Sources {
            areas: areas.into_iter().map(|tops| Area { tops, roots: OnceLock::new() }).collect(),
            repository: repository.to_owned(),
            found: Mutex::default(),
        }
    }

    /// Also looks in `folder`, after all the others.
    pub fn or_in(mut self, folder: Option<&Path>) -> Sources {
        self.areas.extend(folder.map(|top| Area { tops: vec![top.to_owned()], roots: OnceLock::new() }));
        self
    }

    /// The source of `class`, a name with dots, whose `SourceFile` attribute is `file`.
    pub fn find(&self, class: &str, file: &str) -> Found {
        let key = (class.to_owned(), file.to_owned());
        self.found.lock().entry(key).or_insert_with(|| self.search(class, file).map(Arc::new)).clone()
    }

    /// The text of a line, without the blanks around it. It is not yet [printable](crate::terminal::printable).
    pub fn line(&self, class: &str, file: &str, number: u16) -> Option<String> {
        let source = self.find(class, file)?;
        let line = source.line(number)?.trim();
        (!line.is_empty()).then(|| line.to_owned())
    }

    /// A line as reports quote it, `19 | return late;`, cut after `longest` characters.
    pub(crate) fn quote(&self, class: &str, file: &str, number: u16, longest: usize) -> Option<String> {
        let line = self.line(class, file, number)?.replace('\t', " ");
        Some(format!("{number} | {}", shortened(&line, longest)))
    }

    /// Git's top level, or else the working folder.
    pub fn repository(&self) -> &Path {
        &self.repository
    }

    fn search(&self, class: &str, file: &str) -> Option<SourceFile> {
        let (package, simple_name) = class.rsplit_once('.').unwrap_or(("", class));
        let extension = file.rsplit_once('.')?.1;
        if file.contains('/') || package.contains('/') || !EXTENSIONS.contains(&extension) {
            return None;
        }
        let top_level_name = simple_name.split('$').next()?;
        // A compact source file gives its class its own name, and need not mention that.
        let is_namesake = file.strip_suffix(".java") == Some(top_level_name);
        let fits = |source: &SourceFile| extension != "java" || is_namesake || source.mentions(top_level_name);
        let mut fitting = self.areas.iter().map(|area| area.files(package, file).filter(fits).collect::<Vec<_>>());
        let mut files = fitting.find(|files| !files.is_empty())?;
        let file = files.pop()?;
        files.iter().all(|other| other.path == file.path).then_some(file)
    }
}

impl Area {
    /// Kotlin and small programs leave out the package's first folders, or all. Such a file must declare the package.
    fn files(&self, package: &str, file: &str) -> impl Iterator<Item = SourceFile> {
        let roots = self.roots.get_or_init(|| self.tops.iter().flat_map(|top| source_folders(top)).collect());
        let folders: Vec<_> = package.split('.').filter(|folder| !folder.is_empty()).collect();
        let mut files = Vec::new();
        for left_out in 0..=folders.len() {
            let path = encoding::encode(&[&folders[left_out..], &[file]].concat().join("/"));
            let is_in_its_folder = left_out == 0 && !folders.is_empty();
            let found = roots.iter().filter_map(|root| SourceFile::read(root, path.as_ref()));
            files.extend(found.filter(|source| is_in_its_folder || source.package() == package));
        }
        files.into_iter()
    }
}

/// `top` itself, and `src`, `src/main/java` and their like in it and in its modules.
fn source_folders(top: &Path) -> BTreeSet<PathBuf> {
    let is_project = PROJECT_FILES.iter().any(|name| top.join(name).exists());
    let depth = if is_project { MODULE_DEPTH_IN_A_PROJECT } else { MODULE_DEPTH_ELSEWHERE };
    let may_be_module = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || (entry.file_type().is_dir() && !name.starts_with('.') && !NOT_MODULES.contains(&&*name))
    };
    let mut folders = vec![top.to_owned()];
    for module in WalkDir::new(top).max_depth(depth).into_iter().filter_entry(may_be_module).flatten() {
        let src = module.path().join("src");
        for source_set in src.read_dir().into_iter().flatten().flatten() {
            folders.extend(LANGUAGES.map(|language| source_set.path().join(language)));
        }
        folders.push(src);
    }
    folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
}

impl SourceFile {
    fn read(root: &Path, relative: &Path) -> Option<SourceFile> {
        let path = root.join(relative).canonicalize().ok().filter(|path| path.starts_with(root) && path.is_file())?;
        let bytes = read_file(&path).ok()?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let lines = text.replace("\r\n", "\n").split(['\n', '\r']).map(str::to_owned).collect();
        Some(SourceFile { path, lines })
    }

    /// They are not yet [printable](crate::terminal::printable).
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    fn line(&self, number: u16) -> Option<&str> {
        Some(self.lines.get(usize::from(number).checked_sub(1)?)?)
    }

    /// Where the text of a line lies, in UTF-16 units and counted from 1.
    pub fn columns(&self, number: u16) -> Option<Range<usize>> {
        let line = self.line(number)?.trim_end();
        let end = line.encode_utf16().count() + 1;
        Some(end - line.trim_start().encode_utf16().count()..end)
    }

    /// Scala may declare a package in several steps.
    fn package(&self) -> String {
        let declarations = self.lines.iter().filter_map(|line| line.trim_start().strip_prefix("package "));
        let names = declarations.filter_map(|rest| rest.trim_start().split([';', ' ', '\t', '{', ':', '/']).next());
        names.collect::<Vec<_>>().join(".")
    }

    fn mentions(&self, name: &str) -> bool {
        self.lines.iter().any(|line| line.contains(name))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn project(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    #[test]
    fn the_usual_folders_are_searched() {
        for path in ["A.java", "p/q/A.java", "src/p/q/A.java", "src/test/java/p/q/A.java", "m/src/main/kotlin/q/A.java"]
        {
            let folder = project(&[(path, "\u{feff}package p.q;\r\n\r\n\tclass A {} \r\n")]);
            let sources = Sources::around(folder.path(), Vec::new());
            let lines = [0, 2, 3, 9].map(|line| sources.line("p.q.A$1", "A.java", line));
            assert_eq!(lines, [None, None, Some("class A {}".to_owned()), None], "{path}");
        }
    }

    #[test]
    fn a_file_of_another_package_or_class_is_not_taken() {
        let folder = project(&[("A.java", "package other; class A {}")]);
        let sources = Sources::around(folder.path(), Vec::new());
        let found = ["A", "p.A", "other.B", "other.A"].map(|class| sources.find(class, "A.java").is_some());
        assert_eq!(found, [false, false, false, true]);
    }

    #[test]
    fn a_compact_source_file_is_found() {
        let folder = project(&[("Hello.java", "void main() {}")]);
        assert!(Sources::around(folder.path(), Vec::new()).find("Hello", "Hello.java").is_some());
    }

    #[test]
    fn two_files_that_fit_count_as_none_until_one_is_nearer() {
        let folder = project(&[(".git", ""), ("a/src/p/A.java", "A one"), ("b/src/p/A.java", "A two")]);
        let line = |working_folder: &str, source_path: &[&str]| {
            let source_path = source_path.iter().map(|it| folder.path().join(it)).collect();
            Sources::around(&folder.path().join(working_folder), source_path).line("p.A", "A.java", 1)
        };
        assert_eq!(line("", &[]), None);
        assert_eq!(line("a", &[]).unwrap(), "A one");
        assert_eq!(line("a", &["b/src"]).unwrap(), "A two");
    }

    #[test]
    fn a_name_leads_only_to_a_source_file_inside() {
        let folder = project(&[("A.java", "A"), ("work/A.txt", "A")]);
        let work = folder.path().join("work");
        std::os::unix::fs::symlink("../A.java", work.join("Link.java")).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(work.join("Pipe.java")).status().unwrap().success());
        let sources = Sources::around(&work, Vec::new());
        for file in ["../A.java", folder.path().join("A.java").to_str().unwrap(), "A.txt", "Link.java", "Pipe.java"] {
            assert!(sources.find("A", file).is_none(), "{file}");
        }
    }
}
