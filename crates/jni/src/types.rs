//! Java values as C sees them. Each travels as the low bits of a 64-bit word.

use minijvm_classfile::Kind;
use minijvm_interpreter::{Thread, Value};

use crate::reference::Object;

/// What the functions that give a status return.
pub(crate) const JNI_OK: i32 = 0;
pub(crate) const JNI_ERR: i32 = -1;

/// `jboolean`. It is not `bool`, because C may pass any byte.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct Boolean(pub(crate) u8);

impl From<bool> for Boolean {
    fn from(value: bool) -> Boolean {
        Boolean(value.into())
    }
}

/// The C type for one kind of Java value, so that a family of JNI functions is one generic function.
pub(crate) trait JavaType: Copy + Default {
    const KIND: Kind;
    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! java_types {
    ($($type:ty: $kind:ident, $from_bits:expr, $bits:expr;)*) => {$(
        impl JavaType for $type {
            const KIND: Kind = Kind::$kind;
            fn from_bits(bits: u64) -> Self {
                $from_bits(bits)
            }
            fn bits(self) -> u64 {
                $bits(self)
            }
        }
    )*};
}

java_types! {
    Object: Reference, |bits| Object(bits as usize), |object: Object| object.0 as u64;
    Boolean: Boolean, |bits| Boolean(bits as u8), |boolean: Boolean| boolean.0.into();
    i8: Byte, |bits| bits as i8, |byte| byte as u64;
    u16: Char, |bits| bits as u16, u64::from;
    i16: Short, |bits| bits as i16, |short| short as u64;
    i32: Int, |bits| bits as i32, |int| int as u64;
    i64: Long, u64::cast_signed, i64::cast_unsigned;
    f32: Float, |bits| f32::from_bits(bits as u32), |float: f32| float.to_bits().into();
    f64: Double, f64::from_bits, f64::to_bits;
    (): Void, |_| (), |()| 0;
}

/// Reads a value that C made. The bits above its width are undefined.
pub(crate) fn value_from_bits(thread: &Thread, kind: Kind, bits: u64) -> Value<'_> {
    match kind {
        Kind::Boolean => Value::Int((bits as u8 != 0).into()),
        Kind::Byte => Value::Int((bits as i8).into()),
        Kind::Char => Value::Int((bits as u16).into()),
        Kind::Short => Value::Int((bits as i16).into()),
        Kind::Int => Value::Int(bits as i32),
        Kind::Long => Value::Long(bits as i64),
        Kind::Float => Value::Float(f32::from_bits(bits as u32)),
        Kind::Double => Value::Double(f64::from_bits(bits)),
        Kind::Reference => Value::Ref(Object(bits as usize).get(thread)),
        Kind::Void => Value::Void,
    }
}

/// The word that passes `value` to C. An object is lent in the handle that holds it.
pub(crate) fn value_bits(value: Value) -> u64 {
    match value {
        Value::Void => 0,
        Value::Int(int) => int.bits(),
        Value::Long(long) => long.bits(),
        Value::Float(float) => float.bits(),
        Value::Double(double) => double.bits(),
        Value::Ref(object) => Object::argument(object).bits(),
    }
}
