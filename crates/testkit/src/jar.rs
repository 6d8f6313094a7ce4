//! The jars of agents.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{files_under, workspace};

/// Writes a jar of this name under `target/`, with the class files of that folder, if any.
pub(crate) fn write_jar(name: &str, manifest: &[u8], classes: Option<&Path>) -> PathBuf {
    let folder = workspace().join("target/java-classes/agents");
    // Another test may be reading it.
    let staged = fs::create_dir_all(&folder).and_then(|()| tempfile::NamedTempFile::new_in(&folder)).unwrap();
    let mut writer = zip::ZipWriter::new(staged.as_file());
    let mut add = |name: &Path, content: &[u8]| {
        writer.start_file_from_path(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    };
    add(Path::new("META-INF/MANIFEST.MF"), manifest);
    if let Some(classes) = classes {
        for file in files_under(classes, "class") {
            add(file.strip_prefix(classes).unwrap(), &fs::read(&file).unwrap());
        }
    }
    writer.finish().unwrap();
    let jar = folder.join(name);
    staged.persist(&jar).unwrap();
    jar
}
