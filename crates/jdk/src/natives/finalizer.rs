//! `java.lang.ref.Finalizer`.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use crate::fields::methods;
use crate::jdk;
use crate::typed_natives::{Natives, natives, nothing};

methods! { "java/lang/ref/Finalizer" { REGISTER = "register" "(Ljava/lang/Object;)V" } }

pub(super) const NATIVES: Natives = natives! {
    static "isFinalizationEnabled" "()Z" => || !jdk().options.no_finalization,
    // It feeds Flight Recorder.
    static "reportComplete" "(Ljava/lang/Object;)V" => nothing,
};

/// Gives `object` a final reference, so that the Finalizer thread runs its `finalize` once it is unreachable.
pub(crate) fn register(thread: &Thread, object: Handle) -> Result<()> {
    if jdk().options.no_finalization { Ok(()) } else { REGISTER.call(thread, &[object.into()]).map(drop) }
}
