//! Java values as Rust code passes them.

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Mutator, Primitive, Ref};
use minijvm_loader::{Class, Field, Holder};

/// A value of one of the computational types (JVMS 2.11.1). Asking for another type than it has is a VM bug.
#[derive(Clone, Copy, Debug)]
pub enum Value<'t> {
    Void,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Ref(Option<Handle<'t>>),
}

macro_rules! variants {
    ($($variant:ident $accessor:ident $type:ty;)*) => {$(
        impl<'t> Value<'t> {
            #[track_caller]
            pub fn $accessor(self) -> $type {
                match self {
                    Value::$variant(value) => value,
                    other => panic!("expected {}, found {other:?}", stringify!($variant)),
                }
            }
        }

        impl<'t> From<$type> for Value<'t> {
            fn from(value: $type) -> Self {
                Value::$variant(value)
            }
        }
    )*};
}

variants! {
    Int int i32;
    Long long i64;
    Float float f32;
    Double double f64;
    Ref object Option<Handle<'t>>;
}

impl<'t> Value<'t> {
    #[track_caller]
    pub fn boolean(self) -> bool {
        self.int() != 0
    }

    /// As a slot holds it. A reference's bits are good until the next safepoint.
    pub fn bits(self) -> u64 {
        match self {
            Value::Void => 0,
            Value::Int(value) => (value as u32).into(),
            Value::Long(value) => value as u64,
            Value::Float(value) => value.to_bits().into(),
            Value::Double(value) => value.to_bits(),
            Value::Ref(object) => object.map_or(0, Handle::bits),
        }
    }

    /// From a slot that holds a number of `kind`, or nothing.
    #[inline]
    pub fn number(kind: Kind, bits: u64) -> Self {
        match kind {
            Kind::Void | Kind::Reference => Value::Void,
            Kind::Long => Value::Long(bits as i64),
            Kind::Float => Value::Float(f32::from_bits(bits as u32)),
            Kind::Double => Value::Double(f64::from_bits(bits)),
            _ => Value::Int(bits as i32),
        }
    }

    /// # Safety
    /// `bits` is from a slot that holds a value of `kind`, and there has been no safepoint since it was read.
    #[inline]
    pub unsafe fn from_bits(mutator: &'t Mutator, kind: Kind, bits: u64) -> Self {
        match kind {
            // SAFETY: the caller's promise.
            Kind::Reference => Value::Ref(unsafe { Ref::from_bits(bits) }.map(|object| mutator.handle(object))),
            _ => Value::number(kind, bits),
        }
    }

    /// What a primitive field of `holder` holds.
    pub(crate) fn read_number(field: Field, holder: impl Holder) -> Value<'static> {
        fn read<T: Primitive>(field: Field, holder: impl Holder) -> T {
            field.of_numbers().expect("a primitive field").get(holder)
        }
        match field.kind() {
            Kind::Boolean | Kind::Byte => Value::Int(read::<i8>(field, holder).into()),
            Kind::Char => Value::Int(read::<u16>(field, holder).into()),
            Kind::Short => Value::Int(read::<i16>(field, holder).into()),
            Kind::Long => Value::Long(read(field, holder)),
            Kind::Float => Value::Float(read(field, holder)),
            Kind::Double => Value::Double(read(field, holder)),
            _ => Value::Int(read(field, holder)),
        }
    }

    /// Whether a variable of the type that `descriptor` names could hold it. False is certain.
    pub fn may_be(self, descriptor: &str) -> bool {
        match (self, Kind::of(descriptor)) {
            (Value::Ref(object), Kind::Reference) => object.is_none_or(|it| Class::of_handle(it).may_be(descriptor)),
            (Value::Void, Kind::Void) | (Value::Long(_), Kind::Long) => true,
            (Value::Float(_), Kind::Float) | (Value::Double(_), Kind::Double) => true,
            (Value::Int(_), kind) => matches!(kind, Kind::Boolean | Kind::Byte | Kind::Char | Kind::Short | Kind::Int),
            _ => false,
        }
    }
}

impl From<bool> for Value<'_> {
    fn from(value: bool) -> Self {
        Value::Int(value.into())
    }
}

impl<'t> From<Handle<'t>> for Value<'t> {
    fn from(object: Handle<'t>) -> Self {
        Value::Ref(Some(object))
    }
}
