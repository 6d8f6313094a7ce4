//! Makes the exceptions that the VM itself throws, and looks into those that it catches.

use std::cell::Cell;
use std::sync::OnceLock;

use minijvm_heap::{Global, Handle};
use minijvm_interpreter::{ARRAY_TOO_LONG, Result, Thread, Thrown, Trigger};
use minijvm_loader::errors;

use crate::fields::{JdkMethod, classes, fields};
use crate::{exit, jdk, out_of_memory, stack_trace};

classes! {
    OUT_OF_MEMORY = "java/lang/OutOfMemoryError",
    STACK_OVERFLOW = "java/lang/StackOverflowError",
}

fields! {
    "java/lang/Throwable" { MESSAGE: Object = "detailMessage", CAUSE: Object = "cause" }
}

const HEAP_IS_FULL: &str = "Java heap space";

/// Thrown when there is no room even for a new error. It has no stack trace, and being set says that `prepare` ran.
static LAST_RESORT: OnceLock<Global> = OnceLock::new();

thread_local! {
    static MAKING_OUT_OF_MEMORY: Cell<bool> = const { Cell::new(false) };
}

/// Readies the errors that are needed when there is no heap or stack left to load their classes, or the image is damaged.
pub(crate) fn prepare(thread: &Thread) -> Result<()> {
    thread.boot_class(errors::NO_CLASS_DEFINITION)?;
    STACK_OVERFLOW.initialized(thread)?;
    let error = OUT_OF_MEMORY.allocate(thread)?;
    MESSAGE.set_object(error, thread.new_string(HEAP_IS_FULL)?);
    LAST_RESORT.get_or_init(|| Global::new(error));
    Ok(())
}

/// A new exception of a bootstrap class. An empty message means none.
pub(crate) fn new<'t>(thread: &'t Thread, class: &str, message: &str, cause: Option<Handle>) -> Result<Handle<'t>> {
    if LAST_RESORT.get().is_none() {
        exit::fail_to_boot(&format!("{}: {message}", class.replace('/', ".")));
    }
    if class == "java/lang/OutOfMemoryError" && message == ARRAY_TOO_LONG {
        out_of_memory::react(thread, message);
    }
    let (class, message) = jdk().capabilities.wording(class, message);
    let class = thread.boot_class(&class)?;
    thread.initialize(class, Trigger::Vm)?;
    let exception = thread.new_object(class)?;
    let text = if message.is_empty() { None } else { Some(thread.new_string(&message)?) };
    let plain = if text.is_none() { class.declared_method("<init>", "()V") } else { None };
    match (plain, class.declared_method("<init>", "(Ljava/lang/String;)V")) {
        (Some(constructor), _) => thread.call(constructor, &[exception.into()])?,
        (None, Some(constructor)) => thread.call(constructor, &[exception.into(), text.into()])?,
        (None, None) => panic!("the VM throws {class}, which has no constructor that takes a message"),
    };
    let is_recalled = || message.starts_with("Could not initialize class");
    if cause.is_some() && (jdk().capabilities.recalls_failed_initializers || !is_recalled()) {
        CAUSE.set_object(exception, cause);
    }
    Ok(exception)
}

/// Throws for a feature that minijvm lacks.
pub(crate) fn unsupported(thread: &Thread, feature: &str) -> Thrown {
    thread.throw("java/lang/UnsupportedOperationException", &format!("minijvm does not support {feature}"))
}

/// A new `StackOverflowError`. No constructor runs, since there is no stack for one.
pub(crate) fn stack_overflow(thread: &Thread) -> Result<Handle<'_>> {
    if LAST_RESORT.get().is_none() {
        exit::fail_to_boot("the stack of the thread that starts the VM is too small");
    }
    let error = STACK_OVERFLOW.allocate(thread)?;
    stack_trace::record(thread, error).map(|()| error)
}

/// An `OutOfMemoryError`: a new one with a stack trace if that much still fits.
pub(crate) fn out_of_memory(thread: &Thread) -> Handle<'_> {
    let Some(shared) = LAST_RESORT.get() else { exit::fail_to_boot("the heap is too small to start: raise -Xmx") };
    out_of_memory::react(thread, HEAP_IS_FULL);
    let shared = shared.handle(thread.mutator());
    if MAKING_OUT_OF_MEMORY.replace(true) {
        return shared;
    }
    let fresh = OUT_OF_MEMORY.allocate(thread).and_then(|error| {
        MESSAGE.set_object(error, MESSAGE.object(thread, shared));
        stack_trace::record(thread, error).map(|()| error)
    });
    MAKING_OUT_OF_MEMORY.set(false);
    fresh.unwrap_or_else(|_| thread.take_exception().unwrap_or(shared))
}

/// Whether an exception is pending that is an instance of the bootstrap class `class`.
pub(crate) fn is_pending(thread: &Thread, class: &str) -> bool {
    thread.pending_exception().is_some_and(|exception| thread.registry().is_instance(exception, class))
}

/// Replaces the pending exception by the one that `constructor` makes of it.
pub(crate) fn wrap_pending(thread: &Thread, constructor: &JdkMethod) -> Thrown {
    let wrapped = constructor.construct(thread, &[thread.take_exception().into()]);
    wrapped.map_or(Thrown, |wrapped| thread.throw_object(wrapped))
}

/// The class and message of `exception`, read without running Java.
pub(crate) fn summary(thread: &Thread, exception: Handle) -> (String, Option<String>) {
    let message = MESSAGE.object(thread, exception).map(|message| thread.string(message));
    (minijvm_loader::Class::of_handle(exception).java_name(), message)
}

/// The pending exception and its causes with their stacks, for when Java cannot be trusted to print it.
pub(crate) fn report_pending(thread: &Thread) -> String {
    const MAX_CAUSES: usize = 8;
    let cause_of = |&exception: &Handle| CAUSE.object(thread, exception).filter(|cause| !cause.same(exception));
    let sections = std::iter::successors(thread.take_exception(), cause_of).take(MAX_CAUSES).map(|exception| {
        let (class, message) = summary(thread, exception);
        let places = stack_trace::recorded(thread, exception);
        let frames = places.iter().map(|place| format!("\n\tat {place}"));
        let message = message.map(|message| format!(": {message}")).unwrap_or_default();
        format!("{class}{message}{}", frames.collect::<String>())
    });
    sections.collect::<Vec<_>>().join("\nCaused by: ")
}
