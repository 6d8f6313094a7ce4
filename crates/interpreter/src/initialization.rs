//! Class initialization (JVMS 5.5). The numbers are the specification's steps.

use std::sync::OnceLock;
use std::time::Duration;

use minijvm_classfile::{Constant, Kind};
use minijvm_heap::{Handle, Root};
use minijvm_loader::{Class, Result, Thrown, errors};

use crate::constants::literal;
use crate::locks::{Claim, InitializationLock};
use crate::sync::{self, Wait};
use crate::thread::Thread;

const WRAPPER: &str = "java/lang/ExceptionInInitializerError";

/// How often a waiting thread lets the observer look for a deadlock.
const PATIENCE: Duration = Duration::from_millis(200);

/// What made a class initialize.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    Launch,
    New,
    GetStatic,
    PutStatic,
    InvokeStatic,
    Superclass,
    Superinterface,
    Reflection,
    MethodHandle,
    Jni,
    Vm,
}

/// What the interpreter keeps for each class.
#[derive(Default)]
struct ClassState {
    lock: InitializationLock,
    /// If its initialization failed, the cause that each later `NoClassDefFoundError` gets.
    failure: OnceLock<Root>,
}

/// The [`Thread::id`] of the thread that is initializing `class` now.
#[inline]
pub fn initializing_thread(class: Class) -> Option<u32> {
    class.existing_extension::<ClassState>()?.lock.initializer()
}

pub(crate) fn initialize(thread: &Thread, class: Class, trigger: Trigger) -> Result<()> {
    let thread = &*thread.scope();
    let observer = thread.runtime().observer;
    thread.check_stack()?;
    minijvm_linker::link(thread, class)?;
    if let Some(first) = thread.runtime().host().initialized_before(class) {
        thread.initialize(thread.boot_class(first)?, Trigger::Vm)?;
    }
    let state: &ClassState = class.extension();
    match claim(thread, class, &state.lock) {
        Claim::Recursive => {
            observer.initialization_reentered(thread, class, trigger);
            return Ok(()); // 3
        }
        Claim::Done => return Ok(()),                                // 4
        Claim::Failed => return Err(unusable(thread, class, state)), // 5
        Claim::Ours => observer.initialization_claimed(thread, class, trigger),
    }
    if let Some(optimizer) = thread.runtime().optimizer {
        optimizer.initializing(thread, class);
    }
    log::debug!("initializing {class} for {trigger:?}");
    let prepared = store_constant_strings(thread, class) // 6
        .and_then(|()| initialize_supertypes(thread, class)); // 7
    let outcome = prepared.and_then(|()| run_initializer(thread, class)); // 9
    let failure = outcome.err().and_then(|Thrown| thread.take_exception());
    observer.initialization_finished(thread, class, failure);
    let Some(exception) = failure else {
        state.lock.finish(class.progress(), true); // 10
        return Ok(());
    };
    match describe_failure(thread, exception) {
        Ok(account) => _ = state.failure.set(class.owner().root(Some(account))),
        Err(Thrown) => _ = thread.take_exception(),
    }
    state.lock.finish(class.progress(), false); // 7 and 12
    if prepared.is_err() || thread.registry().is_instance(exception, "java/lang/Error") {
        return Err(thread.throw_object(exception));
    }
    Err(thread.throw_made(thread.construct(WRAPPER, "(Ljava/lang/Throwable;)V", &[exception.into()]))) // 11
}

/// Steps 1 to 6: waits while another thread initializes the class, and takes it on if nobody has.
fn claim(thread: &Thread, class: Class, lock: &InitializationLock) -> Claim {
    let progress = class.progress();
    loop {
        if let Some(claim) = lock.try_claim(progress, thread.id()) {
            return claim;
        }
        sync::waiting(thread, Wait::Initialization(class), || {
            while !thread.mutator().blocked(|| lock.wait(progress, PATIENCE)) {
                thread.runtime().observer.still_waiting(thread, class);
            }
        });
    }
}

