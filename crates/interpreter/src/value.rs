//! Java values as Rust code passes them.

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Mutator, Ref};

/// A value of one of the computational types (JVMS 2.11.1). Asking for another type than it has is a VM bug.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    Void,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Ref(Option<Handle>),
}

macro_rules! variants {
    ($($variant:ident $accessor:ident $type:ty;)*) => {$(
        impl Value {
            #[track_caller]
            pub fn $accessor(self) -> $type {
                match self {
                    Value::$variant(value) => value,
                    other => panic!("expected {}, found {other:?}", stringify!($variant)),
                }
            }
        }

        impl From<$type> for Value {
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
    Ref object Option<Handle>;
}

impl Value {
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
            Value::Ref(object) => object.map_or(0, |object| object.raw().bits()),
        }
    }

    /// From a slot that holds a value of `kind`.
    pub(crate) fn from_bits(mutator: &Mutator, kind: Kind, bits: u64) -> Value {
        match kind {
            Kind::Void => Value::Void,
            Kind::Long => Value::Long(bits as i64),
            Kind::Float => Value::Float(f32::from_bits(bits as u32)),
            Kind::Double => Value::Double(f64::from_bits(bits)),
            // SAFETY: the slot holds a reference, and there has been no safepoint since it was read.
            Kind::Reference => Value::Ref(unsafe { Ref::from_bits(bits) }.map(|object| mutator.handle(object))),
            _ => Value::Int(bits as i32),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Value::Int(value.into())
    }
}

impl From<Handle> for Value {
    fn from(object: Handle) -> Self {
        Value::Ref(Some(object))
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Value::Void
    }
}
