//! The bytecode that code was made from.

use std::ops::Range;
use std::sync::Arc;

use minijvm_classfile::{ClassFile, Pool};
use minijvm_loader::Method;

/// A method, in the version of its class file that was translated.
pub(crate) struct Source {
    pub method: Method,
    file: Arc<ClassFile>,
    /// Where its bytecode lies in the file.
    bytecode: Range<u32>,
    /// If it is inlined: the source that calls it, and the call's offset there.
    pub caller: Option<(u16, u16)>,
}

impl Source {
    /// The method as it is now, if it has bytecode.
    pub(crate) fn of(method: Method) -> Option<Source> {
        let file = method.class().shared_file()?;
        let bytecode = method.code()?.bytecode;
        let start = bytecode.as_ptr().addr() - file.bytes().as_ptr().addr();
        Some(Source { method, file, bytecode: start as u32..(start + bytecode.len()) as u32, caller: None })
    }

    #[inline]
    pub(crate) fn bytecode(&self) -> &[u8] {
        &self.file.bytes()[self.bytecode.start as usize..self.bytecode.end as usize]
    }

    pub(crate) fn pool(&self) -> Pool<'_> {
        self.file.pool()
    }

    pub(crate) fn code(&self) -> Option<minijvm_classfile::Code<'_>> {
        self.file.code(&self.file.methods()[self.method.slot()])
    }
}
