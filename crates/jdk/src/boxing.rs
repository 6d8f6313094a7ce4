//! Primitive values to and from their wrapper objects, and the conversions that reflection allows between them.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_loader::Class;

use crate::fields::{JdkClass, JdkField};

struct Wrapper {
    kind: Kind,
    name: &'static str,
    class: JdkClass,
    value: JdkField,
}

const fn wrapper(kind: Kind, name: &'static str) -> Wrapper {
    Wrapper { kind, name, class: JdkClass::new(name), value: JdkField::new(name, "value") }
}

static WRAPPERS: [Wrapper; 8] = [
    wrapper(Kind::Int, "java/lang/Integer"),
    wrapper(Kind::Long, "java/lang/Long"),
    wrapper(Kind::Boolean, "java/lang/Boolean"),
    wrapper(Kind::Double, "java/lang/Double"),
    wrapper(Kind::Char, "java/lang/Character"),
    wrapper(Kind::Float, "java/lang/Float"),
    wrapper(Kind::Byte, "java/lang/Byte"),
    wrapper(Kind::Short, "java/lang/Short"),
];

/// A primitive in a new wrapper, a reference as it is, and null for `void`.
pub(crate) fn boxed(thread: &Thread, kind: Kind, value: Value) -> Result<Option<Handle>> {
    match WRAPPERS.iter().find(|wrapper| wrapper.kind == kind) {
        Some(wrapper) => {
            let object = wrapper.class.allocate(thread)?;
            thread.set_field(object, wrapper.value.field(), value);
            Ok(Some(object))
        }
        None if kind == Kind::Void => Ok(None),
        None => Ok(value.object()),
    }
}

/// What is in `object`, if it is a wrapper.
pub(crate) fn unbox(thread: &Thread, object: Handle) -> Option<(Kind, Value)> {
    // Only the JDK may define a class in `java.lang`, so the name is enough.
    let name = Class::of_handle(object).name();
    let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.name == name)?;
    Some((wrapper.kind, thread.get_field(object, wrapper.value.field())))
}

/// An identity or widening primitive conversion (JLS 5.1.2), if there is one.
pub(crate) fn widen(value: Value, from: Kind, to: Kind) -> Option<Value> {
    use Kind::{Byte, Char, Double, Float, Int, Long, Short};
    Some(match (from, to) {
        _ if from == to => value,
        (Byte, Short) | (Byte | Short | Char, Int) => value,
        (Byte | Short | Char | Int, Long) => Value::Long(value.int().into()),
        (Byte | Short | Char | Int, Float) => Value::Float(value.int() as f32),
        (Byte | Short | Char | Int, Double) => Value::Double(value.int().into()),
        (Long, Float) => Value::Float(value.long() as f32),
        (Long, Double) => Value::Double(value.long() as f64),
        (Float, Double) => Value::Double(value.float().into()),
        _ => return None,
    })
}
