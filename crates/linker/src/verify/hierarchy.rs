use minijvm_classfile::ClassFile;

/// A loaded class or interface. Two are equal exactly if they are the same class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(pub usize);

/// A class could not be loaded. The [`Hierarchy`] keeps the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unloadable;

/// What the verifier needs to know about other classes. It never asks about an array class.
pub trait Hierarchy {
    /// The class that is being verified. If it cannot be loaded, its supertypes are assumed to fit.
    fn subject(&self) -> Option<ClassId>;

    /// Whether the subject is a hidden class, so that its name means some other class.
    fn is_hidden(&self) -> bool {
        false
    }

    /// The class whose `invokespecial` calls the subject may make too, if it is an anonymous class.
    fn host(&self) -> Option<ClassId> {
        None
    }

    /// Loads a class with the subject's loader.
    ///
    /// `Ok(None)` makes the verifier assume whatever it needs of that class, so the code must then never run.
    fn load(&mut self, name: &str) -> Result<Option<ClassId>, Unloadable>;

    fn file(&self, class: ClassId) -> &ClassFile;

    fn superclass(&self, class: ClassId) -> Option<ClassId>;

    /// Whether the class is in the subject's run-time package.
    fn shares_package(&self, class: ClassId) -> bool;
}
