//! Local, global and weak global references.

use minijvm_heap::{Global, Weak};

use crate::env::Env;
use crate::reference::{Object, Ownership};
use crate::types::{JNI_ERR, JNI_OK};

pub(crate) extern "C" fn new_local(env: &Env, object: Object) -> Object {
    env.run_value(|thread| Ok(object.get(thread).into()))
}

pub(crate) extern "C" fn delete_local(env: &Env, object: Object) {
    env.in_vm(|_| env.delete_local(object));
}

/// Local references have no fixed capacity, so only a negative request fails.
pub(crate) extern "C" fn ensure_local_capacity(_: &Env, capacity: i32) -> i32 {
    if capacity < 0 { JNI_ERR } else { JNI_OK }
}

pub(crate) extern "C" fn push_local_frame(env: &Env, capacity: i32) -> i32 {
    let status = ensure_local_capacity(env, capacity);
    if status == JNI_OK {
        env.in_vm(|_| env.push_local_frame());
    }
    status
}

pub(crate) extern "C" fn pop_local_frame(env: &Env, result: Object) -> Object {
    env.in_vm(|_| env.pop_local_frame(result))
}

pub(crate) extern "C" fn new_global(env: &Env, object: Object) -> Object {
    env.run(|thread| {
        let global = object.get(thread).map(|object| Object::new(Global::new(object).into_raw(), Ownership::Global));
        Ok(global.unwrap_or_default())
    })
}

pub(crate) extern "C" fn new_weak(env: &Env, object: Object) -> Object {
    env.run(|thread| {
        let weak = object.get(thread).map(|object| Object::new(Weak::new(object).into_raw(), Ownership::Weak));
        Ok(weak.unwrap_or_default())
    })
}

/// Serves both `DeleteGlobalRef` and `DeleteWeakGlobalRef`.
pub(crate) extern "C" fn delete_global(env: &Env, object: Object) {
    // SAFETY: the tag says what made the slot, and C deletes each reference once.
    env.in_vm(|_| unsafe {
        match object.ownership() {
            Some(Ownership::Global) => drop(Global::from_raw(object.slot())),
            Some(Ownership::Weak) => drop(Weak::from_raw(object.slot())),
            _ => {}
        }
    });
}

/// Returns a `jobjectRefType`.
pub(crate) extern "C" fn reference_type(_: &Env, object: Object) -> i32 {
    match object.ownership() {
        None => 0,
        Some(Ownership::Argument | Ownership::Local) => 1,
        Some(Ownership::Global) => 2,
        Some(Ownership::Weak) => 3,
    }
}
