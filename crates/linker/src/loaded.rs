//! Shows the verifier the classes that a loader has.

use minijvm_classfile::ClassFile;
use minijvm_loader::{Class, Context, Loader, Thrown};

use crate::verify::{ClassId, Hierarchy, Unloadable};

/// The hierarchy around one class. When it reports [`Unloadable`], the loader's exception is pending.
pub struct Loaded<'a> {
    context: &'a dyn Context,
    loader: Loader,
    subject: Option<Class>,
}

impl<'a> Loaded<'a> {
    pub fn new(context: &'a dyn Context, subject: Class) -> Self {
        Self { context, loader: subject.loader(), subject: Some(subject) }
    }

    /// The hierarchy around a class that `loader` cannot load.
    pub fn without_subject(context: &'a dyn Context, loader: Loader) -> Self {
        Self { context, loader, subject: None }
    }
}

fn id_of(class: Class) -> ClassId {
    ClassId(class.bits() as usize)
}

fn class_of(id: ClassId) -> Class {
    // SAFETY: the verifier only passes back ids from `id_of`, and the subject's loader keeps those classes alive.
    unsafe { Class::from_bits(id.0 as u64) }
}

impl Hierarchy for Loaded<'_> {
    fn subject(&self) -> Option<ClassId> {
        self.subject.map(id_of)
    }

    fn is_hidden(&self) -> bool {
        self.subject.is_some_and(Class::is_hidden)
    }

    fn host(&self) -> Option<ClassId> {
        self.subject?.host().map(id_of)
    }

    fn load(&mut self, name: &str) -> Result<Option<ClassId>, Unloadable> {
        let class = match self.subject {
            Some(subject) => subject.load_named(self.context, name),
            None => self.loader.load(self.context, name),
        };
        Ok(Some(id_of(class.map_err(|Thrown| Unloadable)?)))
    }

    fn file(&self, class: ClassId) -> &ClassFile {
        let class = class_of(class);
        let file = class.file().expect("the verifier never asks about an array class");
        // SAFETY: the loader keeps every class that it was asked for, and the class being verified keeps the loader.
        unsafe { &*std::ptr::from_ref(file) }
    }

    fn superclass(&self, class: ClassId) -> Option<ClassId> {
        class_of(class).superclass().map(id_of)
    }

    fn shares_package(&self, class: ClassId) -> bool {
        self.subject.is_some_and(|subject| class_of(class).shares_package_with(subject))
    }
}
