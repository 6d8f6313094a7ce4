//! The bytecode that code was made from.

use std::ops::Range;

use minijvm_loader::{Declaration, Method};

/// A method, in the revision of its class that was translated.
#[derive(Clone)]
pub struct Source {
    pub declaration: Declaration,
    /// Where its bytecode lies in the file.
    bytecode: Range<u32>,
    /// If it is inlined: the source that calls it, and the call's offset there.
    pub caller: Option<(u16, u16)>,
}

impl Source {
    /// The method as it is now, if it has bytecode.
    pub(crate) fn of(method: Method) -> Option<Source> {
        let declaration = method.declaration();
        let bytecode = declaration.code()?.bytecode;
        let start = bytecode.as_ptr().addr() - declaration.file().bytes().as_ptr().addr();
        Some(Source { declaration, bytecode: start as u32..(start + bytecode.len()) as u32, caller: None })
    }

    #[inline]
    pub fn bytecode(&self) -> &[u8] {
        &self.declaration.file().bytes()[self.bytecode.start as usize..self.bytecode.end as usize]
    }
}
