//! How a thread joins the runtime, and leaves it.

use std::cell::Cell;
use std::io;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use minijvm_heap::Mutator;

use super::Thread;
use super::overflow::NATIVE_MARGIN;
use crate::peer::Peer;
use crate::probing::{Activity, Probing};
use crate::runtime::Runtime;
use crate::stack::Stack;
use crate::sync::ThreadSync;

/// A smaller request is raised to this, as HotSpot raises it, so that a thread can load and initialize classes.
const SMALLEST_STACK: usize = 64 << 10;

thread_local! {
    pub(super) static CURRENT: Cell<Option<NonNull<Thread>>> = const { Cell::new(None) };
}

/// A thread that no OS thread runs yet.
pub struct Unattached {
    runtime: &'static Runtime,
    stack: Stack,
    peer: Arc<Peer>,
}

// SAFETY: its stack is empty, and nothing else points into it.
unsafe impl Send for Unattached {}

impl Unattached {
    /// It has the Java stack that `-Xss` of `stack_size` bytes stands for.
    pub fn new(runtime: &'static Runtime, stack_size: usize) -> io::Result<Unattached> {
        // Twice the size lets a program recurse about as deep as in HotSpot's compiled code.
        let stack = Stack::new(stack_size.max(SMALLEST_STACK).saturating_mul(2))?;
        Ok(Unattached { runtime, stack, peer: Arc::new(Peer::new()) })
    }

    pub fn peer(&self) -> &Arc<Peer> {
        &self.peer
    }

    /// Makes it the calling OS thread's own, running.
    pub fn attach(self) -> Attached {
        assert!(CURRENT.get().is_none(), "an OS thread is attached only once");
        let Unattached { runtime, stack, peer } = self;
        let place = NonNull::from(Box::leak(Box::new(Thread {
            // SAFETY: it is attached below, and detached as the thread is freed.
            mutator: unsafe { Mutator::new() },
            stack,
            runtime,
            id: peer.id(),
            sync: ThreadSync::new(peer.id()),
            peer,
            mounted: Cell::new(0),
            exception: Cell::new(0),
            native_limit: Cell::new(minijvm_sys::stack::lowest_address() + NATIVE_MARGIN),
            overflowing: Cell::new(false),
            probing: runtime.prober.map(Probing::start),
            slow_paths: Cell::new(0),
        })));
        place.expose_provenance();
        let thread = Attached(place);
        // SAFETY: the thread stays in its box until `drop` has undone both.
        unsafe {
            thread.mutator.attach();
            runtime.threads.add(place);
        }
        // SAFETY: it is the stack's own limit.
        unsafe { thread.mutator.set_poll_limit(thread.stack.limit.get()) };
        CURRENT.set(Some(place));
        thread
    }
}

/// Owns the calling OS thread's [`Thread`]. Dropping it leaves the runtime.
pub struct Attached(NonNull<Thread>);

impl Deref for Attached {
    type Target = Thread;

    #[inline]
    fn deref(&self) -> &Thread {
        // SAFETY: only `drop` frees it.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for Attached {
    fn drop(&mut self) {
        self.mutator.leave_native();
        self.release_locks();
        self.answer_alarm(Activity::Stopped);
        CURRENT.set(None);
        self.runtime.threads.remove(self.0);
        // SAFETY: every handle borrowed `self`, and no list leads to the thread any more.
        unsafe {
            self.mutator.detach();
            drop(Box::from_raw(self.0.as_ptr()));
        }
    }
}
