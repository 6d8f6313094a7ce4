//! `GcInfo`, which describes one collection, and the notification that carries it.

use minijvm_classfile::Kind;
use minijvm_heap::{Cause, Collection, Handle, Statistics, last_collections};
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_loader::errors;

use super::beans::{Manager, Pool};
use crate::fields::{classes, methods};
use crate::natives::system::since_epoch;
use crate::reflection::OBJECT;
use crate::typed_natives::{Natives, Rest, natives};
use crate::{boxing, jdk};

classes! { USAGE = "java/lang/management/MemoryUsage" }

methods! {
    "com/sun/management/GcInfo" {
        NEW_INFO = "<init>" "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;\
                             [Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V",
    }
    "com/sun/management/internal/GarbageCollectorExtImpl" {
        BUILDER = "getGcInfoBuilder" "()Lcom/sun/management/internal/GcInfoBuilder;",
        NOTIFY = "createGCNotification"
            "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
    }
}

pub(super) const NATIVES: Natives = natives! {
    instance "getNumGcExtAttributes" "(Ljava/lang/management/GarbageCollectorMXBean;)I" => |_: Rest| 1_i32,
    instance "fillGcAttributeInfo"
        "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/String;[C[Ljava/lang/String;)V" => describe_attribute,
    instance "getLastGcInfo0"
        "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C[Ljava/lang/management/MemoryUsage;\
         [Ljava/lang/management/MemoryUsage;)Lcom/sun/management/GcInfo;" => last_info,
};

/// A collection runs on the thread that needed it.
const COLLECTING_THREADS: i32 = 1;

/// As in HotSpot, a `GcInfo` has one attribute besides the standard ones.
fn describe_attribute(
    thread: &Thread,
    _builder: Handle,
    _collector: Handle,
    _count: i32,
    names: Handle,
    types: Handle,
    descriptions: Handle,
) -> Result<()> {
    if [names, types, descriptions].iter().any(|array| array.length() != 1) {
        return Err(thread.throw(errors::ILLEGAL_ARGUMENT, "a collector has one further attribute"));
    }
    thread.set_element(names, 0, Some(thread.new_string("GcThreadCount")?));
    types.write_elements(0, &[u16::from(b'I')]);
    thread.set_element(descriptions, 0, Some(thread.new_string("Number of GC threads")?));
    Ok(())
}

fn last_info<'t>(
    thread: &'t Thread,
    builder: Handle<'t>,
    collector: Handle<'t>,
    _: Rest,
) -> Result<Option<Handle<'t>>> {
    let collector = Manager::of(thread, collector)?;
    let last = last_collections().into_iter().flatten().find(|last| Manager::that_ran(last) == collector);
    last.map(|last| info(thread, builder.into(), &last)).transpose()
}

fn info<'t>(thread: &'t Thread, builder: Value<'t>, collection: &Collection) -> Result<Handle<'t>> {
    let start = collection.start.duration_since(jdk().started);
    let thread_count = boxing::boxed(thread, Kind::Int, COLLECTING_THREADS.into())?;
    let arguments = [
        builder,
        (Manager::that_ran(collection).pauses(&collection.after).count as i64).into(),
        (start.as_millis() as i64).into(),
        ((start + collection.pause).as_millis() as i64).into(),
        usage_of_each_pool(thread, &collection.before)?.into(),
        usage_of_each_pool(thread, &collection.after)?.into(),
        thread.new_object_array(OBJECT.get(thread)?, &[thread_count])?.into(),
    ];
    NEW_INFO.construct(thread, &arguments)
}

fn usage_of_each_pool<'t>(thread: &'t Thread, statistics: &Statistics) -> Result<Handle<'t>> {
    let usages = Pool::ALL.into_iter().map(|pool| pool.figures(statistics).object(thread).map(Some));
    thread.new_object_array(USAGE.get(thread)?, &usages.collect::<Result<Vec<_>>>()?)
}

/// Calls the listeners of the collector that ran.
pub(super) fn send(thread: &Thread, collection: &Collection) -> Result<()> {
    let collector = Manager::that_ran(collection);
    let bean = collector.bean(thread)?;
    let ended = (since_epoch() + collection.pause).saturating_sub(collection.start.elapsed());
    // Listeners compare these with HotSpot's words.
    let action = if collection.is_full { "end of major GC" } else { "end of minor GC" };
    let cause = match collection.cause {
        Cause::Allocation => "Allocation Failure",
        Cause::Request => "System.gc()",
        Cause::Inspection => "Heap Inspection Initiated GC",
    };
    let arguments = [
        bean.into(),
        (ended.as_millis() as i64).into(),
        thread.new_string(collector.name())?.into(),
        thread.new_string(action)?.into(),
        thread.new_string(cause)?.into(),
        info(thread, BUILDER.call(thread, &[bean.into()])?, collection)?.into(),
    ];
    NOTIFY.call(thread, &arguments).map(drop)
}
