//! What a thread can do where no safepoint may come, as in an intrinsic.

use std::ops::Range;

use minijvm_heap::{Ref, Still};
use minijvm_loader::{Class, Registry};

use super::Thread;
use crate::sync;

/// Stands in for the thread while no object moves. It offers nothing that could throw, collect or block.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Leaf<'a>(pub(super) &'a Thread);

impl<'a> Leaf<'a> {
    /// Runs `work` as an intrinsic. A safepoint in it is a panic.
    #[inline]
    pub fn enter<T>(thread: &Thread, work: impl for<'leaf> FnOnce(Leaf<'leaf>) -> T) -> T {
        thread.mutator().hold_still(|_| work(Leaf(thread)))
    }

    /// The same for the interpreter's calls of intrinsics, where only debug builds can afford the guard.
    #[inline(always)]
    pub(crate) fn enter_intrinsic<T>(thread: &Thread, work: impl for<'leaf> FnOnce(Leaf<'leaf>) -> T) -> T {
        if cfg!(debug_assertions) { Leaf::enter(thread, work) } else { work(Leaf(thread)) }
    }

    /// The way to roots, handles and allocation.
    #[inline(always)]
    pub fn still(self) -> Still<'a> {
        // SAFETY: a leaf leads to no safepoint.
        unsafe { Still::assume(self.0.mutator()) }
    }

    #[inline(always)]
    pub fn registry(self) -> &'static Registry {
        self.0.registry()
    }

    /// As [`Thread::object`].
    #[inline]
    pub fn thread_object(self) -> Option<Ref<'a>> {
        self.0.object().map(|object| self.still().get(object))
    }

    /// As [`Thread::platform_object`].
    #[inline]
    pub fn platform_thread_object(self) -> Option<Ref<'a>> {
        self.0.platform_object().map(|object| self.still().get(object))
    }

    /// Makes `object` what [`Thread::object`] gives, in the handles that it has given too. `None` is the thread's own.
    #[inline]
    pub fn set_thread_object(self, object: Option<Ref>) {
        self.0.mounted.set(object.map_or(0, Ref::bits));
    }

    #[inline]
    pub fn identity_hash(self, object: Ref) -> i32 {
        sync::hash_of(self.0, object)
    }

    /// `System.arraycopy`. `None` if a range is out of bounds, or if an element might not fit `target`.
    #[inline]
    pub fn copy_elements(self, source: Ref, from: Range<usize>, target: Ref, to: usize) -> Option<()> {
        let types_fit = source.shape() == target.shape() || Class::of(source).is_subtype_of(Class::of(target));
        // SAFETY: an array type's subtypes hold only what it can.
        if types_fit { unsafe { source.copy_elements(from, target, to) } } else { None }
    }
}
