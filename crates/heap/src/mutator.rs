//! The heap's view of a thread.

use std::cell::Cell;

use crate::allocation::Buffer;
use crate::handshake::Flags;
use crate::locals::Locals;

/// A thread's allocation buffer, handles and safepoint state. No other thread can be lent it:
///
/// ```compile_fail,E0277
/// # fn lend(mutator: &minijvm_heap::Mutator) {
/// std::thread::scope(|threads| drop(threads.spawn(|| mutator.collect())));
/// # }
/// ```
#[repr(C)]
pub struct Mutator {
    /// All that another thread touches while this one runs.
    pub(crate) flags: Flags,
    pub(crate) buffer: Buffer,
    pub(crate) locals: Locals,
    /// Set within [`Mutator::hold_still`].
    pub(crate) is_still: Cell<bool>,
}

impl Mutator {
    /// # Safety
    /// It is used only between [`attach`](Mutator::attach) and [`detach`](Mutator::detach).
    pub unsafe fn new() -> Mutator {
        Mutator {
            flags: Flags::default(),
            buffer: Buffer::default(),
            locals: Locals::default(),
            is_still: Cell::new(false),
        }
    }
}
