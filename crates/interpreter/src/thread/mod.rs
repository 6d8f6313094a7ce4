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

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use minijvm_heap::{Global, Handle, Mutator, Scope};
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
use crate::stack::{Fp, Stack};
use crate::sync::ThreadSync;

/// Only its own OS thread can reach it. Others get its [`Peer`], or a [`ThreadView`] while the world is stopped.
pub struct Thread {
    mutator: Mutator,
    stack: Stack,
    runtime: &'static Runtime,
    id: u32,
    peer: Arc<Peer>,
    pub(crate) sync: ThreadSync,
    /// The bits of the pending exception, or 0.
    exception: Cell<u64>,
    /// Rust code may not call deeper once the native stack has come down to here.
    native_limit: Cell<usize>,
    /// Set while both stacks' reserves are open.
    overflowing: Cell<bool>,
    /// The monitors that frames hold in methods that might not release them, innermost last.
    pub(crate) listed_locks: RefCell<Vec<(Fp, Global)>>,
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

    #[inline(always)]
    pub(crate) fn stack(&self) -> &Stack {
        &self.stack
    }

    /// Stands in for the thread, and frees the handles that were made through it when it is dropped. Shadow the thread
    /// with it: `let thread = &*thread.scope();`.
    #[inline]
    pub fn scope(&self) -> Scope<'_, Thread> {
        Scope::new(self, &self.mutator)
    }

    /// Its `java.lang.Thread`.
    #[inline]
    pub fn object(&self) -> Option<Handle<'_>> {
        self.peer.object(&self.mutator)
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
