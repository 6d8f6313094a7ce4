//! The API through which a Rust program runs Java.

mod calls;
mod events;

use std::mem::ManuallyDrop;

pub use calls::{CallError, JavaValue};
pub use events::{Initialization, Stage};
use minijvm_interpreter::{Attached, Observer, Thread};

use crate::{BootError, Launch, Options, boot, launch};

/// A booted VM. It belongs to the thread that booted it, which Java knows as `main`.
///
/// A process has at most one, ever. Dropping it stops nothing: Java's threads run until the process ends.
pub struct Vm {
    /// Only `run_main` detaches it. Between calls it counts as in native code.
    thread: ManuallyDrop<Attached>,
}

impl Vm {
    /// Finds a JDK and boots it on the calling thread.
    pub fn boot(options: Options) -> Result<Vm, BootError> {
        boot::boot(options, None).map(Vm::new)
    }

    /// Boots a VM that calls `listener` as classes are initialized, on whichever thread initializes them.
    pub fn boot_with_listener(
        options: Options,
        listener: impl Fn(&Initialization) + Send + Sync + 'static,
    ) -> Result<Vm, BootError> {
        Vm::boot_observed(options, Box::leak(Box::new(events::Listener(listener))))
    }

    /// Internal: boots a VM that reports to `observer`, which sees the VM's own classes and threads.
    #[doc(hidden)]
    pub fn boot_observed(options: Options, observer: &'static dyn Observer) -> Result<Vm, BootError> {
        boot::boot(options, Some(observer)).map(Vm::new)
    }

    fn new(thread: Attached) -> Vm {
        // SAFETY: only `enter` uses the thread, and detaching, and both leave native code first.
        unsafe { thread.mutator().enter_native() };
        Vm { thread: ManuallyDrop::new(thread) }
    }

    /// Runs a program as `java` does: calls `main`, waits for non-daemon threads, runs shutdown hooks, and returns
    /// the exit code. Daemon threads are stopped by then. `System.exit` ends the process instead, and so does the lack
    /// of a main class or method.
    pub fn run_main(self, launch: &Launch, arguments: &[String]) -> i32 {
        let code = self.enter(|thread| launch::run(thread, launch, arguments));
        // Native libraries check for this when the OS thread ends.
        drop(ManuallyDrop::into_inner(self.thread));
        code
    }

    /// Calls a static method of a class on the class path or in the JDK, after initializing the class.
    ///
    /// `class` has dots, as in `java.lang.Math`, and `descriptor` is as `javap -s` prints it, such as `(II)I`.
    pub fn call_static(
        &self,
        class: &str,
        method: &str,
        descriptor: &str,
        arguments: &[JavaValue],
    ) -> Result<JavaValue, CallError> {
        self.enter(|thread| calls::call_static(thread, class, method, descriptor, arguments))
    }

    /// Internal: runs `work` as the main thread, which otherwise counts as in native code and holds up no collection.
    #[doc(hidden)]
    pub fn enter<T>(&self, work: impl FnOnce(&Thread) -> T) -> T {
        let mutator = self.thread.mutator();
        let is_nested = mutator.is_running();
        mutator.leave_native();
        let result = work(&self.thread.scope());
        if !is_nested {
            // SAFETY: `result` cannot borrow the thread, and no outer call is using it.
            unsafe { mutator.enter_native() };
        }
        result
    }
}
