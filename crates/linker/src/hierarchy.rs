//! Shows the verifier the classes that a loader has.

use minijvm_classfile::ClassFile;
use minijvm_loader::{Class, Context, Thrown, errors};

use crate::verify::{ClassId, Hierarchy, Unloadable};

/// The hierarchy around one class. When it reports [`Unloadable`], the loader's exception is pending.
pub struct Loaded<'a> {
    context: &'a dyn Context,
    subject: Class,
    /// Whether a class that can't be found is assumed to fit. Code that was verified so must never run.
    pub tolerate_missing: bool,
}

impl<'a> Loaded<'a> {
    pub fn new(context: &'a dyn Context, subject: Class) -> Self {
        Self { context, subject, tolerate_missing: false }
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
    fn subject(&self) -> ClassId {
        id_of(self.subject)
    }

    fn load(&mut self, name: &str) -> Result<Option<ClassId>, Unloadable> {
        // No loader could find a hidden class.
        if name == self.file(self.subject()).name() {
            return Ok(Some(self.subject()));
        }
        let context = self.context;
        match self.subject.loader().load(context, name) {
            Ok(class) => Ok(Some(id_of(class))),
            Err(Thrown) if self.tolerate_missing => match context.take_exception() {
                Some(error) if !context.registry().is_instance(error, errors::NO_CLASS_DEFINITION) => {
                    context.throw_object(error);
                    Err(Unloadable)
                }
                _ => Ok(None),
            },
            Err(Thrown) => Err(Unloadable),
        }
    }

    fn file(&self, class: ClassId) -> &ClassFile {
        class_of(class).file().expect("the verifier never asks about an array class")
    }

    fn superclass(&self, class: ClassId) -> Option<ClassId> {
        class_of(class).superclass().map(id_of)
    }

    fn shares_package(&self, class: ClassId) -> bool {
        class_of(class).shares_package_with(self.subject)
    }
}
