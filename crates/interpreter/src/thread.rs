//! The VM's side of a thread: its stack, its pending exception, and its place in the runtime.

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::{Arc, OnceLock};

use minijvm_heap::{Global, Handle, Mutator, Visitor};
use minijvm_loader::{Context, Event, Registry};
use parking_lot::Mutex;

use crate::stack::{Fp, Stack};
use crate::statistics::Counts;
use crate::sync::{self, ThreadSync};
use crate::{Result, Runtime, Thrown};

/// Native stack that stays free for C code, which doesn't check, and for throwing `StackOverflowError`.
pub(crate) const NATIVE_MARGIN: usize = 96 << 10;

/// A smaller request is raised to this, as HotSpot raises it, so that a thread can load and initialize classes.
const SMALLEST_STACK: usize = 64 << 10;

/// Ids that were used and are free again, and the highest that was ever given out.
static IDS: Mutex<(Vec<u32>, u32)> = Mutex::new((Vec::new(), 0));

thread_local! {
    static CURRENT: Cell<Option<&'static Thread>> = const { Cell::new(None) };
}

/// Only its own OS thread may run it. Others may look at it while the world is stopped.
pub struct Thread {
    mutator: Mutator,
    stack: Stack,
    runtime: &'static Runtime,
    id: u32,
    pub sync: ThreadSync,
    /// The bits of the pending exception, or 0.
    pub(crate) exception: Cell<u64>,
    /// Rust code may not call deeper once the native stack has come down to here.
    pub(crate) native_limit: Cell<usize>,
    /// Set while both stacks' reserves are open.
    pub(crate) overflowing: Cell<bool>,
    /// The monitors that frames hold in methods that might not release them, innermost last.
    pub(crate) listed_locks: RefCell<Vec<(Fp, Global)>>,
    pub(crate) counts: Option<RefCell<Counts>>,
    object: OnceLock<Global>,
}

// SAFETY: the cells are written only by the thread itself while it runs, or by the collector while it is stopped.
unsafe impl Sync for Thread {}
// SAFETY: nothing in it is tied to an OS thread before `attach` or after `detach`.
unsafe impl Send for Thread {}

impl Thread {
    /// A thread that is not attached yet, with the Java stack that `-Xss` of `stack_size` bytes stands for.
    pub fn new(runtime: &'static Runtime, stack_size: usize) -> io::Result<Arc<Thread>> {
        // Twice the size lets a program recurse about as deep as in HotSpot's compiled code.
        let stack = Stack::new(stack_size.max(SMALLEST_STACK).saturating_mul(2))?;
        let (free, highest) = &mut *IDS.lock();
        let id = free.pop().unwrap_or_else(|| {
            *highest += 1;
            *highest
        });
        Ok(Arc::new(Thread {
            mutator: Mutator::new(),
            stack,
            runtime,
            id,
            sync: ThreadSync::default(),
            exception: Cell::new(0),
            native_limit: Cell::new(0),
            overflowing: Cell::new(false),
            listed_locks: RefCell::default(),
            counts: runtime.counts.as_ref().map(|_| RefCell::default()),
            object: OnceLock::new(),
        }))
    }

    /// Makes this the calling OS thread's own, running.
    pub fn attach(self: &Arc<Self>) {
        self.native_limit.set(minijvm_sys::stack::lowest_address() + NATIVE_MARGIN);
        self.mutator.attach();
        self.mutator.set_poll_limit(self.stack.limit.get());
        self.runtime.threads.lock().push(Arc::clone(self));
        // SAFETY: the runtime's list keeps the thread alive until `detach`, which clears this.
        CURRENT.set(Some(unsafe { &*Arc::as_ptr(self) }));
    }

    /// Ends what `attach` began. The caller must hold an `Arc` of its own.
    pub fn detach(&self) {
        if let (Some(ended), Some(own)) = (&self.runtime.counts, &self.counts) {
            ended.lock().add(&own.take());
        }
        CURRENT.set(None);
        self.runtime.threads.lock().retain(|thread| !std::ptr::eq(&**thread, self));
        self.mutator.detach();
    }

    pub fn current() -> Option<&'static Thread> {
        CURRENT.get()
    }

    #[inline(always)]
    pub fn runtime(&self) -> &'static Runtime {
        self.runtime
    }

    #[inline]
    pub fn registry(&self) -> &'static Registry {
        self.runtime.registry()
    }

    /// Small, never 0, and used again once the thread is gone.
    #[inline(always)]
    pub fn id(&self) -> u32 {
        self.id
    }

    #[inline(always)]
    pub fn mutator(&self) -> &Mutator {
        &self.mutator
    }

    #[inline(always)]
    pub(crate) fn stack(&self) -> &Stack {
        &self.stack
    }

    /// Its `java.lang.Thread`.
    #[inline]
    pub fn object(&self) -> Option<Handle> {
        self.object.get().map(Global::handle)
    }

    pub fn set_object(&self, object: Handle) {
        self.object.get_or_init(|| Global::new(object)).set(object);
    }

    pub(crate) fn visit(&self, visitor: &mut dyn Visitor) {
        visitor.slot(self.exception.as_ptr());
        self.frames().for_each(|frame| frame.visit(visitor));
    }

    /// Throws `StackOverflowError` if the native stack is nearly full.
    #[inline]
    pub fn check_stack(&self) -> Result<()> {
        let here = 0_u8;
        if (&raw const here).addr() < self.native_limit.get() { Err(self.throw_stack_overflow()) } else { Ok(()) }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        IDS.lock().0.push(self.id);
    }
}

impl Context for Thread {
    fn mutator(&self) -> &Mutator {
        &self.mutator
    }

    fn registry(&self) -> &'static Registry {
        self.registry()
    }

    fn report(&self, event: Event) {
        if let Event::Defined(class) = event
            && let Some(file) = class.file()
        {
            self.mutator.charge(class.owner(), file.bytes().len());
        }
        self.runtime.observer().class_event(self, event);
    }

    fn load_with(&self, loader: Handle, name: &str) -> Result<Option<Handle>> {
        self.runtime.host().load_with(self, loader, name)
    }

    fn lock(&self, object: Handle) {
        sync::lock(self, object);
    }

    fn unlock(&self, object: Handle) -> Result<()> {
        sync::unlock(self, object)
    }

    fn check_stack(&self) -> Result<()> {
        self.check_stack()
    }

    fn read_string(&self, string: Handle) -> String {
        self.string(string)
    }

    fn identity_hash(&self, object: Handle) -> i32 {
        sync::identity_hash(self, object.raw())
    }

    fn throw(&self, class: &str, message: &str) -> Thrown {
        self.throw(class, message)
    }

    fn throw_caused(&self, class: &str, message: &str, cause: Handle) -> Thrown {
        self.throw_caused(class, message, cause)
    }

    fn throw_object(&self, exception: Handle) -> Thrown {
        self.throw_object(exception)
    }

    fn throw_out_of_memory(&self) -> Thrown {
        self.throw_out_of_memory()
    }

    fn take_exception(&self) -> Option<Handle> {
        self.take_exception()
    }
}
