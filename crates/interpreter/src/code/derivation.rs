//! What optimized code must tell of its frames, since its slots are not its methods' own.

use std::any::Any;

use minijvm_heap::Root;

/// Where optimized code keeps an object that a method would have in a slot.
#[derive(Clone, Copy)]
pub enum Location {
    Slot(usize),
    Constant(Root),
}

/// # Safety
/// It answers rightly for every instruction at which a frame of its code reaches a safepoint.
pub unsafe trait Derivation: Any + Send + Sync {
    /// Whether the code starts where its method does, and not in a loop.
    fn takes_calls(&self) -> bool;

    /// The slots that hold references: before the instruction at `index` runs, or while its callee does.
    fn references(&self, index: usize, in_call: bool, visit: &mut dyn FnMut(usize));

    /// The objects that one of the code's sources holds there, each with the slot that the translator gave it.
    fn objects(&self, index: usize, in_call: bool, source: usize, visit: &mut dyn FnMut(usize, Location));
}
