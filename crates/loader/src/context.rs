//! What loading and linking need from the thread that asked for them.

use minijvm_heap::{Handle, Mutator, Scope};

use crate::{Class, Definition, Loader, Registry, Revision, Transformed};

/// A Java exception is pending on the current thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thrown;

pub type Result<T> = std::result::Result<T, Thrown>;

/// A step in a class's life.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Defined(Class),
    Verified(Class),
    Prepared(Class),
    /// This entry of the constant pool has been resolved. Threads that race may each say so.
    Resolved(Revision, u16),
    Unloaded(Class),
}

/// The current thread. It runs Java code for the loader and the linker, and holds the pending exception.
pub trait Context {
    fn mutator(&self) -> &Mutator;
    fn registry(&self) -> &'static Registry;
    fn report(&self, event: Event);

    /// Calls `loader.loadClass` for an internal name and returns the mirror.
    fn load_with(&self, loader: Handle, name: &str) -> Result<Option<Handle<'_>>>;

    /// Other bytes for a class that `loader` is about to define, if it is to be transformed.
    fn transform(&self, loader: Loader, definition: &Definition) -> Option<Transformed>;

    /// Lets a security manager forbid `user` the package of a class that it names.
    fn check_package_access(&self, user: Class, named: Class) -> Result<()>;

    /// Enters and exits an object's monitor.
    fn lock(&self, object: Handle);
    fn unlock(&self, object: Handle) -> Result<()>;

    /// Throws `StackOverflowError` if the native stack is nearly full.
    fn check_stack(&self) -> Result<()>;

    /// The text of a `java.lang.String`.
    fn read_string(&self, string: Handle) -> String;

    fn identity_hash(&self, object: Handle) -> i32;

    /// Throws a new instance of a bootstrap class. An empty message means none.
    fn throw(&self, class: &str, message: &str) -> Thrown;
    fn throw_caused(&self, class: &str, message: &str, cause: Handle) -> Thrown;
    fn throw_object(&self, exception: Handle) -> Thrown;
    fn throw_out_of_memory(&self) -> Thrown;
    fn take_exception(&self) -> Option<Handle<'_>>;
}

impl<'context> dyn Context + 'context {
    /// Stands in for the thread, and frees the handles that were made through it when it is dropped.
    #[inline]
    pub fn scope(&self) -> Scope<'_, dyn Context + 'context> {
        Scope::new(self, self.mutator())
    }
}

/// The exceptions that loading and linking throw.
pub mod errors {
    pub const ABSTRACT_METHOD: &str = "java/lang/AbstractMethodError";
    pub const CIRCULARITY: &str = "java/lang/ClassCircularityError";
    pub const CLASS_NOT_FOUND: &str = "java/lang/ClassNotFoundException";
    pub const ILLEGAL_ACCESS: &str = "java/lang/IllegalAccessError";
    pub const ILLEGAL_ARGUMENT: &str = "java/lang/IllegalArgumentException";
    pub const INCOMPATIBLE_CHANGE: &str = "java/lang/IncompatibleClassChangeError";
    pub const LINKAGE: &str = "java/lang/LinkageError";
    pub const NO_CLASS_DEFINITION: &str = "java/lang/NoClassDefFoundError";
    pub const NO_SUCH_FIELD: &str = "java/lang/NoSuchFieldError";
    pub const NO_SUCH_METHOD: &str = "java/lang/NoSuchMethodError";
    pub const SECURITY: &str = "java/lang/SecurityException";
    pub const VERIFY: &str = "java/lang/VerifyError";
}
