//! How methods written in Rust see their arguments: one index for each value, with the receiver at 0.

use std::marker::PhantomData;

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Ref};
use minijvm_loader::Result;

use crate::signature;
use crate::stack::Fp;
use crate::thread::{Leaf, Thread};
use crate::value::Value;

/// A native method. The handles that it makes are freed when it returns.
///
/// It is `unsafe` to call, because it trusts that the arguments are those of the method that it was bound to.
pub type NativeFn = for<'t> unsafe fn(&'t Thread, Args<'t>) -> Result<Value<'t>>;

/// An intrinsic, which runs with no frame and can neither throw nor reach a safepoint. It gives its result's bits, or
/// declines with `None` before it has had any effect, and then the method itself runs.
pub type LeafFn = for<'a> unsafe fn(Leaf<'a>, Slots<'a>) -> Option<u64>;

/// Runs in the frame of a method that has bytecode, as a native would. If it gives `None`, the bytecode runs.
pub type SubstituteFn = for<'t> unsafe fn(&'t Thread, Args<'t>) -> Result<Option<Value<'t>>>;

/// The kinds of a method's arguments, the receiver first, and of its result.
pub type Kinds<'a> = (&'a [Kind], Kind);

/// A native method's arguments. They lie in its frame, where the collector keeps them current.
#[derive(Clone, Copy)]
pub struct Args<'t>(Fp, PhantomData<&'t ()>);

/// An intrinsic's arguments.
#[derive(Clone, Copy)]
pub struct Slots<'a>(Fp, PhantomData<&'a ()>);

impl<'t> Args<'t> {
    /// The arguments in a frame that has done nothing with them yet.
    #[inline(always)]
    pub(crate) fn of(frame: Fp) -> Self {
        Self(frame, PhantomData)
    }

    /// Each argument, of the kind that the method's descriptor gives.
    pub fn values(self) -> smallvec::SmallVec<[Value<'t>; 8]> {
        let method = self.0.method().expect("arguments lie in a method's frame");
        // SAFETY: those are their kinds.
        signature::argument_kinds(&method).enumerate().map(|(index, kind)| unsafe { self.value(index, kind) }).collect()
    }

    /// A number's bits, the lowest of which hold it.
    ///
    /// # Safety
    /// The method has this argument.
    #[inline(always)]
    pub unsafe fn bits(self, index: usize) -> u64 {
        self.0.get(index)
    }

    /// # Safety
    /// The method has this argument, and it is a reference.
    #[inline(always)]
    pub unsafe fn object(self, index: usize) -> Option<Handle<'t>> {
        // SAFETY: the collector visits a frame's reference arguments.
        unsafe { Handle::from_slot(self.0.slot(index)) }
    }

    /// # Safety
    /// The method has this argument, and it is of this kind.
    #[inline]
    pub unsafe fn value(self, index: usize, kind: Kind) -> Value<'t> {
        // SAFETY: the caller's promise.
        unsafe {
            if kind == Kind::Reference { self.object(index).into() } else { Value::number(kind, self.bits(index)) }
        }
    }

    /// The same arguments, for as long as no object moves.
    pub fn slots<'a>(self, _: Leaf<'a>) -> Slots<'a>
    where
        't: 'a,
    {
        Slots::of(self.0)
    }
}

impl<'a> Slots<'a> {
    #[inline(always)]
    pub(crate) fn of(frame: Fp) -> Self {
        Self(frame, PhantomData)
    }

    /// A number's bits, the lowest of which hold it.
    ///
    /// # Safety
    /// The method has this argument.
    #[inline(always)]
    pub unsafe fn bits(self, index: usize) -> u64 {
        self.0.get(index)
    }

    /// # Safety
    /// The method has this argument, and it is a reference.
    #[inline(always)]
    pub unsafe fn object(self, index: usize) -> Option<Ref<'a>> {
        // SAFETY: an intrinsic reaches no safepoint.
        unsafe { Ref::from_bits(self.0.get(index)) }
    }
}
