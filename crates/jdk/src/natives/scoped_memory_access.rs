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
    let mut pending = accessing_threads(thread);
    while !pending.is_empty() {
        thread.mutator().blocked(std::thread::yield_now);
        let still_accessing = accessing_threads(thread);
        pending.retain(|id| still_accessing.contains(id));
    }
}

/// The ids of the other threads that are in a `@Scoped` method now.
fn accessing_threads(thread: &Thread) -> Vec<u32> {
    let is_scoped = |method: Method| method.has_vm_annotation("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;");
    thread.stop_the_world(|threads| {
        let others = threads.iter().filter(|other| other.id() != thread.id());
        others.filter(|other| other.frames().any(|frame| is_scoped(frame.method()))).map(|other| other.id()).collect()
    })
}
