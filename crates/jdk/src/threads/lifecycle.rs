//! How threads begin and end: the main one, those that Java starts, and those that C code attaches.

use std::io::{self, Write};
use std::sync::OnceLock;

use minijvm_heap::{Global, Handle};
use minijvm_interpreter::sync::{self, Status};
use minijvm_interpreter::{Attached, Result, Thread, Thrown, Unattached};
use minijvm_loader::Class;
use minijvm_sys::signal::{self, SIGBUS, SIGSEGV};
use minijvm_sys::thread as os;

use super::live;
use super::object::{self, DAEMON, EETOP, PRIORITY, STACK_SIZE, STATUS};
use crate::fields::{classes, methods};
use crate::jdk;

classes! { THREAD = "java/lang/Thread" }

methods! {
    "java/lang/Thread" {
        NEW_NAMED = "<init>" "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
        NEW_UNNAMED = "<init>" "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V",
        RUN = "run" "()V",
        DISPATCH_UNCAUGHT = "dispatchUncaughtException" "(Ljava/lang/Throwable;)V",
        EXIT = "exit" "()V",
    }
    "java/lang/ThreadGroup" {
        NEW_SYSTEM_GROUP = "<init>" "()V",
        NEW_GROUP = "<init>" "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
        ADD_TO_GROUP = "add" "(Ljava/lang/Thread;)V",
    }
}

const NORMAL_PRIORITY: i32 = 5;
/// Java frames are on a stack of their own. The native one holds only C code and the VM's re-entries, such as class
/// loading, which need this much however small `-Xss` is.
const SMALLEST_NATIVE_STACK: usize = 1 << 20;

struct Groups {
    system: Global,
    main: Global,
}

static GROUPS: OnceLock<Groups> = OnceLock::new();

pub(super) fn system_group(thread: &Thread) -> Option<Handle<'_>> {
    GROUPS.get().map(|groups| groups.system.handle(thread.mutator()))
}

/// Makes the first two thread groups, and the `java.lang.Thread` of the thread that boots the VM.
pub(super) fn create_main(thread: &Thread) -> Result<()> {
    let system = NEW_SYSTEM_GROUP.construct(thread, &[])?;
    let main = NEW_GROUP.construct(thread, &[system.into(), thread.intern_str("main")?.into()])?;
    GROUPS.get_or_init(|| Groups { system: Global::new(system), main: Global::new(main) });
    // Where groups list their threads, `System.initPhase1` adds this one.
    give_object(thread, Some("main"), main, false).map(drop)
}

/// Gives a running thread its `java.lang.Thread`. The constructor finds that it is its own parent, and reads the
/// fields that a parent would have.
fn give_object<'t>(thread: &'t Thread, name: Option<&str>, group: Handle<'t>, daemon: bool) -> Result<Handle<'t>> {
    let object = THREAD.allocate(thread)?;
    let (constructor, second) = match name {
        Some(name) => (&NEW_NAMED, Some(thread.new_string(name)?)),
        None => (&NEW_UNNAMED, None),
    };
    PRIORITY.set(object, NORMAL_PRIORITY);
    EETOP.set(object, -1);
    thread.peer().set_object(object);
    thread.call(constructor.get(thread)?, &[object.into(), group.into(), second.into()])?;
    DAEMON.set(object, u8::from(daemon));
    sync::seed_hashes(thread, object::java_id(object));
    live::add_running(thread, object);
    Ok(object)
}

/// Makes a running thread a Java thread, in the main group unless another is given.
fn join_group(thread: &Thread, name: Option<&str>, group: Option<Handle>, daemon: bool) -> Result<()> {
    let group = group.unwrap_or_else(|| GROUPS.wait().main.handle(thread.mutator()));
    let object = give_object(thread, name, group, daemon)?;
    if jdk().capabilities.groups_list_threads {
        ADD_TO_GROUP.call(thread, &[group.into(), object.into()])?;
    }
    Ok(())
}

