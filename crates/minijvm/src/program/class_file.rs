//! `minijvm some/folder/Main.class`: the name inside the file tells where the class path starts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use minijvm_classfile::ClassFile;
use minijvm_jdk::Jdk;
use minijvm_sys::encoding;

const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];
/// What a class file's major version exceeds its Java release by.
const RELEASE_TO_MAJOR: u16 = 44;

/// A class file's place on a class path.
pub struct Located {
    /// The class's name, with dots.
    pub name: String,
    /// The folder that holds its outermost package.
    pub root: PathBuf,
}

pub fn locate(path: &Path, jdk: &Jdk) -> Result<Located> {
    let class = parse(path, jdk)?;
    let name = class.name().replace('/', ".");
    let expected = PathBuf::from(encoding::encode(&format!("{}.class", class.name())));
    // The path as typed may not show the package's folders: it may start inside them, or be a link.
    let spellings = [Ok(path.to_owned()), std::path::absolute(path), path.canonicalize()];
    let full_path =
        spellings.into_iter().flatten().find(|spelling| spelling.ends_with(&expected)).with_context(|| {
            let fault = if path.file_name() == expected.file_name() {
                "is in the wrong folder for its package"
            } else {
                "has the wrong file name"
            };
            format!(
                "{} holds class {name}, and {fault}; move it to {} under any folder, as `javac -d FOLDER` does",
                path.display(),
                expected.display()
            )
        })?;
    let root = full_path.ancestors().nth(expected.components().count()).filter(|root| *root != Path::new(""));
    let root = root.unwrap_or(Path::new(".")).to_owned();
    ensure!(
        !root.to_string_lossy().contains(':'),
        "the folder {} cannot be on a class path, because its name has a `:`; run minijvm from inside it",
        root.display()
    );
    Ok(Located { name, root })
}

fn parse(path: &Path, jdk: &Jdk) -> Result<ClassFile> {
    let shown = path.display();
    let bytes = minijvm_classpath::read_file(path)?;
    ensure!(
        bytes.starts_with(&MAGIC),
        "{shown} is not a class file (it does not start with the magic number CAFEBABE); compile one with `javac`"
    );
    if let Some(&[high, low]) = bytes.get(6..8) {
        let major = u16::from_be_bytes([high, low]);
        let release = major.saturating_sub(RELEASE_TO_MAJOR);
        let newer_jdk =
            if u32::from(release) <= Jdk::NEWEST_VERSION { "pass --java-home with a newer JDK, or " } else { "" };
        ensure!(
            major <= jdk.class_file_version(),
            "{shown} is too new: it was compiled for Java {release} (class file version {major}), and {} is JDK {version}; \
             {newer_jdk}compile with `javac --release {version}`",
            jdk.home.display(),
            version = jdk.version
        );
    }
    ClassFile::parse(bytes.into())
        .map_err(|error| anyhow!("{shown} is not a valid class file: {error}; compile or copy it again"))
}
