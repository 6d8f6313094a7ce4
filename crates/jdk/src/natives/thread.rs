//! `java.lang.Thread`.

use std::sync::atomic::AtomicI64;
use std::time::Duration;

use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Value, sync};

use super::{Natives, nothing, null};
use crate::fields::{classes, fields};
use crate::threads::{self, Snapshot};
use crate::{jdk, stack_trace};

classes! { THREAD = "java/lang/Thread", TRACE = "[Ljava/lang/StackTraceElement;" }
fields! { "java/lang/Thread" { SCOPED_VALUE_CACHE = "vmScopedValueCache" } }

pub(super) const NATIVES: Natives = &[
    ("currentThread", "()Ljava/lang/Thread;", current),
    ("currentCarrierThread", "()Ljava/lang/Thread;", current),
    ("start0", "()V", |thread, args| threads::start(thread, args.this()).map(Value::from)),
    ("yield", "()V", yield_now),
    ("yield0", "()V", yield_now),
    ("sleep", "(J)V", sleep_millis),
    ("sleep0", "(J)V", sleep_nanos),
    ("sleepNanos0", "(J)V", sleep_nanos),
    ("interrupt0", "()V", interrupt),
    // Only Windows has such an event.
    ("clearInterruptEvent", "()V", nothing),
    ("holdsLock", "(Ljava/lang/Object;)Z", |thread, args| {
        Ok(sync::holds_lock(thread, thread.non_null(args.object(0))?).into())
    }),
    // HotSpot, too, ignores priorities on Linux.
    ("setPriority0", "(I)V", nothing),
    ("setNativeName", "(Ljava/lang/String;)V", set_native_name),
    ("getThreads", "()[Ljava/lang/Thread;", all_threads),
    ("dumpThreads", "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", stack_traces),
    ("getStackTrace0", "()Ljava/lang/Object;", |thread, args| {
        Ok(elements(thread, Snapshot::of(thread, args.this()))?.into())
    }),
    ("getNextThreadIdOffset", "()J", next_id_address),
    ("scopedValueCache", "()[Ljava/lang/Object;", scoped_value_cache),
    ("setScopedValueCache", "([Ljava/lang/Object;)V", set_scoped_value_cache),
    // HotSpot drops a thread's bindings when its stack overflows, and finds them again in its frames. We keep them.
    ("findScopedValueBindings", "()Ljava/lang/Object;", null),
    ("ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", nothing),
];

fn current(thread: &Thread, _: Args) -> Result<Value> {
    Ok(thread.object().into())
}

fn yield_now(thread: &Thread, _: Args) -> Result<Value> {
    thread.mutator().blocked(std::thread::yield_now);
    Ok(Value::Void)
}

fn sleep(thread: &Thread, count: i64, unit: fn(u64) -> Duration) -> Result<Value> {
    let negative = |_| thread.throw("java/lang/IllegalArgumentException", "timeout value is negative");
    sync::sleep(thread, unit(u64::try_from(count).map_err(negative)?)).map(Value::from)
}

fn sleep_millis(thread: &Thread, args: Args) -> Result<Value> {
    sleep(thread, args.long(0), Duration::from_millis)
}

fn sleep_nanos(thread: &Thread, args: Args) -> Result<Value> {
    sleep(thread, args.long(0), Duration::from_nanos)
}

fn interrupt(_: &Thread, args: Args) -> Result<Value> {
    if let Some(target) = threads::find(args.this()) {
        sync::interrupt(&target);
    }
    Ok(Value::Void)
}

fn set_native_name(thread: &Thread, args: Args) -> Result<Value> {
    if thread.object().is_some_and(|own| own.same(args.this())) {
        threads::set_own_name(&thread.string(thread.non_null(args.object(1))?));
    }
    Ok(Value::Void)
}

pub(super) fn all_threads(thread: &Thread, _: Args) -> Result<Value> {
    thread_array(thread, threads::platform_threads(thread))
}

pub(super) fn thread_array(thread: &Thread, objects: impl IntoIterator<Item = Handle>) -> Result<Value> {
    let objects: Vec<_> = objects.into_iter().map(Some).collect();
    thread.new_object_array(THREAD.get(thread)?, &objects).map(Value::from)
}

fn elements(thread: &Thread, snapshot: Option<Snapshot>) -> Result<Option<Handle>> {
    snapshot.map(|snapshot| stack_trace::elements(thread, &snapshot.places)).transpose()
}

fn stack_traces(thread: &Thread, args: Args) -> Result<Value> {
    let array = thread.non_null(args.object(0))?;
    let objects: Vec<_> = (0..array.length()).map(|index| array.element(thread.mutator(), index)).collect();
    let traces = Snapshot::of_each(thread, &objects).into_iter().map(|snapshot| elements(thread, snapshot));
    let traces = traces.collect::<Result<Vec<_>>>()?;
    thread.new_object_array(TRACE.get(thread)?, &traces).map(Value::from)
}

/// Java draws thread ids from this counter, through `Unsafe`. The main thread's is fixed: 1, or 3 from JDK 25.
fn next_id_address(_: &Thread, _: Args) -> Result<Value> {
    let counter = Box::leak(Box::new(AtomicI64::new(if jdk().version < 25 { 2 } else { 4 })));
    Ok((counter.as_ptr() as i64).into())
}

fn scoped_value_cache(thread: &Thread, _: Args) -> Result<Value> {
    Ok(thread.object().and_then(|object| SCOPED_VALUE_CACHE.object(thread, object)).into())
}

fn set_scoped_value_cache(thread: &Thread, args: Args) -> Result<Value> {
    SCOPED_VALUE_CACHE.set_object(thread.non_null(thread.object())?, args.object(0));
    Ok(Value::Void)
}
