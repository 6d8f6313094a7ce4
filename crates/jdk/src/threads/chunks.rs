//! Where a `jdk.internal.vm.Continuation` keeps its frames while it is suspended: in a hidden field of its one chunk.

use minijvm_continuations::Frozen;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use crate::fields::{classes, fields};

classes! { CHUNK = "jdk/internal/vm/StackChunk" }

fields! {
    "jdk/internal/vm/Continuation" { TAIL: Object = "tail" }
    "jdk/internal/vm/StackChunk" { FRAMES: Object = "vmFrames", STACK_POINTER: i32 = "sp" }
}

pub(crate) struct Chunk<'t>(Handle<'t>);

impl<'t> Chunk<'t> {
    /// A continuation counts as started once it has one.
    pub(crate) fn give_to(thread: &'t Thread, continuation: Handle) -> Result<Self> {
        let chunk = CHUNK.allocate(thread)?;
        TAIL.set_object(continuation, chunk);
        Ok(Chunk(chunk))
    }

    pub(crate) fn of(thread: &'t Thread, continuation: Handle) -> Option<Self> {
        TAIL.object(thread, continuation).map(Chunk)
    }

    pub(crate) fn frames(&self, thread: &'t Thread) -> Option<Frozen<'t>> {
        // SAFETY: only `replace_frames` writes the field.
        FRAMES.object(thread, self.0).map(|array| unsafe { Frozen::from_array(array) })
    }

    /// Of threads that race to take the frames, one gets them.
    pub(crate) fn replace_frames(&self, thread: &'t Thread, frames: Option<Frozen>) -> Option<Frozen<'t>> {
        // The JDK's assertions take a chunk for empty while this is zero.
        STACK_POINTER.set(self.0, frames.is_some().into());
        let previous = FRAMES.token().swap(thread.mutator(), self.0, frames.map(Frozen::array));
        // SAFETY: as above.
        previous.map(|array| unsafe { Frozen::from_array(array) })
    }
}
