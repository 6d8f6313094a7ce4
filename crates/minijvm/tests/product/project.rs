//! A small Java project in a temporary folder, for the tests of reports.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use minijvm_testkit::{Outcome, Run, Sources, files_under, minijvm};
use serde_json::Value;
use tempfile::TempDir;

/// The body of a class that reads `late` too early, on the body's second line.
pub const EARLY_READ: &str = "static int early = read();
    static int read() { return late; }
    static int late = 1;";

/// Its sources are in `src/main/java`, and its classes in `out`.
pub struct Project(TempDir);

impl Project {
    /// Each class is given by its name and its body, which starts on line 2. It gets an empty `main` too.
    pub fn with(classes: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        project.rebuild(classes);
        project
    }

    pub fn rebuild(&self, classes: &[(&str, &str)]) {
        for folder in ["src", "out"].map(|name| self.path(name)).iter().filter(|folder| folder.exists()) {
            fs::remove_dir_all(folder).unwrap();
        }
        let source = |(class, body): &(&str, &str)| {
            let (package, name) = class.rsplit_once('.').unwrap();
            let main = "public static void main(String[] arguments) {}";
            let text = format!("package {package}; public class {name} {{\n    {body}\n    {main}\n}}\n");
            (class.replace('.', "/") + ".java", text)
        };
        let sources: Vec<_> = classes.iter().map(source).collect();
        for (name, text) in &sources {
            self.write(&format!("src/main/java/{name}"), text);
        }
        let compiled = Sources::new(sources).compile();
        for file in files_under(&compiled, "class") {
            let name = file.strip_prefix(&compiled).unwrap_or(&file);
            self.write(&format!("out/{}", name.display()), fs::read(compiled.join(name)).unwrap());
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, content)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = minijvm();
        command.args(line.split(' ')).current_dir(&self.0).env_remove("COLUMNS");
        command
    }

    /// Runs minijvm with the words of `line`, and insists on the exit code.
    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> Outcome {
        let outcome = self.command(line).run();
        assert_eq!(outcome.code, code, "{line}\n{outcome}");
        outcome
    }
}

/// One field of each entry in a JSON list.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}
