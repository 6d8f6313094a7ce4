//! No false refusals: real classes pass the format checks and the verifier. `java-fixtures/verify` has the refusals.

use std::borrow::Cow;
use std::collections::HashMap;

use minijvm_classfile::ClassFile;
use minijvm_classpath::{ClassPath, Image};
use minijvm_testkit::{Fixture, Jdk, default_jdk, jdks};

use super::{ClassId, Hierarchy, Unloadable, VerifyFailure, verify_class};

/// Class files that stand in for one loader's classes.
#[derive(Default)]
struct Library {
    files: Vec<ClassFile>,
    ids: HashMap<String, ClassId>,
    subject: usize,
}

impl Library {
    fn of_image(jdk: &Jdk) -> Self {
        let image = Image::open(jdk.home.join("lib/modules")).unwrap();
        let mut library = Self::default();
        for name in image.class_names().unwrap() {
            library.add(image.class(&name).unwrap().unwrap().1);
        }
        library
    }

    fn add(&mut self, bytes: Cow<'static, [u8]>) {
        let file = ClassFile::parse(bytes).unwrap();
        self.ids.entry(file.name().to_owned()).or_insert(ClassId(self.files.len()));
        self.files.push(file);
    }

    fn has_all_superclasses(&self, class: ClassId) -> bool {
        self.file(class).super_name().is_none()
            || self.superclass(class).is_some_and(|it| self.has_all_superclasses(it))
    }

    /// Verifies the classes from `first` on.
    fn assert_verified(&mut self, first: usize) {
        let mut refusals = Vec::new();
        for subject in first..self.files.len() {
            let file = ClassFile::parse_trusted(self.files[subject].bytes().to_vec().into()).unwrap();
            // Some classes are in several jars, and their subclasses know the first.
            self.subject = self.ids[file.name()].0;
            if let Err(VerifyFailure::Rejected(why)) = verify_class(&file, self) {
                refusals.push(why.to_string());
            }
        }
        let count = self.files.len() - first;
        println!("{count} classes verified");
        assert!(count > 1000 && refusals.is_empty(), "{} refused:\n{}", refusals.len(), refusals.join("\n"));
    }
}

impl Hierarchy for Library {
    fn subject(&self) -> Option<ClassId> {
        Some(ClassId(self.subject)).filter(|&class| self.has_all_superclasses(class))
    }

    fn load(&mut self, name: &str) -> Result<Option<ClassId>, Unloadable> {
        Ok(self.ids.get(name).copied().filter(|&class| self.has_all_superclasses(class)))
    }

    fn file(&self, class: ClassId) -> &ClassFile {
        &self.files[class.0]
    }

    fn superclass(&self, class: ClassId) -> Option<ClassId> {
        self.ids.get(self.file(class).super_name()?).copied()
    }

    fn shares_package(&self, class: ClassId) -> bool {
        let package = |class| self.file(class).name().rsplit_once('/').map(|(package, _)| package);
        package(class) == package(ClassId(self.subject))
    }
}

#[test]
fn every_class_of_each_jdk_passes() {
    jdks().iter().for_each(|jdk| Library::of_image(jdk).assert_verified(0));
}

#[test]
fn every_class_of_the_fixtures_jars_passes() {
    let mut jars: Vec<_> = Fixture::all().iter().flat_map(|fixture| fixture.libraries().unwrap()).collect();
    jars.retain(|path| path.extension().is_some_and(|extension| extension == "jar"));
    jars.sort();
    jars.dedup();
    let mut library = Library::of_image(default_jdk());
    let first = library.files.len();
    for jar in jars {
        let jar = ClassPath::open([jar], default_jdk().version);
        for name in jar.class_names().unwrap() {
            library.add(jar.find(&name).unwrap().unwrap().bytes.into());
        }
    }
    library.assert_verified(first);
}
