//! Folders and jars for tests to run on.

use std::fs;
use std::io::Write;
use std::path::Path;

use minijvm_testkit::{compile, files_under};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

/// A program that prints its arguments. One of the form `$name` stands for that system property.
pub const ECHO: &str = r#"public class Main {
    public static void main(String[] args) {
        for (int i = 0; i < args.length; i++) {
            if (args[i].startsWith("$")) args[i] = System.getProperty(args[i].substring(1));
        }
        System.out.println(java.util.Arrays.toString(args));
    }
}"#;

pub fn echo_class() -> Vec<u8> {
    fs::read(compile(ECHO).join("Main.class")).unwrap()
}

/// A temporary folder with these files, each given by relative path and content.
pub fn folder_with(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, content)).unwrap();
    }
    folder
}

/// Writes a jar of the class files under `classes`, with exactly this manifest.
pub fn jar(path: &Path, manifest: &str, classes: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut archive = zip::ZipWriter::new(fs::File::create(path).unwrap());
    let mut add = |name: &Path, content: &[u8]| {
        archive.start_file_from_path(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    };
    add(Path::new("META-INF/MANIFEST.MF"), manifest.as_bytes());
    for file in files_under(classes, "class") {
        add(file.strip_prefix(classes).unwrap(), &fs::read(&file).unwrap());
    }
    archive.finish().unwrap();
}
