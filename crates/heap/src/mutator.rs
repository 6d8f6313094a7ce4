//! The heap's view of a thread.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::allocation::Buffer;
use crate::locals::Locals;

/// A thread's allocation buffer, handles and safepoint state. Only its own thread may call its methods.
///
/// It must not move between [`attach`](Mutator::attach) and [`detach`](Mutator::detach).
#[repr(C)]
pub struct Mutator {
    /// `limit`, or zero while a safepoint is wanted.
    pub(crate) poll: AtomicUsize,
    pub(crate) buffer: Buffer,
    pub(crate) limit: Cell<usize>,
    /// Whether the thread may be touching objects.
    pub(crate) running: AtomicBool,
    pub(crate) locals: Locals,
}

// SAFETY: another thread reads or writes the cells only while the world is stopped.
unsafe impl Sync for Mutator {}

impl Mutator {
    /// A mutator that is not attached yet.
    pub fn new() -> Mutator {
        Mutator {
            poll: AtomicUsize::new(usize::MAX),
            buffer: Buffer::default(),
            limit: Cell::new(usize::MAX),
            running: AtomicBool::new(false),
            locals: Locals::default(),
        }
    }
}

impl Default for Mutator {
    fn default() -> Mutator {
        Mutator::new()
    }
}
