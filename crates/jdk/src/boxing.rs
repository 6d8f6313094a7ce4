//! Primitive values to and from their wrapper objects, and the conversions that reflection allows between them.

use std::sync::OnceLock;

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_loader::{Class, Field};

use crate::fields::{JdkClass, JdkMethod};

struct Wrapper {
    kind: Kind,
    name: &'static str,
    class: JdkClass,
    value: OnceLock<Field>,
    value_of: JdkMethod,
}

impl Wrapper {
    /// The field that holds the primitive, found through an instance.
    fn value_field(&self, instance: Handle) -> Field {
        *self.value.get_or_init(|| Class::of_handle(instance).declared_field("value").expect("a wrapper has a value"))
    }
}

const fn wrapper(kind: Kind, name: &'static str, value_of: &'static str) -> Wrapper {
    let value_of = JdkMethod::new(name, "valueOf", value_of);
    Wrapper { kind, name, class: JdkClass::new(name), value: OnceLock::new(), value_of }
}

static WRAPPERS: [Wrapper; 8] = [
    wrapper(Kind::Int, "java/lang/Integer", "(I)Ljava/lang/Integer;"),
    wrapper(Kind::Long, "java/lang/Long", "(J)Ljava/lang/Long;"),
    wrapper(Kind::Boolean, "java/lang/Boolean", "(Z)Ljava/lang/Boolean;"),
    wrapper(Kind::Double, "java/lang/Double", "(D)Ljava/lang/Double;"),
    wrapper(Kind::Char, "java/lang/Character", "(C)Ljava/lang/Character;"),
    wrapper(Kind::Float, "java/lang/Float", "(F)Ljava/lang/Float;"),
    wrapper(Kind::Byte, "java/lang/Byte", "(B)Ljava/lang/Byte;"),
    wrapper(Kind::Short, "java/lang/Short", "(S)Ljava/lang/Short;"),
];

fn wrapper_of(kind: Kind) -> Option<&'static Wrapper> {
    WRAPPERS.iter().find(|wrapper| wrapper.kind == kind)
}

/// The name of the class that holds a value of this kind.
pub(crate) fn wrapper_name(kind: Kind) -> &'static str {
    wrapper_of(kind).map_or("java/lang/Object", |wrapper| wrapper.name)
}

/// The kind that the class of this name wraps.
pub(crate) fn primitive_of(class: &str) -> Option<Kind> {
    WRAPPERS.iter().find(|wrapper| wrapper.name == class).map(|wrapper| wrapper.kind)
}

/// As [`boxed`], but through `valueOf`, which shares the wrappers of small values.
pub(crate) fn value_of<'t>(thread: &'t Thread, kind: Kind, value: Value<'t>) -> Result<Value<'t>> {
    match wrapper_of(kind) {
        Some(wrapper) => wrapper.value_of.call(thread, &[value]),
        None => boxed(thread, kind, value).map(Value::from),
    }
}

/// A primitive in a new wrapper, a reference as it is, and null for `void`.
pub(crate) fn boxed<'t>(thread: &'t Thread, kind: Kind, value: Value<'t>) -> Result<Option<Handle<'t>>> {
    match wrapper_of(kind) {
        Some(wrapper) => {
            let object = wrapper.class.allocate(thread)?;
            thread.set_field(object, wrapper.value_field(object), value);
            Ok(Some(object))
        }
        None if kind == Kind::Void => Ok(None),
        None => Ok(value.object()),
    }
}

/// What is in `object`, if it is a wrapper.
pub(crate) fn unbox<'t>(thread: &'t Thread, object: Handle) -> Option<(Kind, Value<'t>)> {
    // Only the JDK may define a class in `java.lang`, so the name is enough.
    let class = Class::of_handle(object);
    let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.name == class.name())?;
    Some((wrapper.kind, thread.get_field(object, wrapper.value_field(object))))
}

/// Whether [`widen`] has a conversion between these kinds.
pub(crate) fn can_widen(from: Kind, to: Kind) -> bool {
    widen(Value::number(from, 0), from, to).is_some()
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
