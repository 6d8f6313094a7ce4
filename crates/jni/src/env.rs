//! A thread's `JNIEnv`: its local references, and the crossings between C and the VM.
//!
//! A thread in C counts as stopped, so the collector never waits for it. The exception is a critical region,
//! where C holds a pointer into the heap: there the thread stays running, and a collection waits for it.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};

use minijvm_heap::{Handle, HandleMark, Ref};
use minijvm_interpreter::{Result, Thread, Value};

use crate::reference::{Object, Ownership};
use crate::table::{FUNCTIONS, FunctionTable};
use crate::types::{JNI_ERR, JNI_OK, JavaType, value_bits};

/// What a `JNIEnv *` points at.
#[repr(C)]
pub(crate) struct Env {
    functions: &'static FunctionTable,
    thread: Cell<*const Thread>,
    critical_regions: Cell<u32>,
    /// Never dropped with the OS thread, because C may detach from a thread destructor that runs after Rust's.
    locals: ManuallyDrop<RefCell<Locals>>,
}

/// The bookkeeping for one native call's local references, which are handles of the thread.
#[derive(Default)]
struct Locals {
    /// Slots that `DeleteLocalRef` gave back.
    free: Vec<*mut u64>,
    /// For each `PushLocalFrame`: where its handles begin, and the free slots of the frame around it.
    pushed: Vec<(HandleMark, Vec<*mut u64>)>,
}

impl Locals {
    /// It holds no memory either, which nothing would free when the thread ends.
    #[inline]
    fn is_empty(&self) -> bool {
        self.free.capacity() == 0 && self.pushed.capacity() == 0
    }
}

thread_local! {
    static ENV: Env = const {
        Env {
            functions: &FUNCTIONS,
            thread: Cell::new(std::ptr::null()),
            critical_regions: Cell::new(0),
            locals: ManuallyDrop::new(RefCell::new(Locals { free: Vec::new(), pushed: Vec::new() })),
        }
    };
}

impl Env {
    /// The environment of `thread`, which is the calling thread.
    pub(crate) fn of(thread: &Thread) -> &Env {
        // SAFETY: the variable has no destructor, so it lasts as long as the OS thread, and `Env` is not `Sync`.
        let env = unsafe { &*ENV.with(std::ptr::from_ref) };
        env.thread.set(thread);
        env
    }

    pub(crate) fn thread(&self) -> &Thread {
        // SAFETY: C gets an `Env` only from `of`, and may use it only while its thread is attached.
        unsafe { &*self.thread.get() }
    }

    /// Runs C code with a fresh set of local references. They are freed with the caller's handles.
    ///
    /// # Safety
    /// `code` reaches the VM only through the JNI functions.
    #[inline]
    pub(crate) unsafe fn call_c<T>(&self, code: impl FnOnce() -> T) -> T {
        // Only a call that is nested in another has an outer set to put aside.
        let outer = if self.locals.borrow().is_empty() { None } else { Some(self.locals.take()) };
        // JNI forbids calling Java from a critical region, but HotSpot lets it pass.
        let outer_regions = self.critical_regions.get();
        if outer_regions == 0 {
            // SAFETY: each JNI function leaves native code before it touches an object.
            unsafe { self.thread().mutator().enter_native() };
        }
        let result = code();
        let open_regions = self.critical_regions.replace(outer_regions);
        if open_regions == 0 {
            self.thread().mutator().leave_native();
        }
        match outer {
            Some(outer) => *self.locals.borrow_mut() = outer,
            None if self.locals.borrow().is_empty() => {}
            None => self.reset(),
        }
        result
    }

    /// Crosses from C into the VM and back. Only a function that C has called may use it.
    pub(crate) fn in_vm<T>(&self, body: impl FnOnce(&Thread) -> T) -> T {
        let thread = self.thread();
        if self.critical_regions.get() == 0 {
            thread.mutator().leave_native();
        }
        let result = body(thread);
        if self.critical_regions.get() == 0 {
            // SAFETY: the thread goes back to C, and `result` can hold nothing that borrows it.
            unsafe { thread.mutator().enter_native() };
        }
        result
    }

    /// Runs the body of a JNI function. If it throws, the exception stays pending and C gets `None`.
    pub(crate) fn try_run<T>(&self, body: impl FnOnce(&Thread) -> Result<T>) -> Option<T> {
        self.in_vm(|thread| setting_exception_aside(&thread.scope(), body).ok())
    }

    /// As `try_run`, for the functions that fail with zero.
    pub(crate) fn run<T: Default>(&self, body: impl FnOnce(&Thread) -> Result<T>) -> T {
        self.try_run(body).unwrap_or_default()
    }

