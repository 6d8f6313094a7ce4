//! What the interpreter keeps for each method and class.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use minijvm_loader::{Class, Method};

use crate::code::{Code, Instruction, Ip, Opcode, Operation};
use crate::constants::Linkages;
use crate::initialization::Initialization;
use crate::slow::Shortcut;
use crate::{LeafFn, NativeFn};

/// Where a method is entered until its first call.
pub(crate) static ENTER_NEW: Instruction = Instruction::new(Operation::EnterNew);

/// Where a method that has an intrinsic is entered: an `EnterLeaf`, and an `EnterBody` for when that declines.
#[repr(C)]
pub(crate) struct LeafEntry {
    leaf: Instruction,
    enter_body: Opcode,
    /// Null until the intrinsic first declines.
    body: AtomicPtr<()>,
}

impl LeafEntry {
    pub(crate) fn new(leaf: LeafFn) -> Self {
        let leaf = Instruction::new(Operation::EnterLeaf).with_xy(leaf as usize as u64);
        Self { leaf, enter_body: Operation::EnterBody.opcode(), body: AtomicPtr::default() }
    }

    pub(crate) fn ip(&'static self) -> Ip {
        // SAFETY: it is laid out as two instructions, and lives as long as its method.
        unsafe { Ip::from_address(std::ptr::from_ref(self).cast_mut().cast()) }
    }

    pub(crate) fn set_body(&self, body: Ip) {
        self.body.store(body.address(), Ordering::Release);
    }
}

#[derive(Default)]
pub(crate) struct MethodState {
    pub code: OnceLock<Code>,
    pub shortcut: OnceLock<Shortcut>,
    pub leaf: OnceLock<Box<LeafEntry>>,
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
