//! `jdk.internal.misc.ScopedMemoryAccess`: closing a shared arena while other threads may be using its memory.

use minijvm_interpreter::Thread;
use minijvm_loader::Method;

use crate::typed_natives::{Natives, Rest, natives};

pub(super) const NATIVES: Natives = natives! {
    instance "closeScope0"
        "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z"
        => close_and_confirm,
    instance "closeScope0" "(Ljdk/internal/foreign/MemorySessionImpl;)Z" => close_and_confirm,
    instance "closeScope0"
        "(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V" => close,
};

fn close_and_confirm(thread: &Thread, arguments: Rest) -> bool {
    close(thread, arguments);
    true
}

/// The scope is already marked as closed, so no new access can start. Waits until each other thread has been seen
/// outside the `@Scoped` methods, which is where an access that began earlier would be.
fn close(thread: &Thread, _: Rest) {
    let is_accessing = |other: &Thread| {
        let is_scoped = |method: Method| method.has_vm_annotation("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;");
        other.frames().any(|frame| is_scoped(frame.method()))
    };
    let mut pending = thread.runtime().threads();
    pending.retain(|other| other.id() != thread.id());
    loop {
        thread.mutator().stop_the_world(|| pending.retain(|other| is_accessing(other)));
        if pending.is_empty() {
            return;
        }
        thread.mutator().blocked(std::thread::yield_now);
    }
}
