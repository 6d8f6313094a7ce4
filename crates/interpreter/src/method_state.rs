//! What the interpreter keeps for each method.

use std::sync::OnceLock;

use minijvm_classfile::Kind;
use minijvm_loader::Method;
use parking_lot::Mutex;

use crate::code::{Code, Ip, LeafEntry, Versions};
use crate::native::{NativeFn, SubstituteFn};

/// How a call can do a method's work without running its bytecode.
#[derive(Clone, Copy)]
pub enum Shortcut {
    None,
    /// The method is entered through its intrinsic.
    Leaf,
    /// This one does get a frame.
    Substitute(SubstituteFn),
    SquareRoot,
    /// Only returns a field of the receiver.
    Getter {
        kind: Kind,
        offset: u32,
        is_volatile: bool,
    },
    /// `Object`'s constructor, or one that only calls another such.
    EmptyConstructor,
}

#[derive(Default)]
pub(crate) struct MethodState {
    pub versions: Versions,
    /// Code that was made before the first call.
    pub ahead: Mutex<Option<Box<Code>>>,
    /// Found on first use, and again after a redefinition.
    pub shortcut: Mutex<Option<Shortcut>>,
    /// It stays once it is made, since a frame may stand in it.
    pub leaf: OnceLock<Box<LeafEntry>>,
    pub native: OnceLock<Box<Binding>>,
}

pub(crate) enum Binding {
    Own(NativeFn),
    Jni(Box<[Kind]>, Kind),
}

pub(crate) fn of(method: &Method) -> &MethodState {
    method.extension()
}

/// The first instruction that a call of `method` runs.
#[inline(always)]
pub(crate) fn entry(method: Method) -> Ip {
    // SAFETY: entries are written only by `set_entry`, and start as `ENTER_NEW`.
    unsafe { Ip::from_address(method.entry()) }
}

pub(crate) fn set_entry(method: Method, entry: Ip) {
    // SAFETY: it is an instruction, and code is withdrawn from its entry before it is freed.
    unsafe { method.set_entry(entry.address()) };
}

/// The version of the code of `method` that `ip` is in, and its index there, unless `ip` is a stub.
///
/// # Safety
/// A frame of `method` stands in that code during `'frame`, which keeps it from being freed.
#[inline]
pub(crate) unsafe fn place<'frame>(method: Method, ip: Ip) -> Option<(&'frame Code, usize)> {
    // SAFETY: the caller's promise.
    let mut versions = unsafe { method.existing_extension::<MethodState>()?.versions.all() };
    versions.find_map(|code| Some((&**code, code.index_of(ip)?)))
}
