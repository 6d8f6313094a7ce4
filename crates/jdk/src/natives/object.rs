//! `java.lang.Object`.

use std::time::Duration;

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, sync};
use minijvm_loader::{Class, errors};

use super::finalizer;
use crate::fields::classes;
use crate::threads::preemption;
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    instance "getClass" "()Ljava/lang/Class;" => Class::of_handle,
    instance "hashCode" "()I" => sync::identity_hash,
    instance "clone" "()Ljava/lang/Object;" => clone,
    instance "notify" "()V" => |thread: &Thread, this: Handle| sync::notify(thread, this, false),
    instance "notifyAll" "()V" => |thread: &Thread, this: Handle| sync::notify(thread, this, true),
    instance "wait" "(J)V" => wait,
    instance "wait0" "(J)V" => wait,
};

classes! {
    CLONEABLE = "java/lang/Cloneable",
    REFERENCE = "java/lang/ref/Reference",
}

fn clone<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    let class = Class::of_handle(this);
    let is_cloneable =
        class.is_array() || class.is_subtype_of(CLONEABLE.get(thread)?) && !class.is_subtype_of(REFERENCE.get(thread)?);
    if !is_cloneable {
        return Err(thread.throw("java/lang/CloneNotSupportedException", &class.java_name()));
    }
    let copy = thread.mutator().clone_object(this).map_err(|_| thread.throw_out_of_memory())?;
    if class.has_finalizer() {
        finalizer::register(thread, copy)?;
    }
    Ok(copy)
}

fn wait(thread: &Thread, this: Handle, milliseconds: i64) -> Result<()> {
    let negative = |_| thread.throw(errors::ILLEGAL_ARGUMENT, "timeout value is negative");
    let milliseconds = u64::try_from(milliseconds).map_err(negative)?;
    // SAFETY: this is that native method.
    unsafe { preemption::wait(thread, this, (milliseconds > 0).then(|| Duration::from_millis(milliseconds))) }
}
