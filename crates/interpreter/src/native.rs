//! How methods written in Rust see their arguments: one index for each value, with the receiver at 0.

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Ref};

use crate::stack::Fp;
use crate::{Result, Thread, Value};

/// A native method. The handles that it makes are freed when it returns.
pub type NativeFn = fn(&Thread, Args) -> Result<Value>;

/// An intrinsic, which runs with no frame and may not throw or reach a safepoint. It gives its result's bits, or
/// declines with `None` before it has had any effect, and then the method itself runs.
pub type LeafFn = fn(&Thread, Slots) -> Option<u64>;

/// Runs in the frame of a method that has bytecode, as a native would. If it gives `None`, the bytecode runs.
pub type SubstituteFn = fn(&Thread, Args) -> Result<Option<Value>>;

/// A native method's arguments. They lie in its frame, where the collector keeps them current.
#[derive(Clone, Copy)]
pub struct Args(Fp);

/// An intrinsic's arguments.
#[derive(Clone, Copy)]
pub struct Slots(Fp);

macro_rules! primitive_arguments {
    ($($type:ident),*) => {$(
        impl $type {
            #[inline(always)]
            pub(crate) fn of(frame: Fp) -> Self {
                Self(frame)
            }

            #[inline(always)]
            pub fn int(self, index: usize) -> i32 {
                self.0.get(index) as i32
            }

            #[inline(always)]
            pub fn boolean(self, index: usize) -> bool {
                self.int(index) != 0
            }

            #[inline(always)]
            pub fn long(self, index: usize) -> i64 {
                self.0.get(index) as i64
            }

            #[inline(always)]
            pub fn float(self, index: usize) -> f32 {
                f32::from_bits(self.0.get(index) as u32)
            }

            #[inline(always)]
            pub fn double(self, index: usize) -> f64 {
                f64::from_bits(self.0.get(index))
            }
        }
    )*};
}

primitive_arguments!(Args, Slots);

impl Args {
    #[inline]
    pub fn object(self, index: usize) -> Option<Handle> {
        // SAFETY: the collector visits a frame's reference arguments.
        unsafe { Handle::from_slot(self.0.slot(index)) }
    }

    #[inline]
    pub fn this(self) -> Handle {
        self.object(0).expect("a call checks its receiver")
    }

    pub fn value(self, index: usize, kind: Kind) -> Value {
        match kind {
            Kind::Reference => self.object(index).into(),
            Kind::Long => self.long(index).into(),
            Kind::Float => self.float(index).into(),
            Kind::Double => self.double(index).into(),
            _ => self.int(index).into(),
        }
    }
}

impl Slots {
    #[inline(always)]
    pub fn object(self, index: usize) -> Option<Ref> {
        // SAFETY: the argument is a reference, and an intrinsic reaches no safepoint.
        unsafe { Ref::from_bits(self.0.get(index)) }
    }
}
