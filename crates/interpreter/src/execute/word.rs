//! The types that slots, fields and array elements hold.

use minijvm_heap::{REFERENCE_SIZE, Ref};

/// A reference or null.
pub(super) type Object = Option<Ref>;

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

    fn load(object: Ref, offset: usize) -> Self;
    fn store(self, object: Ref, offset: usize);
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
    ($($type:ty),*) => {$(
        impl Stored for $type {
            #[inline(always)]
            fn load(object: Ref, offset: usize) -> Self {
                object.get(offset)
            }

            #[inline(always)]
            fn store(self, object: Ref, offset: usize) {
                object.set(offset, self);
            }
        }
    )*};
}

stored!(i8, i16, u16, i32, i64, f64);

impl Stored for bool {
    #[inline(always)]
    fn load(object: Ref, offset: usize) -> Self {
        i8::load(object, offset) != 0
    }

    #[inline(always)]
    fn store(self, object: Ref, offset: usize) {
        i8::from(self).store(object, offset);
    }
}

impl Stored for Object {
    const SIZE: usize = REFERENCE_SIZE;

    #[inline(always)]
    fn load(object: Ref, offset: usize) -> Self {
        object.get_ref(offset)
    }

    #[inline(always)]
    fn store(self, object: Ref, offset: usize) {
        object.set_ref(offset, self);
    }
}
