//! Calls from C into Java. Each exists for every result type and for the three ways of passing arguments.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Trigger};
use minijvm_loader::Class;
use minijvm_sys::c_call::VaList;
use minijvm_sys::variadic;

use super::members::MethodId;
use crate::arguments::Arguments;
use crate::env::Env;
use crate::reference::Object;
use crate::types::JavaType;

pub(crate) extern "C" fn call_virtual<T: JavaType, A: Arguments>(
    env: &Env,
    object: Object,
    id: MethodId,
    args: A,
) -> T {
    env.run_value(|thread| {
        thread.call_virtual(id.get(), &args.collect(thread, Some(object.non_null(thread)?), id.get()))
    })
}

pub(crate) extern "C" fn call_nonvirtual<T: JavaType, A: Arguments>(
    env: &Env,
    object: Object,
    _class: Object,
    id: MethodId,
    args: A,
) -> T {
    env.run_value(|thread| thread.call(id.get(), &args.collect(thread, Some(object.non_null(thread)?), id.get())))
}

pub(crate) extern "C" fn call_static<T: JavaType, A: Arguments>(env: &Env, _class: Object, id: MethodId, args: A) -> T {
    env.run_value(|thread| thread.call(id.get(), &args.collect(thread, None, id.get())))
}

pub(crate) extern "C" fn new_object<A: Arguments>(env: &Env, class: Object, id: MethodId, args: A) -> Object {
    env.run_object(|thread| {
        let object = allocate(thread, class.class(thread)?)?;
        thread.call(id.get(), &args.collect(thread, Some(object), id.get()))?;
        Ok(object)
    })
}

variadic!(pub(crate) fn call_virtual_variadic<T: JavaType>, named: 3, target: call_virtual::<T, &VaList>);
variadic!(pub(crate) fn call_nonvirtual_variadic<T: JavaType>, named: 4, target: call_nonvirtual::<T, &VaList>);
variadic!(pub(crate) fn call_static_variadic<T: JavaType>, named: 3, target: call_static::<T, &VaList>);
variadic!(pub(crate) fn new_object_variadic, named: 3, target: new_object::<&VaList>);

pub(crate) extern "C" fn allocate_object(env: &Env, class: Object) -> Object {
    env.run_object(|thread| allocate(thread, class.class(thread)?))
}

pub(super) fn allocate(thread: &Thread, class: Class) -> Result<Handle> {
    if class.is_abstract() || class.is_interface() || class.is_array() || class.is_primitive() {
        return Err(thread.throw("java/lang/InstantiationException", &class.java_name()));
    }
    if class.name() == "java/lang/Class" {
        return Err(thread.throw("java/lang/IllegalAccessException", &class.java_name()));
    }
    thread.initialize(class, Trigger::Jni)?;
    thread.new_object(class)
}