/// Numbers with a `ConstantValue` were stored when the class was prepared; strings have to be made.
fn store_constant_strings(thread: &Thread, class: Class) -> Result<()> {
    let Some(file) = class.first_file() else { return Ok(()) };
    for field in class.fields().filter(|field| field.is_static() && field.kind() == Kind::Reference) {
        if let Some(Constant::String(text)) = field.constant_value() {
            thread.set_field(class.mirror(thread.mutator()), field, literal(thread, file.pool(), text)?.into());
        }
    }
    Ok(())
}

/// A class needs its superclass, and its superinterfaces that declare a default method. An interface needs none.
fn initialize_supertypes(thread: &Thread, class: Class) -> Result<()> {
    if class.is_interface() {
        return Ok(());
    }
    class.superclass().map_or(Ok(()), |superclass| thread.initialize(superclass, Trigger::Superclass))?;
    initialize_superinterfaces(thread, class, &mut Vec::new())
}

/// Depth first, each interface after its own superinterfaces.
fn initialize_superinterfaces(thread: &Thread, of: Class, seen: &mut Vec<Class>) -> Result<()> {
    thread.check_stack()?;
    for &interface in of.interfaces() {
        if seen.contains(&interface) {
            continue;
        }
        seen.push(interface);
        initialize_superinterfaces(thread, interface, seen)?;
        let has_default = || interface.methods().any(|method| !method.is_abstract() && !method.is_static());
        if !interface.is_initialized() && has_default() {
            thread.initialize(interface, Trigger::Superinterface)?;
        }
    }
    Ok(())
}

fn run_initializer(thread: &Thread, class: Class) -> Result<()> {
    let initializer = class.declared_method("<clinit>", "()V").filter(|method| method.is_static());
    let Some(initializer) = initializer else { return Ok(()) };
    thread.runtime().observer.initializer_started(thread, class);
    // Initializers load native libraries, and as in HotSpot a floating-point mode that one sets up ends with it.
    let outcome = minijvm_sys::float::in_standard_mode(|| thread.call(initializer, &[])).map(drop);
    // It is often the class's largest method, and never runs again.
    thread.runtime().bodies.withdraw(initializer);
    outcome
}

/// An account of `exception` is kept, as in HotSpot; the exception itself could keep anything alive.
fn describe_failure<'t>(thread: &'t Thread, exception: Handle<'t>) -> Result<Handle<'t>> {
    let throwable = thread.registry().well_known().throwable;
    let text = |object: Handle, class: Class, field: &str| {
        thread.get_field(object, class.declared_field(field)?).object().map(|string| thread.string(string))
    };
    let message = text(exception, throwable, "detailMessage").map(|message| format!(": {message}")).unwrap_or_default();
    let thread_class = thread.boot_class("java/lang/Thread")?;
    let name = thread.object().and_then(|object| text(object, thread_class, "name")).unwrap_or_default();
    let summary = format!("Exception {}{message} [in thread \"{name}\"]", Class::of_handle(exception).java_name());
    let account = thread.runtime().host().new_throwable(thread, WRAPPER, &summary, None)?;
    if let Some(get_trace) = throwable.declared_method("getStackTrace", "()[Ljava/lang/StackTraceElement;") {
        let trace = thread.call(get_trace, &[exception.into()])?;
        thread.call_method(account, "setStackTrace", "([Ljava/lang/StackTraceElement;)V", &[trace])?;
    }
    Ok(account)
}

fn unusable(thread: &Thread, class: Class, state: &ClassState) -> Thrown {
    thread.runtime().observer.found_unusable(thread, class);
    let message = format!("Could not initialize class {}", class.java_name());
    match state.failure.get().and_then(|root| root.get(thread.mutator())) {
        Some(cause) => thread.throw_caused(errors::NO_CLASS_DEFINITION, &message, cause),
        None => thread.throw(errors::NO_CLASS_DEFINITION, &message),
    }
}
