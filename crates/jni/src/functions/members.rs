//! Method and field identifiers, their reflection objects, and access to fields.

use minijvm_classfile::Kind;
use minijvm_interpreter::{Result, Thread, Trigger, Value};
use minijvm_loader::{Class, Field, Method, errors};

use super::initialize_element;
use crate::env::Env;
use crate::library;
use crate::modified_utf8::Text;
use crate::reference::Object;
use crate::types::{JavaType, value_from_bits};

/// `jmethodID`
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct MethodId(u64);

impl MethodId {
    pub(crate) fn get(self) -> Method {
        // SAFETY: C got the identifier from us, and may use it only while its class is loaded.
        unsafe { Method::from_bits(self.0) }
    }
}

/// `jfieldID`
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct FieldId(u64);

impl FieldId {
    fn get(self) -> Field {
        // SAFETY: as for `MethodId`.
        unsafe { Field::from_bits(self.0) }
    }
}

pub(super) fn find_method(
    thread: &Thread,
    class: Class,
    name: &str,
    descriptor: &str,
    is_static: bool,
) -> Result<Method> {
    initialize_element(thread, class)?;
    let found = match class.find_method(name, descriptor) {
        Some(method) if method.class() == class => Some(method),
        Some(_) if name.starts_with('<') => None,
        // Of several interfaces that declare it, the most specific counts.
        Some(method) if method.class().is_interface() => {
            Some(minijvm_linker::lookup_method(thread, None, class, name, descriptor, class.is_interface())?)
        }
        inherited => inherited,
    };
    found.filter(|method| method.is_static() == is_static).ok_or_else(|| {
        let modifier = if is_static { "static " } else { "" };
        thread.throw(errors::NO_SUCH_METHOD, &format!("{modifier}{}.{name}{descriptor}", class.descriptor()))
    })
}

pub(crate) extern "C" fn method_id<const STATIC: bool>(
    env: &Env,
    class: Object,
    name: Text,
    descriptor: Text,
) -> MethodId {
    env.run(|thread| {
        let (name, descriptor) = (name.decoded().unwrap_or("<init>".into()), descriptor.decoded().unwrap_or_default());
        Ok(MethodId(find_method(thread, class.class(thread)?, &name, &descriptor, STATIC)?.bits()))
    })
}

/// Unlike resolution (JVMS 5.4.3.2), this passes over a field that is static where the other kind is wanted, or the
/// reverse.
fn find_field(class: Class, name: &str, descriptor: &str, is_static: bool) -> Option<Field> {
    let declared_by = |class: Class| class.find_typed_field(name, descriptor).filter(|field| field.class() == class);
    class.ancestry().find_map(|class| {
        let in_interfaces = class.interfaces().iter().filter_map(|it| it.find_typed_field(name, descriptor));
        declared_by(class).into_iter().chain(in_interfaces).find(|field| field.is_static() == is_static)
    })
}

pub(crate) extern "C" fn field_id<const STATIC: bool>(
    env: &Env,
    class: Object,
    name: Text,
    descriptor: Text,
) -> FieldId {
    env.run(|thread| {
        let class = class.class(thread)?;
        initialize_element(thread, class)?;
        let (name, descriptor) = (name.decoded().unwrap_or_default(), descriptor.decoded().unwrap_or_default());
        match find_field(class, &name, &descriptor, STATIC) {
            Some(field) => Ok(FieldId(field.bits())),
            None if STATIC => Err(thread.throw(errors::NO_SUCH_FIELD, &name)),
            None => Err(thread.throw(errors::NO_SUCH_FIELD, &format!("{}.{name} {descriptor}", class.java_name()))),
        }
    })
}

pub(crate) extern "C" fn from_reflected_method(env: &Env, executable: Object) -> MethodId {
    env.run(|thread| {
        let method = library().unreflect_method(thread, executable.non_null(thread)?)?;
        thread.initialize(method.class(), Trigger::Jni)?;
        Ok(MethodId(method.bits()))
    })
}

pub(crate) extern "C" fn from_reflected_field(env: &Env, field: Object) -> FieldId {
    env.run(|thread| {
        let field = library().unreflect_field(thread, field.non_null(thread)?)?;
        thread.initialize(field.class(), Trigger::Jni)?;
        Ok(FieldId(field.bits()))
    })
}

pub(crate) extern "C" fn to_reflected_method(env: &Env, _class: Object, method: MethodId) -> Object {
    env.run_object(|thread| library().reflect_method(thread, method.get()))
}

pub(crate) extern "C" fn to_reflected_field(env: &Env, _class: Object, field: FieldId) -> Object {
    env.run_object(|thread| library().reflect_field(thread, field.get()))
}

pub(crate) extern "C" fn get_field<T: JavaType>(env: &Env, object: Object, field: FieldId) -> T {
    env.run_value(|thread| Ok(thread.get_field(object.non_null(thread)?, field.get())))
}

/// As with `putfield`, a `boolean` field keeps only the lowest bit. Elsewhere any byte but zero is true.
fn stored<T: JavaType>(thread: &Thread, value: T) -> Value<'_> {
    value_from_bits(thread, T::KIND, if T::KIND == Kind::Boolean { value.bits() & 1 } else { value.bits() })
}

pub(crate) extern "C" fn set_field<T: JavaType>(env: &Env, object: Object, field: FieldId, value: T) {
    env.run(|thread| {
        thread.set_field(object.non_null(thread)?, field.get(), stored(thread, value));
        Ok(())
    })
}

/// As in HotSpot, the identifier alone says whose static it is, so C may pass a subclass.
pub(crate) extern "C" fn get_static<T: JavaType>(env: &Env, _class: Object, field: FieldId) -> T {
    env.run_value(|thread| Ok(thread.get_static(field.get())))
}

pub(crate) extern "C" fn set_static<T: JavaType>(env: &Env, _class: Object, field: FieldId, value: T) {
    env.run(|thread| {
        thread.set_static(field.get(), stored(thread, value));
        Ok(())
    })
}
