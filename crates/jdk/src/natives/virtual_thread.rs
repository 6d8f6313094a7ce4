//! `java.lang.VirtualThread`. No instance is ever made (see `continuation_support`), but the class may be initialized.

use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, sync};

use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    static "takeVirtualThreadListToUnblock" "()Ljava/lang/VirtualThread;" => wait_for_unblocked,
};

/// JDK 25's initializer starts a thread that waits here for virtual threads that can take a monitor. There are none.
fn wait_for_unblocked(thread: &Thread) -> Option<Handle<'_>> {
    sync::park(thread, None);
    None
}
