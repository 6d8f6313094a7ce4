//! What the interpreter tells whoever explains a run.

use minijvm_heap::Handle;
use minijvm_loader::{Class, Event, Field, Method};

use crate::{Args, Step, Thread, Trigger, Untranslatable, Value};

/// Each call is made on the thread concerned, whose innermost frame is the place of the event.
#[allow(unused_variables)]
pub trait Observer: Sync {
    fn class_event(&self, thread: &Thread, event: Event) {}

    /// The thread will initialize `class`, its supertypes first.
    fn initialization_claimed(&self, thread: &Thread, class: Class, trigger: Trigger) {}
    /// The thread uses a class that it is itself initializing. If its statics are watched, every use is told but
    /// those by its own static methods.
    fn initialization_reentered(&self, thread: &Thread, class: Class, trigger: Trigger) {}
    /// `<clinit>` is about to run.
    fn initializer_started(&self, thread: &Thread, class: Class) {}
    /// Told before waiting threads wake. `failure` is what `<clinit>` or a supertype's initialization threw.
    fn initialization_finished(&self, thread: &Thread, class: Class, failure: Option<Handle>) {}
    /// The thread is about to get `NoClassDefFoundError` for a class whose initialization failed.
    fn found_unusable(&self, thread: &Thread, class: Class) {}
    /// Told five times a second while the thread waits for another to initialize `class`.
    fn still_waiting(&self, thread: &Thread, class: Class) {}
    /// The time of a `wait`, `park` or `sleep` is up. The thread still shows as waiting.
    fn wait_expired(&self, thread: &Thread) {}

    /// Whether to be told of each access to the class's statics, until it is initialized. Its own static methods'
    /// reads of a final field are told only until that is set.
    fn watches_statics(&self, class: Class) -> bool {
        false
    }
    fn static_read(&self, thread: &Thread, field: Field, value: Value) {}
    /// Told before the store.
    fn static_write(&self, thread: &Thread, field: Field, value: Value) {}

    /// Whether to be told of the next access to an instance field. Asked only while its class is being initialized.
    fn watches_instances(&self, field: Field, is_store: bool) -> bool {
        false
    }
    /// Told before the access, which is a read if nothing is `stored`.
    fn instance_accessed(&self, thread: &Thread, object: Handle, field: Field, stored: Option<Value>) {}

    /// Whether to be told of each call of a method that has bytecode.
    fn watches_calls(&self, method: Method) -> bool {
        false
    }
    fn entered(&self, thread: &Thread, method: Method, arguments: Args) {}
    /// A user's method whose calls are watched is about to run `monitorenter`.
    fn locking(&self, thread: &Thread, object: Handle) {}

    /// Whether to be shown each bytecode of a method whose calls are watched.
    fn watches_steps(&self, method: Method) -> bool {
        false
    }
    /// Tells whether to go on showing bytecodes.
    fn stepped(&self, thread: &Thread, step: Step) -> bool {
        false
    }
    /// The method will run without showing its bytecodes.
    fn cannot_step(&self, thread: &Thread, method: Method, reason: Untranslatable) {}
    /// The innermost frame shows its bytecodes, and has no handler for the exception.
    fn unwinding(&self, thread: &Thread, exception: Handle) {}

    /// The innermost frame stands at the handler.
    fn caught(&self, thread: &Thread, exception: Handle) {}
}

/// Watches nothing.
pub(crate) struct Nobody;

impl Observer for Nobody {}
