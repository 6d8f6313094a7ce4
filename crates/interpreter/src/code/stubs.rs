//! Instructions that belong to no method's code. A frame that stands at one holds only its arguments.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::{Cell, Instruction, Ip, Operation};

const fn stub(operation: Operation) -> Cell {
    Instruction::new(operation).into_cell()
}

/// Where a method is entered while it has no code.
pub(crate) static ENTER_NEW: Cell = stub(Operation::EnterNew);
pub(crate) static ENTER_NATIVE: Cell = stub(Operation::EnterNative);
pub(crate) static ENTER_HANDLE: Cell = stub(Operation::EnterHandle);

/// The call that a callee of Rust code returns to. Its result goes to slot 0 of the boundary.
#[inline]
pub(crate) fn boundary_call() -> Ip {
    static CALL: [Cell; 3] = [stub(Operation::CallStatic), stub(Operation::CallStatic), stub(Operation::Finish)];
    // SAFETY: these are instructions, and are never rewritten.
    unsafe { Ip::from_address(CALL.as_ptr().cast_mut().cast()) }
}

/// Where a method that has an intrinsic is entered: an `EnterLeaf`, and an `EnterBody` for when that declines.
#[repr(C)]
pub(crate) struct LeafEntry {
    cells: [Cell; 2],
    /// Null while the method has no code.
    body: AtomicPtr<()>,
}

impl LeafEntry {
    pub(crate) fn new(intrinsic: usize) -> Self {
        let enter_leaf = Instruction::new(Operation::EnterLeaf).with_xy(intrinsic as u64).into_cell();
        Self { cells: [enter_leaf, stub(Operation::EnterBody)], body: AtomicPtr::default() }
    }

    pub(crate) fn ip(&self) -> Ip {
        // SAFETY: it starts with two instructions, and lives as long as its method.
        unsafe { Ip::from_address(ptr::from_ref(self).cast_mut().cast()) }
    }

    pub(crate) fn set_body(&self, body: Option<Ip>) {
        self.body.store(body.map_or(ptr::null_mut(), Ip::address), Release);
    }

    /// # Safety
    /// `enter_body` is the second instruction of a `LeafEntry`.
    #[inline(always)]
    pub(crate) unsafe fn body(enter_body: Ip) -> Option<Ip> {
        // SAFETY: the caller's promise. Only `set_body` writes the pointer.
        unsafe {
            let body = (*enter_body.address().byte_sub(Instruction::SIZE).cast::<LeafEntry>()).body.load(Acquire);
            (!body.is_null()).then(|| Ip::from_address(body))
        }
    }
}