/// Makes the calling OS thread a Java thread, as JNI's `AttachCurrentThread` does. It is left running.
pub(crate) fn attach(
    name: Option<&str>,
    group: &dyn Fn(&Thread) -> Option<Handle<'_>>,
    daemon: bool,
) -> Option<Attached> {
    // C threads often block all signals, but a fault that is blocked ends the process without its handler.
    signal::unblock(&[SIGBUS, SIGSEGV]);
    let attached = Unattached::new(jdk().runtime(), jdk().stack_size).ok()?.attach();
    {
        let thread = &*attached.scope();
        if join_group(thread, name, group(thread), daemon).is_err() {
            thread.take_exception();
            cease_to_live(thread, thread.object()?);
            return None;
        }
    }
    Some(attached)
}

/// Ends the calling Java thread, and leaves the VM.
pub(crate) fn detach(thread: Attached) {
    end(&thread);
}

fn cease_to_live(thread: &Thread, object: Handle) {
    live::remove(thread.peer(), object, thread.mutator().allocated_bytes());
}

pub(super) fn cannot_start(thread: &Thread) -> Thrown {
    let message = "unable to create native thread: possibly out of memory or process/resource limits reached";
    thread.throw("java/lang/OutOfMemoryError", message)
}

/// `Thread.start0`. The thread is alive when this returns, though it may not have run yet.
pub(crate) fn start(parent: &Thread, object: Handle) -> Result<()> {
    let requested = usize::try_from(STACK_SIZE.get(object)).ok().filter(|&size| size > 0);
    let stack_size = requested.unwrap_or(jdk().stack_size);
    let child = Unattached::new(parent.runtime(), stack_size).map_err(|_| cannot_start(parent))?;
    let peer = child.peer().clone();
    peer.set_object(object);
    if !live::add_if_new(&peer, object) {
        return Err(parent.throw("java/lang/IllegalThreadStateException", ""));
    }
    let (name, java_id) = (object::name(parent, object), object::java_id(object));
    let run = move || {
        os::set_own_name(&name);
        let thread = child.attach();
        sync::seed_hashes(&thread, java_id);
        live::note_os_thread(&thread);
        // An exception stays pending for `detach`.
        _ = RUN.call(&thread, &[thread.object().into()]);
        detach(thread);
    };
    // Twice the size lets a program recurse through reflection about as deep as on HotSpot.
    let native_size = stack_size.saturating_mul(2).max(SMALLEST_NATIVE_STACK);
    os::spawn(native_size, run).map_err(|_| {
        live::remove(&peer, object, 0);
        STATUS.set(object, 0);
        cannot_start(parent)
    })
}

/// Reports any pending exception, runs `Thread.exit`, and wakes the threads that have joined this one.
fn end(thread: &Thread) {
    let thread = &*thread.scope();
    let Some(object) = thread.platform_object() else { return };
    if let Some(exception) = thread.take_exception()
        && DISPATCH_UNCAUGHT.call(thread, &[object.into(), exception.into()]).is_err()
        && let Some(second) = thread.take_exception()
    {
        let (class, name) = (Class::of_handle(second).java_name(), object::name(thread, object));
        _ = writeln!(
            io::stderr(),
            "\nException: {class} thrown from the UncaughtExceptionHandler in thread \"{name}\""
        );
    }
    if EXIT.call(thread, &[object.into()]).is_err() {
        thread.take_exception();
    }
    // A thread that has joined this one finds its locks free.
    thread.release_locks();
    sync::lock(thread, object);
    STATUS.set(object, Status::Terminated as i32);
    cease_to_live(thread, object);
    sync::notify(thread, object, true).and_then(|()| sync::unlock(thread, object)).expect("the lock is held");
}

/// Ends the main thread, so that others can join it, and waits for all that are not daemons. As under `java`, its OS
/// thread goes on as a new Java thread, which will run the shutdown.
pub(crate) fn finish_main(thread: &Thread) {
    let thread = &*thread.scope();
    let main = thread.object().map(|object| object.copy_to(thread.mutator()));
    end(thread);
    if join_group(thread, Some("DestroyJavaVM"), None, false).is_err() {
        // The heap is full. The shutdown can still run, as the thread that has ended.
        thread.take_exception();
        if let Some(main) = main {
            cease_to_live(thread, main);
            thread.peer().set_object(main);
        }
        return live::wait_for_non_daemons(thread, 0);
    }
    live::wait_for_non_daemons(thread, 1);
}