    /// As `try_run`, for the functions that return `JNI_OK` or `JNI_ERR`.
    pub(crate) fn run_status(&self, body: impl FnOnce(&Thread) -> Result<()>) -> i32 {
        self.try_run(body).map_or(JNI_ERR, |()| JNI_OK)
    }

    /// As `run`, for a Java value. An object becomes a new local reference.
    pub(crate) fn run_value<T: JavaType>(&self, body: impl FnOnce(&Thread) -> Result<Value<'_>>) -> T {
        self.value_for_c(|thread| setting_exception_aside(thread, body))
    }

    /// As `run_value`, but `body` sees the pending exception.
    pub(crate) fn value_for_c<T: JavaType>(&self, body: impl FnOnce(&Thread) -> Result<Value<'_>>) -> T {
        self.in_vm(|thread| {
            let scope = thread.scope();
            let Ok(value) = body(&scope) else { return T::default() };
            let Value::Ref(object) = value else { return T::from_bits(value_bits(value)) };
            // SAFETY: neither ending a scope nor making a handle is a safepoint.
            let object = object.map(|object| unsafe { object.raw() });
            drop(scope);
            T::from_bits(self.new_local(object).0 as u64)
        })
    }

    /// As `run_value`, for an object that is never null.
    pub(crate) fn run_object(&self, body: impl FnOnce(&Thread) -> Result<Handle<'_>>) -> Object {
        self.run_value(|thread| body(thread).map(Value::from))
    }

    fn new_local(&self, object: Option<Ref>) -> Object {
        let Some(object) = object else { return Object::default() };
        let slot = match self.locals.borrow_mut().free.pop() {
            Some(slot) => {
                // SAFETY: a free slot is a handle of a frame that is still open.
                unsafe { slot.write(object.bits()) };
                slot
            }
            None => self.thread().mutator().handle(object).slot(),
        };
        Object::new(slot, Ownership::Local)
    }

    pub(crate) fn delete_local(&self, object: Object) {
        if object.ownership() != Some(Ownership::Local) {
            return;
        }
        // SAFETY: the slot of a local reference is a handle of this thread, and only C refers to it.
        let was_in_use = unsafe { object.slot().replace(0) } != 0;
        if was_in_use {
            self.locals.borrow_mut().free.push(object.slot());
        }
    }

    pub(crate) fn push_local_frame(&self) {
        let mut locals = self.locals.borrow_mut();
        let outer_free = mem::take(&mut locals.free);
        locals.pushed.push((self.thread().mutator().mark(), outer_free));
    }

    pub(crate) fn pop_local_frame(&self, result: Object) -> Object {
        // SAFETY: neither freeing handles nor making one is a safepoint.
        let result = result.get(self.thread()).map(|result| unsafe { result.raw() });
        let frame = self.locals.borrow_mut().pushed.pop();
        if let Some((mark, outer_free)) = frame {
            self.thread().mutator().release_to(mark);
            self.locals.borrow_mut().free = outer_free;
        }
        self.new_local(result)
    }

    /// Forgets the local references of a call that ends, or of a thread that detaches.
    pub(crate) fn reset(&self) {
        self.locals.take();
    }

    pub(crate) fn enter_critical_region(&self) {
        self.critical_regions.update(|count| count + 1);
    }

    pub(crate) fn leave_critical_region(&self) {
        self.critical_regions.update(|count| count.saturating_sub(1));
    }
}

/// JNI allows few calls while an exception is pending, but libraries make them all. As in HotSpot, the function runs as
/// if there were none, and the exception is pending again afterwards unless the function has thrown another.
#[inline(always)]
fn setting_exception_aside<'t, T>(thread: &'t Thread, body: impl FnOnce(&'t Thread) -> Result<T>) -> Result<T> {
    let earlier = thread.take_exception();
    let result = body(thread);
    if let Some(earlier) = earlier
        && thread.pending_exception().is_none()
    {
        let _pending = thread.throw_object(earlier);
    }
    result
}

/// Runs the body of a VM function to which C has passed an object. An exception stays pending.
///
/// # Safety
/// The thread is in native code, to which the caller returns, and `reference` is one of its JNI references.
pub unsafe fn run_from_c(thread: &Thread, reference: usize, body: impl FnOnce(&Thread, Handle) -> Result<()>) {
    Env::of(thread).run(|thread| body(thread, Object(reference).non_null(thread)?))
}

/// Leaves an exception pending for a VM function that C called without a `JNIEnv`.
///
/// # Safety
/// The thread is in native code, to which the caller returns.
pub unsafe fn throw_from_c(thread: &Thread, class: &str, message: &str) {
    Env::of(thread).run(|thread| Err(thread.throw(class, message)))
}
