//! `java.lang.VirtualThread`. No instance is ever made (see `continuation_support`), but the class may be initialized.

use minijvm_interpreter::{Args, Result, Thread, Value, sync};

use super::Natives;

pub(super) const NATIVES: Natives =
    &[("takeVirtualThreadListToUnblock", "()Ljava/lang/VirtualThread;", wait_for_unblocked)];

/// JDK 25's initializer starts a thread that waits here for virtual threads that can take a monitor. There are none.
fn wait_for_unblocked(thread: &Thread, _: Args) -> Result<Value> {
    sync::park(thread, None);
    Ok(Value::Ref(None))
}
