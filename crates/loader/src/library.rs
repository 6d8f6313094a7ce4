//! What the loaders need to know of the JDK's class library.

use std::borrow::Cow;

use crate::Origin;

/// A class file for the bootstrap loader, and where it was found.
pub type BootClass = (Cow<'static, [u8]>, Origin);

pub trait Library: Sync {
    /// Searches what the bootstrap loader searches. `module` is the named module that has the class's package.
    fn find(&self, name: &str, module: Option<&str>) -> Result<Option<BootClass>, String>;

    /// Whether this URL, from which a built-in loader has read a class in Java, is a part of the JDK.
    fn is_own_source(&self, url: &str) -> bool;

    fn has_modules(&self) -> bool;

    /// Whether stack traces leave out this method of the JDK, though no annotation says so.
    fn hides_method(&self, class: &str, method: &str) -> bool;

    /// What this library calls an internal class or annotation that the VM knows as `name`.
    fn spelling<'n>(&self, name: &'n str) -> &'n str;
}
