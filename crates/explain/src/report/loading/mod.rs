//! The part of a report that `--loaders` adds.

mod html;
mod json;
mod leaks;
mod text;

pub use leaks::{Leak, Leaks, Path, Root, RootKind, Step, Via};

/// The answer to `--loaders`.
pub struct Loading {
    pub loaders: Vec<LoaderEntry>,
    pub classes: Vec<LoadedClass>,
    pub leaks: Leaks,
}

pub struct LoaderEntry {
    pub name: String,
    /// The bootstrap loader is part of the VM, and has no class.
    pub class: Option<String>,
    pub parent: Option<usize>,
    pub classes_defined: usize,
}

pub struct LoadedClass {
    pub class: String,
    pub loader: String,
    pub source: Option<String>,
    /// For each distinct request that led to this class, who was asked, in order.
    pub requests: Vec<Vec<Ask>>,
    pub phases: Vec<&'static str>,
}

pub struct Ask {
    pub loader: String,
    /// `loadClass` or `findClass`.
    pub method: &'static str,
}
