//! `java.lang.Thread`.

use std::sync::atomic::AtomicI64;
use std::time::Duration;

use minijvm_heap::Handle;
use minijvm_interpreter::{Leaf, Result, Thread, sync};

use crate::fields::classes;
use crate::threads::{self, SCOPED_VALUE_CACHE, Snapshot};
use crate::typed_natives::{Natives, natives, nothing, null};
use crate::{jdk, stack_trace};

classes! { THREAD = "java/lang/Thread", TRACE = "[Ljava/lang/StackTraceElement;" }

pub(super) const NATIVES: Natives = natives! {
    static "currentThread" "()Ljava/lang/Thread;" => Thread::object,
    static "currentCarrierThread" "()Ljava/lang/Thread;" => Thread::platform_object,
    instance "setCurrentThread" "(Ljava/lang/Thread;)V" => set_current,
    instance "start0" "()V" => threads::start,
    static "yield" "()V" => yield_now,
    static "yield0" "()V" => yield_now,
    static "sleep" "(J)V" => sleep_millis,
    static "sleep0" "(J)V" => sleep_nanos,
    static "sleepNanos0" "(J)V" => sleep_nanos,
    instance "interrupt0" "()V" => interrupt,
    // Only Windows has such an event.
    static "clearInterruptEvent" "()V" => nothing,
    static "holdsLock" "(Ljava/lang/Object;)Z" => sync::holds_lock,
    // HotSpot, too, ignores priorities on Linux.
    instance "setPriority0" "(I)V" => nothing,
    instance "setNativeName" "(Ljava/lang/String;)V" => set_native_name,
    static "getThreads" "()[Ljava/lang/Thread;" => all_threads,
    static "dumpThreads" "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;" => stack_traces,
    instance "getStackTrace0" "()Ljava/lang/Object;" => stack_trace_of,
    static "getNextThreadIdOffset" "()J" => next_id_address,
    static "scopedValueCache" "()[Ljava/lang/Object;" => scoped_value_cache,
    static "setScopedValueCache" "([Ljava/lang/Object;)V" => set_scoped_value_cache,
    // HotSpot drops a thread's bindings when its stack overflows, and finds them again in its frames. We keep them.
    static "findScopedValueBindings" "()Ljava/lang/Object;" => null,
    static "ensureMaterializedForStackWalk" "(Ljava/lang/Object;)V" => nothing,
};

fn set_current(thread: &Thread, _carrier: Handle, object: Handle) {
    Leaf::enter(thread, |leaf| threads::set_current(leaf, leaf.still().get(object)));
}

fn yield_now(thread: &Thread) {
    thread.mutator().blocked(std::thread::yield_now);
}

fn sleep(thread: &Thread, count: i64, unit: fn(u64) -> Duration) -> Result<()> {
    let negative = |_| thread.throw("java/lang/IllegalArgumentException", "timeout value is negative");
    sync::sleep(thread, unit(u64::try_from(count).map_err(negative)?))
}

fn sleep_millis(thread: &Thread, milliseconds: i64) -> Result<()> {
    sleep(thread, milliseconds, Duration::from_millis)
}

fn sleep_nanos(thread: &Thread, nanoseconds: i64) -> Result<()> {
    sleep(thread, nanoseconds, Duration::from_nanos)
}

fn interrupt(this: Handle) {
    if let Some(target) = threads::find(this) {
        if !jdk().capabilities.sets_interrupt_flag {
            threads::set_interrupt(this);
        }
        target.interrupt();
    }
}

fn set_native_name(thread: &Thread, this: Handle, name: String) {
    if thread.platform_object().is_some_and(|own| own.same(this)) {
        minijvm_sys::thread::set_own_name(&name);
    }
}

pub(super) fn all_threads(thread: &Thread) -> Result<Handle<'_>> {
    thread_array(thread, threads::platform_threads(thread))
}

pub(super) fn thread_array<'t>(
    thread: &'t Thread,
    objects: impl IntoIterator<Item = Handle<'t>>,
) -> Result<Handle<'t>> {
    let objects: Vec<_> = objects.into_iter().map(Some).collect();
    thread.new_object_array(THREAD.get(thread)?, &objects)
}

fn elements<'t>(thread: &'t Thread, snapshot: Option<Snapshot>) -> Result<Option<Handle<'t>>> {
    snapshot.map(|snapshot| stack_trace::elements(thread, &snapshot.places)).transpose()
}

fn stack_trace_of<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Option<Handle<'t>>> {
    elements(thread, Snapshot::of(thread, this))
}

fn stack_traces<'t>(thread: &'t Thread, array: Handle<'t>) -> Result<Handle<'t>> {
    let objects: Vec<_> = (0..array.length()).map(|index| array.element(thread.mutator(), index)).collect();
    let traces = Snapshot::of_each(thread, &objects).into_iter().map(|snapshot| elements(thread, snapshot));
    let traces = traces.collect::<Result<Vec<_>>>()?;
    thread.new_object_array(TRACE.get(thread)?, &traces)
}

/// Java draws thread ids from this counter, through `Unsafe`.
fn next_id_address() -> i64 {
    let counter = Box::leak(Box::new(AtomicI64::new(jdk().capabilities.first_free_thread_id)));
    counter.as_ptr().expose_provenance() as i64
}

fn scoped_value_cache(thread: &Thread) -> Option<Handle<'_>> {
    SCOPED_VALUE_CACHE.object(thread, thread.platform_object()?)
}

fn set_scoped_value_cache(thread: &Thread, cache: Option<Handle>) -> Result<()> {
    SCOPED_VALUE_CACHE.set_object(thread.non_null(thread.platform_object())?, cache);
    Ok(())
}
