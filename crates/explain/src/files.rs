//! The files of a jar or a folder other than its classes: its manifest, service files and libraries.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use minijvm_classpath::{JarFiles, SourceError, read_file};

pub enum Files {
    Folder(PathBuf),
    Jar(PathBuf, JarFiles),
}

impl Files {
    pub fn open(path: &Path) -> Result<Files, SourceError> {
        Ok(if path.is_dir() { Files::Folder(path.into()) } else { Files::Jar(path.into(), JarFiles::open(path)?) })
    }

    pub fn path(&self) -> &Path {
        let (Files::Folder(path) | Files::Jar(path, _)) = self;
        path
    }

    /// `folder` ends with `/`.
    pub fn has_folder(&self, folder: &str) -> bool {
        match self {
            Files::Folder(root) => root.join(folder).is_dir(),
            Files::Jar(_, jar) => jar.names().iter().any(|name| name.starts_with(folder)),
        }
    }

    /// The whole names of the files directly in `folder`, which is empty or ends with `/`. A jar's keep their order.
    pub fn names_in(&self, folder: &str) -> Result<Vec<String>, SourceError> {
        match self {
            Files::Folder(root) => {
                let path = root.join(folder);
                let files = match path.read_dir().and_then(Iterator::collect) {
                    Ok(files) => files,
                    Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
                    Err(error) => return Err(SourceError { path, problem: error.into() }),
                };
                let files = files.iter().filter(|file| !file.path().is_dir());
                let mut names: Vec<_> = files.map(|file| format!("{folder}{}", file.file_name().display())).collect();
                names.sort();
                Ok(names)
            }
            Files::Jar(_, jar) => {
                let is_inside =
                    |name: &str| name.strip_prefix(folder).is_some_and(|it| !it.is_empty() && !it.contains('/'));
                Ok(jar.names().iter().filter(|name| is_inside(name)).cloned().collect())
            }
        }
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, SourceError> {
        match self {
            Files::Folder(root) => root.join(name).is_file().then(|| read_file(&root.join(name))).transpose(),
            Files::Jar(path, jar) => jar
                .read(name)
                .map_err(|problem| SourceError { path: format!("{}!/{name}", path.display()).into(), problem }),
        }
    }

    /// A file in UTF-8, or in what its byte order mark says.
    pub fn text(&self, name: &str) -> Result<Option<String>, SourceError> {
        Ok(self.read(name)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    /// An absent manifest is an empty one.
    pub fn manifest(&self) -> Result<Manifest, SourceError> {
        Ok(Manifest::parse(&self.text("META-INF/MANIFEST.MF")?.unwrap_or_default()))
    }
}

/// The main section, and then those that have a `Name`.
pub struct Manifest(Vec<Section>);

struct Section(String);

impl Manifest {
    fn parse(text: &str) -> Manifest {
        // A line that starts with a space continues the one before it.
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace("\n ", "");
        Manifest(text.split("\n\n").map(|section| Section(section.into())).collect())
    }

    /// An attribute of the main section.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.0.first()?.attribute(name)
    }

    /// Whether every class of a package must come from this jar. `package` has dots.
    pub fn seals(&self, package: &str) -> bool {
        let name = package.replace('.', "/") + "/";
        let section = self.0.iter().skip(1).find(|section| section.attribute("Name") == Some(&name));
        let value = section.and_then(|section| section.attribute("Sealed")).or(self.attribute("Sealed"));
        !package.is_empty() && value.is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }
}

impl Section {
    fn attribute(&self, name: &str) -> Option<&str> {
        let mut attributes = self.0.lines().filter_map(|line| line.split_once(": "));
        attributes.rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packages_own_section_overrides_the_main_one() {
        let all_but_one = Manifest::parse("Sealed: true\r\n\r\nName: a/o\r\n pen/\r\nSealed: false\r\n\r\n");
        assert_eq!(["a", "a.open", ""].map(|package| all_but_one.seals(package)), [true, false, false]);
        let one = Manifest::parse("Manifest-Version: 1.0\n\nName: a/\nsealed: TRUE\n");
        assert_eq!(["a", "a.b"].map(|package| one.seals(package)), [true, false]);
    }
}
