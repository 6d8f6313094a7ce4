//! Looking at a thread: one's own at any time, and the others' while the world is stopped.

use std::mem::offset_of;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use minijvm_heap::{Handle, Mutator, Visitor};
use parking_lot::Mutex;

use super::Thread;
use crate::frames::{Activation, CallStack, Frame};
use crate::peer::Peer;
use crate::sync::Wait;

/// What can be read of a thread that holds still for `'a`.
#[derive(Clone, Copy)]
pub struct ThreadView<'a>(pub(crate) &'a Thread);

impl<'a> ThreadView<'a> {
    pub fn id(self) -> u32 {
        self.0.id
    }

    pub fn peer(self) -> &'a Arc<Peer> {
        &self.0.peer
    }

    /// What the locks that it takes now are known by.
    pub fn lock_id(self) -> u32 {
        self.0.lock_id()
    }

    /// Its `java.lang.Thread`, or that of the virtual thread which it carries.
    pub fn object(self) -> Option<Handle<'a>> {
        self.0.object()
    }

    /// The `java.lang.Thread` of the platform thread, whatever it carries.
    pub fn platform_object(self) -> Option<Handle<'a>> {
        self.0.platform_object()
    }

    /// The frames of the current Java thread. Those of a virtual thread end where its carrier's begin.
    #[inline]
    pub fn calls(self) -> CallStack<'a> {
        // SAFETY: the thread holds still.
        unsafe { CallStack::new(self.0.stack.position(), Some(self.0.stack.floor.get().1)) }
    }

    /// The rest of its frames, if it carries a virtual thread.
    pub fn carrier_calls(self) -> Option<CallStack<'a>> {
        // SAFETY: as above.
        self.0.is_carrying().then(|| unsafe { CallStack::new(self.0.stack.floor.get(), None) })
    }

    /// Both together.
    pub fn all_calls(self) -> CallStack<'a> {
        // SAFETY: as above.
        unsafe { CallStack::new(self.0.stack.position(), None) }
    }

    /// Those of [`calls`](ThreadView::calls), innermost first.
    #[inline]
    pub fn frames(self) -> impl Iterator<Item = Frame<'a>> {
        self.calls().frames()
    }

    /// What native code and the VM hold for it, outside its frames.
    pub fn handles(self) -> Vec<Handle<'a>> {
        self.0.mutator.handles()
    }

    pub(crate) fn activations(self) -> impl Iterator<Item = Activation<'a>> {
        self.all_calls().activations()
    }

    pub fn waiting(self) -> Wait<'a> {
        self.0.sync.waiting(&self.0.peer)
    }

    /// How many waits the thread has begun. It tells one long wait from several alike.
    pub fn waits(self) -> u64 {
        self.0.sync.waits.get()
    }

    /// How many of [`waits`](ThreadView::waits) were to lock an object.
    pub fn monitor_waits(self) -> u64 {
        self.0.sync.monitor_waits.get()
    }

    /// Whether it is outside native code and not blocked. Only the thread that looks is.
    pub fn is_running(self) -> bool {
        self.0.mutator.is_running()
    }

    pub fn is_retired(self) -> bool {
        self.0.mutator.is_retired()
    }

    /// The size of all the objects that it has made.
    pub fn allocated_bytes(self) -> usize {
        self.0.mutator.allocated_bytes()
    }

    pub(crate) fn visit(self, visitor: &mut dyn Visitor) {
        self.own_slots().into_iter().for_each(|slot| visitor.slot(slot));
        self.activations().for_each(|activation| activation.visit(visitor));
    }

    /// # Safety
    /// `mutator` is that of a [`Thread`], which holds still.
    pub(crate) unsafe fn of(mutator: &'a Mutator) -> Self {
        let address = ptr::from_ref(mutator).addr() - offset_of!(Thread, mutator);
        // SAFETY: the caller's promise. Attaching exposed the thread's address.
        ThreadView(unsafe { &*ptr::with_exposed_provenance(address) })
    }

    pub(crate) fn update_young(self, update: &mut dyn FnMut(*mut u64) -> bool) {
        self.own_slots().into_iter().for_each(|slot| _ = update(slot));
        self.all_calls().update_young(update);
    }

    fn own_slots(self) -> [*mut u64; 2] {
        [self.0.exception.as_ptr(), self.0.mounted.as_ptr()]
    }
}

impl<'a> From<ThreadView<'a>> for CallStack<'a> {
    fn from(thread: ThreadView<'a>) -> Self {
        thread.calls()
    }
}

/// The attached threads, oldest first.
#[derive(Default)]
pub(crate) struct Threads(Mutex<Vec<NonNull<Thread>>>);

// SAFETY: the pointers are followed only while the world is stopped, or to what any thread may read.
unsafe impl Send for Threads {}
// SAFETY: as above.
unsafe impl Sync for Threads {}

impl Threads {
    /// # Safety
    /// `thread` is the caller's own and is running, as it will be when it is removed.
    pub(super) unsafe fn add(&self, thread: NonNull<Thread>) {
        self.0.lock().push(thread);
    }

    pub(super) fn remove(&self, thread: NonNull<Thread>) {
        self.0.lock().retain(|&other| other != thread);
    }

    /// Raises the alarm of each thread that is probed and running.
    pub(crate) fn raise_alarms(&self) {
        for thread in self.0.lock().iter() {
            // SAFETY: a thread is on the list only while it lives, and any thread may read these two of its parts.
            let Thread { probing, mutator, .. } = unsafe { thread.as_ref() };
            if let Some(probing) = probing
                && mutator.is_running()
            {
                probing.alarm.raise();
            }
        }
    }

    /// # Safety
    /// The world is stopped during `'a`.
    pub(crate) unsafe fn stopped<'a>(&self) -> Vec<ThreadView<'a>> {
        // SAFETY: a stopped thread changes nothing of its own, and cannot leave.
        self.0.lock().iter().map(|thread| ThreadView(unsafe { thread.as_ref() })).collect()
    }
}
