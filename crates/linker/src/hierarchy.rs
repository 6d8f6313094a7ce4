//! Shows the verifier the classes that a loader has.

use minijvm_classfile::ClassFile;
use minijvm_loader::{Class, Context, Thrown};

use crate::verify::{ClassId, Hierarchy, Unloadable};

/// The hierarchy around one class. When it reports [`Unloadable`], the loader's exception is pending.
pub struct Loaded<'a> {
    context: &'a dyn Context,
    subject: Class,
}

impl<'a> Loaded<'a> {
    pub fn new(context: &'a dyn Context, subject: Class) -> Self {
        Self { context, subject }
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

    fn is_hidden(&self) -> bool {
        self.subject.is_hidden()
    }

    fn load(&mut self, name: &str) -> Result<Option<ClassId>, Unloadable> {
        let class = self.subject.loader().load(self.context, name).map_err(|Thrown| Unloadable)?;
        Ok(Some(id_of(class)))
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
