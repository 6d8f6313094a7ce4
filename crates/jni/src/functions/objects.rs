//! Operations on any object, monitors, and direct buffers.

use minijvm_interpreter::sync;
use minijvm_loader::Class;

use crate::env::Env;
use crate::library;
use crate::reference::Object;
use crate::types::Boolean;

pub(crate) extern "C" fn class_of(env: &Env, object: Object) -> Object {
    env.run_object(|thread| Ok(Class::of_handle(object.non_null(thread)?).mirror(thread.mutator())))
}

/// Null is an instance of every class here, as it is for a cast.
pub(crate) extern "C" fn is_instance(env: &Env, object: Object, class: Object) -> Boolean {
    env.run(|thread| {
        let class = class.class(thread)?;
        Ok(object.get(thread).is_none_or(|object| Class::of_handle(object).is_subtype_of(class)).into())
    })
}

pub(crate) extern "C" fn is_same(env: &Env, first: Object, second: Object) -> Boolean {
    env.run(|thread| {
        let address = |object: Object| object.get(thread).map(|object| object.bits());
        Ok((address(first) == address(second)).into())
    })
}

pub(crate) extern "C" fn is_virtual_thread(env: &Env, object: Object) -> Boolean {
    env.run(|thread| Ok(object.get(thread).is_some_and(|object| library().is_virtual_thread(object)).into()))
}

pub(crate) extern "C" fn monitor_enter(env: &Env, object: Object) -> i32 {
    env.run_status(|thread| {
        sync::lock(thread, object.non_null(thread)?);
        Ok(())
    })
}

pub(crate) extern "C" fn monitor_exit(env: &Env, object: Object) -> i32 {
    env.run_status(|thread| sync::unlock(thread, object.non_null(thread)?))
}

pub(crate) extern "C" fn new_direct_buffer(env: &Env, address: usize, capacity: i64) -> Object {
    // SAFETY: JNI asks C to keep the memory usable for as long as Java has the buffer.
    env.run_object(|thread| unsafe { library().new_direct_buffer(thread, address, capacity) })
}

fn direct_buffer(env: &Env, buffer: Object) -> Option<(usize, i64)> {
    env.run(|thread| buffer.get(thread).map_or(Ok(None), |buffer| library().direct_buffer(thread, buffer)))
}

pub(crate) extern "C" fn direct_buffer_address(env: &Env, buffer: Object) -> usize {
    direct_buffer(env, buffer).map_or(0, |(address, _)| address)
}

pub(crate) extern "C" fn direct_buffer_capacity(env: &Env, buffer: Object) -> i64 {
    direct_buffer(env, buffer).map_or(-1, |(_, capacity)| capacity)
}
