//! Calls from C into Java. Each exists for every result type and for the three ways of passing arguments.

use minijvm_interpreter::{Result, Thread, Trigger, Value};
use minijvm_sys::c_call::VaList;
use minijvm_sys::{float, variadic};

use super::members::MethodId;
use crate::arguments::Arguments;
use crate::env::Env;
use crate::reference::Object;
use crate::types::JavaType;

/// Java computes as IEEE 754 says, whatever floating-point mode its caller has chosen.
fn run_java<T: JavaType>(env: &Env, call: impl FnOnce(&Thread) -> Result<Value<'_>>) -> T {
    float::in_standard_mode(|| env.run_value(call))
}

pub(crate) extern "C" fn call_virtual<T: JavaType, A: Arguments>(
    env: &Env,
    object: Object,
    id: MethodId,
    args: A,
) -> T {
    run_java(env, |thread| {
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
    run_java(env, |thread| thread.call(id.get(), &args.collect(thread, Some(object.non_null(thread)?), id.get())))
}

pub(crate) extern "C" fn call_static<T: JavaType, A: Arguments>(env: &Env, _class: Object, id: MethodId, args: A) -> T {
    run_java(env, |thread| thread.call(id.get(), &args.collect(thread, None, id.get())))
}

pub(crate) extern "C" fn new_object<A: Arguments>(env: &Env, class: Object, id: MethodId, args: A) -> Object {
    run_java(env, |thread| {
        let object = thread.instantiate(class.class(thread)?, Trigger::Jni)?;
        thread.call(id.get(), &args.collect(thread, Some(object), id.get()))?;
        Ok(object.into())
    })
}

variadic!(pub(crate) fn call_virtual_variadic<T: JavaType>, named: 3, target: call_virtual::<T, &VaList>);
variadic!(pub(crate) fn call_nonvirtual_variadic<T: JavaType>, named: 4, target: call_nonvirtual::<T, &VaList>);
variadic!(pub(crate) fn call_static_variadic<T: JavaType>, named: 3, target: call_static::<T, &VaList>);
variadic!(pub(crate) fn new_object_variadic, named: 3, target: new_object::<&VaList>);

pub(crate) extern "C" fn allocate_object(env: &Env, class: Object) -> Object {
    env.run_object(|thread| thread.instantiate(class.class(thread)?, Trigger::Jni))
}
