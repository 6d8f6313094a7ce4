//! `java.lang.Object`.

use std::time::Duration;

use minijvm_interpreter::{Args, Result, Thread, Value, sync};
use minijvm_loader::{Class, errors};

use super::{Natives, finalizer};
use crate::fields::classes;

pub(super) const NATIVES: Natives = &[
    ("getClass", "()Ljava/lang/Class;", |t, a| Ok(Class::of_handle(a.this()).mirror(t.mutator()).into())),
    ("hashCode", "()I", |t, a| Ok(sync::identity_hash(t, a.this().raw()).into())),
    ("clone", "()Ljava/lang/Object;", clone),
    ("notify", "()V", |t, a| sync::notify(t, a.this(), false).map(Value::from)),
    ("notifyAll", "()V", |t, a| sync::notify(t, a.this(), true).map(Value::from)),
    ("wait", "(J)V", wait),
    ("wait0", "(J)V", wait),
];

classes! {
    CLONEABLE = "java/lang/Cloneable",
    REFERENCE = "java/lang/ref/Reference",
}

fn clone(thread: &Thread, args: Args) -> Result<Value> {
    let class = Class::of_handle(args.this());
    let is_cloneable =
        class.is_array() || class.is_subtype_of(CLONEABLE.get(thread)?) && !class.is_subtype_of(REFERENCE.get(thread)?);
    if !is_cloneable {
        return Err(thread.throw("java/lang/CloneNotSupportedException", &class.java_name()));
    }
    let copy = thread.mutator().clone_object(args.this()).map_err(|_| thread.throw_out_of_memory())?;
    if class.has_finalizer() {
        finalizer::register(thread, copy)?;
    }
    Ok(copy.into())
}

fn wait(thread: &Thread, args: Args) -> Result<Value> {
    let negative = |_| thread.throw(errors::ILLEGAL_ARGUMENT, "timeout value is negative");
    let milliseconds = u64::try_from(args.long(1)).map_err(negative)?;
    sync::wait(thread, args.this(), (milliseconds > 0).then(|| Duration::from_millis(milliseconds))).map(Value::from)
}
