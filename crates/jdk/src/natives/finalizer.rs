//! `java.lang.ref.Finalizer`.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use super::{Natives, nothing, yes};
use crate::fields::methods;

methods! { "java/lang/ref/Finalizer" { REGISTER = "register" "(Ljava/lang/Object;)V" } }

pub(crate) const NATIVES: Natives = &[
    ("isFinalizationEnabled", "()Z", yes),
    // It feeds Flight Recorder.
    ("reportComplete", "(Ljava/lang/Object;)V", nothing),
];

/// Gives `object` a final reference, so that the Finalizer thread runs its `finalize` once it is unreachable.
pub(crate) fn register(thread: &Thread, object: Handle) -> Result<()> {
    REGISTER.call(thread, &[object.into()]).map(drop)
}
