//! The types that slots, fields and array elements hold.

use std::marker::PhantomData;
use std::sync::atomic::Ordering;

use minijvm_heap::{REFERENCE_SIZE, Ref};

/// A reference or null. No handler reaches a safepoint, and none keeps one when it ends.
pub(super) type Object = Option<Ref<'static>>;

/// A value in a 64-bit slot. Narrower values use the low bits, and leave the others undefined.
pub(super) trait Word: Copy {
    /// Doubles have an accumulator of their own.
    const IS_DOUBLE: bool = false;
    /// The only constant of a reference type is null.
    const IS_REFERENCE: bool = false;

    fn from_slot(bits: u64) -> Self;
    fn to_slot(self) -> u64;
}

/// A value that can also lie in an object.
pub(super) trait Stored: Word {
    const SIZE: usize = size_of::<Self>();

    /// # Safety
    /// `object` has a field or an element of this type at `offset`. So it must for `store`.
    unsafe fn load(object: Ref<'static>, offset: usize, ordering: Ordering) -> Self;
    unsafe fn store(self, object: Ref, offset: usize, ordering: Ordering);
}

macro_rules! words {
    ($($type:ty, |$bits:ident| $from:expr, |$value:ident| $to:expr $(, $flag:ident)?;)*) => {$(
        impl Word for $type {
            $(const $flag: bool = true;)?

            #[inline(always)]
            fn from_slot($bits: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn to_slot(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
}

words! {
    bool, |bits| bits & 1 != 0, |value| value.into();
    i8, |bits| bits as i8, |value| value as u64;
    i16, |bits| bits as i16, |value| value as u64;
    u16, |bits| bits as u16, |value| value.into();
    i32, |bits| bits as i32, |value| (value as u32).into();
    u32, |bits| bits as u32, |value| value.into();
    i64, |bits| bits as i64, |value| value as u64;
    u64, |bits| bits, |value| value;
    f32, |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    f64, |bits| f64::from_bits(bits), |value| value.to_bits(), IS_DOUBLE;
    // SAFETY: verified code reads a slot as a reference only if it holds one, and the collector keeps those current.
    Object, |bits| unsafe { Ref::from_bits(bits) }, |value| value.map_or(0, Ref::bits), IS_REFERENCE;
}

macro_rules! stored {
    ($($type:ty, $load:ident, $store:ident $(, $size:expr)?;)*) => {$(
        impl Stored for $type {
            $(const SIZE: usize = $size;)?

            #[inline(always)]
            unsafe fn load(object: Ref<'static>, offset: usize, ordering: Ordering) -> Self {
                // SAFETY: the caller's promise.
                unsafe { object.$load(offset, ordering) }
            }

            #[inline(always)]
            unsafe fn store(self, object: Ref, offset: usize, ordering: Ordering) {
                // SAFETY: the caller's promise.
                unsafe { object.$store(offset, self, ordering) }
            }
        }
    )*};
}

stored! {
    i8, load, store;
    i16, load, store;
    u16, load, store;
    i32, load, store;
    i64, load, store;
    f64, load, store;
    Object, load_ref, store_ref, REFERENCE_SIZE;
}

impl Stored for bool {
    #[inline(always)]
    unsafe fn load(object: Ref<'static>, offset: usize, ordering: Ordering) -> Self {
        // SAFETY: the caller's promise.
        unsafe { i8::load(object, offset, ordering) != 0 }
    }

    #[inline(always)]
    unsafe fn store(self, object: Ref, offset: usize, ordering: Ordering) {
        // SAFETY: the caller's promise.
        unsafe { i8::from(self).store(object, offset, ordering) }
    }
}

/// A field or an element that verified and resolved code names, and that therefore holds a `T`.
pub(super) struct Variable<T>(pub Ref<'static>, usize, PhantomData<T>);

impl<T: Stored> Variable<T> {
    #[inline(always)]
    pub(super) fn at(object: Ref<'static>, offset: usize) -> Self {
        Variable(object, offset, PhantomData)
    }

    #[inline(always)]
    pub(super) fn load(&self, ordering: Ordering) -> T {
        // SAFETY: verification proved the object's class, and resolution gave the offset.
        unsafe { T::load(self.0, self.1, ordering) }
    }

    #[inline(always)]
    pub(super) fn store(&self, value: T, ordering: Ordering) {
        // SAFETY: as in `load`. It proved the value's type too, or the handler has checked that.
        unsafe { value.store(self.0, self.1, ordering) }
    }
}
