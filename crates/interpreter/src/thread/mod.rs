//! The VM's side of a thread, and what Rust code can do with one: call Java, throw, and make objects and strings.

mod attachment;
mod calling;
mod context;
mod exceptions;
mod leaf;
mod objects;
mod overflow;
mod strings;
mod view;

use std::cell::Cell;
use std::sync::Arc;

use minijvm_heap::{Handle, Mutator, Scope};
use minijvm_loader::Registry;

pub use attachment::{Attached, Unattached};
pub use leaf::Leaf;
pub use objects::ARRAY_TOO_LONG;
pub use view::ThreadView;
pub(crate) use view::Threads;

use crate::frames::Frame;
use crate::peer::Peer;
use crate::probing::Probing;
use crate::runtime::Runtime;
use crate::stack::Stack;
use crate::sync::{self, ThreadSync};

/// Only its own OS thread can reach it. Others get its [`Peer`], or a [`ThreadView`] while the world is stopped.
pub struct Thread {
    mutator: Mutator,
    pub(crate) stack: Stack,
    runtime: &'static Runtime,
    id: u32,
    peer: Arc<Peer>,
    pub(crate) sync: ThreadSync,
    /// The bits of the pending exception, or 0.
    exception: Cell<u64>,
    /// The bits of the `java.lang.Thread` that stands in for its own, or 0.
    mounted: Cell<u64>,
    /// Rust code may not call deeper once the native stack has come down to here.
    native_limit: Cell<usize>,
    /// Set while both stacks' reserves are open.
    overflowing: Cell<bool>,
    pub(crate) probing: Option<Box<Probing>>,
    /// Counted only under code stress.
    pub(crate) slow_paths: Cell<u64>,
}

impl Thread {
    /// The calling OS thread's own, for code that C has called.
    ///
    /// # Safety
    /// It stays attached during `'a`. If it is in native code, it leaves that before it touches an object.
    pub unsafe fn current<'a>() -> Option<&'a Thread> {
        // SAFETY: the caller's promise.
        attachment::CURRENT.get().map(|thread| unsafe { thread.as_ref() })
    }

    #[inline(always)]
    pub fn runtime(&self) -> &'static Runtime {
        self.runtime
    }

    #[inline]
    pub fn registry(&self) -> &'static Registry {
        self.runtime.registry()
    }

    /// That of its [`Peer`].
    #[inline(always)]
    pub fn id(&self) -> u32 {
        self.id
    }

    #[inline(always)]
    pub fn peer(&self) -> &Arc<Peer> {
        &self.peer
    }

    #[inline(always)]
    pub fn mutator(&self) -> &Mutator {
        &self.mutator
    }

    /// Stands in for the thread, and frees the handles that were made through it when it is dropped. Shadow the thread
    /// with it: `let thread = &*thread.scope();`.
    #[inline]
    pub fn scope(&self) -> Scope<'_, Thread> {
        Scope::new(self, &self.mutator)
    }

    /// `Thread.currentThread`: its own `java.lang.Thread`, or that of the virtual thread which it carries.
    #[inline]
    pub fn object(&self) -> Option<Handle<'_>> {
        // SAFETY: the collector visits the slot.
        unsafe { Handle::from_slot(self.mounted.as_ptr()) }.or_else(|| self.platform_object())
    }

    #[inline]
    pub fn platform_object(&self) -> Option<Handle<'_>> {
        self.peer.object(&self.mutator)
    }

    /// Whether it runs the frames of a virtual thread.
    #[inline]
    pub fn is_carrying(&self) -> bool {
        !self.stack.floor.get().1.is_bottom()
    }

    /// What its locks are known by: its [`id`](Thread::id), or one that moves with the virtual thread that it carries.
    #[inline(always)]
    pub fn lock_id(&self) -> u32 {
        self.sync.locks.id.get()
    }

    /// Lets go of the locks that JNI or unbalanced bytecode left it holding. Leaving the runtime does this too.
    pub fn release_locks(&self) {
        sync::release_all(self);
    }

    /// Tells the innermost frame from the current Java thread's others, unless it is inlined. It grows with their number.
    pub fn height(&self) -> usize {
        self.stack.height(self.stack.position().1)
    }

    pub fn view(&self) -> ThreadView<'_> {
        ThreadView(self)
    }

    /// The frames of Java and native methods, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame<'_>> {
        self.view().frames()
    }

    /// Shows `look` every thread, oldest first, while the others are stopped. It can neither allocate nor block.
    pub fn stop_the_world<T>(&self, look: impl for<'stop> FnOnce(&[ThreadView<'stop>]) -> T) -> T {
        // SAFETY: the world is stopped, and `look` cannot keep the views.
        self.mutator.stop_the_world(|| look(&unsafe { self.runtime.threads.stopped() }))
    }
}
