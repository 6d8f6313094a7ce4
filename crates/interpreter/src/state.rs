//! What the interpreter keeps for each method and class.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use minijvm_loader::{Class, Method};

use crate::NativeFn;
use crate::code::{Code, Instruction, Ip, Operation};
use crate::constants::Linkages;
use crate::initialization::Initialization;
use crate::slow::Shortcut;

/// Where a method is entered until its first call.
pub(crate) static ENTER_NEW: Instruction = Instruction::new(Operation::EnterNew);

#[derive(Default)]
pub(crate) struct MethodState {
    pub code: OnceLock<Code>,
    pub shortcut: OnceLock<Shortcut>,
    /// The entry of an intrinsic.
    pub leaf: OnceLock<Instruction>,
    /// `None` inside for a method that JNI serves.
    pub native: OnceLock<Option<NativeFn>>,
}

#[derive(Default)]
pub(crate) struct ClassState {
    pub initialization: Initialization,
    pub linkages: Linkages,
}

pub(crate) fn of_method(method: Method) -> &'static MethodState {
    method.extension()
}

pub(crate) fn of_class(class: Class) -> &'static ClassState {
    class.extension()
}

/// The first instruction that a call of `method` runs.
#[inline(always)]
pub(crate) fn entry(method: Method) -> Ip {
    // SAFETY: entries are written only by `set_entry`, and start as `ENTER_NEW`.
    unsafe { Ip::from_address(method.entry().load(Ordering::Acquire)) }
}

pub(crate) fn set_entry(method: Method, entry: Ip) {
    method.entry().store(entry.address(), Ordering::Release);
}

/// The code of `method` and the index of `ip` in it, unless `ip` is a stub.
#[inline]
pub(crate) fn place(method: Method, ip: Ip) -> Option<(&'static Code, usize)> {
    let code = method.existing_extension::<MethodState>()?.code.get()?;
    Some((code, code.index_of(ip)?))
}
