//! Method and field identifiers, their reflection objects, and access to fields.

use minijvm_interpreter::{Result, Thread, Trigger};
use minijvm_loader::{Class, Field, Method};

use crate::env::Env;
use crate::library;
use crate::modified_utf8::Text;
use crate::reference::Object;
use crate::types::JavaType;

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
    thread.initialize(class, Trigger::Jni)?;
    let found = match name {
        "<init>" | "<clinit>" => class.declared_method(name, descriptor),
        _ => class.find_method(name, descriptor),
    };
    found.filter(|method| method.is_static() == is_static).ok_or_else(|| {
        let modifier = if is_static { "static " } else { "" };
        thread.throw("java/lang/NoSuchMethodError", &format!("{modifier}L{};.{name}{descriptor}", class.name()))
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

pub(crate) extern "C" fn field_id<const STATIC: bool>(
    env: &Env,
    class: Object,
    name: Text,
    descriptor: Text,
) -> FieldId {
    env.run(|thread| {
        let class = class.class(thread)?;
        thread.initialize(class, Trigger::Jni)?;
        let (name, descriptor) = (name.decoded().unwrap_or_default(), descriptor.decoded().unwrap_or_default());
        match class.find_typed_field(&name, &descriptor).filter(|field| field.is_static() == STATIC) {
            Some(field) => Ok(FieldId(field.bits())),
            None if STATIC => Err(thread.throw("java/lang/NoSuchFieldError", &name)),
            None => {
                Err(thread.throw("java/lang/NoSuchFieldError", &format!("{}.{name} {descriptor}", class.java_name())))
            }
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

pub(crate) extern "C" fn set_field<T: JavaType>(env: &Env, object: Object, field: FieldId, value: T) {
    env.run(|thread| object.non_null(thread).map(|object| thread.set_field(object, field.get(), value.value(thread))))
}

/// As in HotSpot, the identifier alone says whose static it is, so C may pass a subclass.
pub(crate) extern "C" fn get_static<T: JavaType>(env: &Env, _class: Object, field: FieldId) -> T {
    env.run_value(|thread| Ok(thread.get_static(field.get())))
}

pub(crate) extern "C" fn set_static<T: JavaType>(env: &Env, _class: Object, field: FieldId, value: T) {
    env.run(|thread| {
        thread.set_static(field.get(), value.value(thread));
        Ok(())
    })
}
