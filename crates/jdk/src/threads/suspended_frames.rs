//! Where a `jdk.internal.vm.Continuation` keeps its frames while it is suspended: in a hidden field.
//!
//! The JDK expects them in a `StackChunk`, but only asks whether there is one and whether it is empty. So all
//! continuations share two, and entering one allocates nothing.

use std::sync::OnceLock;

use minijvm_continuations::Frozen;
use minijvm_heap::{Global, Handle};
use minijvm_interpreter::{Result, Thread};

use crate::fields::{classes, fields};

classes! { CHUNK = "jdk/internal/vm/StackChunk" }

fields! {
    "jdk/internal/vm/Continuation" { TAIL: Object = "tail", FRAMES: Object = "vmFrames" }
    "jdk/internal/vm/StackChunk" { STACK_POINTER: i32 = "sp" }
}

/// An empty one, and one that is not.
static CHUNKS: OnceLock<[Global; 2]> = OnceLock::new();

/// `Continuation`'s initializer calls it.
pub(crate) fn set_up(thread: &Thread) -> Result<()> {
    let (empty, filled) = (CHUNK.allocate(thread)?, CHUNK.allocate(thread)?);
    STACK_POINTER.set(filled, 1);
    CHUNKS.get_or_init(|| [empty, filled].map(Global::new));
    Ok(())
}

pub(crate) fn of<'t>(thread: &'t Thread, continuation: Handle) -> Option<Frozen<'t>> {
    // SAFETY: only `replace` writes the field.
    FRAMES.object(thread, continuation).map(|array| unsafe { Frozen::from_array(array) })
}

/// Of threads that race to take the frames, one gets them.
pub(crate) fn replace<'t>(thread: &'t Thread, continuation: Handle, frames: Option<Frozen>) -> Option<Frozen<'t>> {
    let chunk = CHUNKS.get().map(|[empty, filled]| if frames.is_some() { filled } else { empty });
    TAIL.set_object(continuation, chunk.map(|chunk| chunk.handle(thread.mutator())));
    let previous = FRAMES.token().swap(thread.mutator(), continuation, frames.map(Frozen::array));
    // SAFETY: as above.
    previous.map(|array| unsafe { Frozen::from_array(array) })
}
