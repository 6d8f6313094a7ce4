//! The memory, memory pool and garbage collector beans: a pool and a collector for each generation.

use std::sync::OnceLock;

use minijvm_heap::{Global, Handle, Pauses, Usage, reset_peak, statistics};
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_sys::malloc;

use crate::fields::{JdkClass, classes, methods};
use crate::typed_natives::{Natives, Rest, natives, nothing, null};

classes! { POOL_BEAN = "java/lang/management/MemoryPoolMXBean", MANAGER_BEAN = "java/lang/management/MemoryManagerMXBean" }

methods! {
    "java/lang/management/MemoryUsage" { NEW_USAGE = "<init>" "(JJJJ)V" }
    "sun/management/MemoryPoolImpl" { NEW_POOL = "<init>" "(Ljava/lang/String;ZJJ)V" }
    "sun/management/GarbageCollectorImpl" { NEW_COLLECTOR = "<init>" "(Ljava/lang/String;)V" }
    "com/sun/management/internal/GarbageCollectorExtImpl" { NEW_EXTENDED_COLLECTOR = "<init>" "(Ljava/lang/String;)V" }
}

const POOLS: &str = "()[Ljava/lang/management/MemoryPoolMXBean;";
const MANAGERS: &str = "()[Ljava/lang/management/MemoryManagerMXBean;";
const USAGE: &str = "()Ljava/lang/management/MemoryUsage;";
/// A size or threshold that is not defined.
const UNDEFINED: i64 = -1;

pub(super) const MEMORY: Natives = natives! {
    static "getMemoryPools0" POOLS => all_pools,
    static "getMemoryManagers0" MANAGERS => all_collectors,
    instance "getMemoryUsage0" "(Z)Ljava/lang/management/MemoryUsage;" => total_usage,
};

pub(super) const POOL: Natives = natives! {
    instance "getUsage0" USAGE => current_usage,
    instance "resetPeakUsage0" "()V" => reset_pool_peak,
    instance "getPeakUsage0" USAGE => peak_usage,
    instance "getCollectionUsage0" USAGE => usage_after_collection,
    instance "getMemoryManagers0" MANAGERS => collectors_of_pool,
};

pub(super) const COLLECTOR: Natives = natives! {
    instance "getMemoryPools0" POOLS => pools_of_collector,
    instance "getCollectionCount" "()J" => collection_count,
    instance "getCollectionTime" "()J" => collection_time,
    // Monitoring libraries add listeners and ask for details at start-up. No details are kept, and none are sent.
    instance "setNotificationEnabled" "(Lcom/sun/management/GarbageCollectorMXBean;Z)V" => nothing,
    instance "getNumGcExtAttributes" "(Ljava/lang/management/GarbageCollectorMXBean;)I" => |_: Rest| 0_i32,
    instance "fillGcAttributeInfo"
        "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/String;[C[Ljava/lang/String;)V" => nothing,
    instance "getLastGcInfo0"
        "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C[Ljava/lang/management/MemoryUsage;\
         [Ljava/lang/management/MemoryUsage;)Lcom/sun/management/GcInfo;" => null,
};

/// Young first, then old. A full collection covers both pools.
struct Beans {
    pools: [Global; 2],
    collectors: [Global; 2],
}

fn beans(thread: &Thread) -> Result<&'static Beans> {
    static BEANS: OnceLock<Beans> = OnceLock::new();
    if let Some(beans) = BEANS.get() {
        return Ok(beans);
    }
    let pool = |name| {
        let arguments = [thread.new_string(name)?.into(), true.into(), UNDEFINED.into(), UNDEFINED.into()];
        NEW_POOL.construct(thread, &arguments).map(Global::new)
    };
    // A runtime image may lack the module jdk.management.
    let extended = NEW_EXTENDED_COLLECTOR.get(thread).map_err(|_| thread.take_exception()).is_ok();
    let constructor = if extended { &NEW_EXTENDED_COLLECTOR } else { &NEW_COLLECTOR };
    let collector = |name| constructor.construct(thread, &[thread.new_string(name)?.into()]).map(Global::new);
    let beans = Beans {
        pools: [pool("Eden Space")?, pool("Tenured Gen")?],
        collectors: [collector("Copy")?, collector("MarkSweepCompact")?],
    };
    Ok(BEANS.get_or_init(|| beans))
}

/// Which of the pair `bean` is.
fn generation(thread: &Thread, pair: &[Global; 2], bean: Handle) -> usize {
    pair[1].handle(thread.mutator()).same(bean).into()
}

fn array<'t>(thread: &'t Thread, element: &JdkClass, beans: &[Global]) -> Result<Handle<'t>> {
    let beans: Vec<Option<Handle>> = beans.iter().map(|bean| Some(bean.handle(thread.mutator()))).collect();
    thread.new_object_array(element.get(thread)?, &beans)
}

fn all_pools(thread: &Thread) -> Result<Handle<'_>> {
    array(thread, &POOL_BEAN, &beans(thread)?.pools)
}

fn all_collectors(thread: &Thread) -> Result<Handle<'_>> {
    array(thread, &MANAGER_BEAN, &beans(thread)?.collectors)
}

fn collectors_of_pool<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    let beans = beans(thread)?;
    array(thread, &MANAGER_BEAN, &beans.collectors[generation(thread, &beans.pools, this)..])
}

fn pools_of_collector<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    let beans = beans(thread)?;
    array(thread, &POOL_BEAN, &beans.pools[..=generation(thread, &beans.collectors, this)])
}

fn usage_object(thread: &Thread, used: usize, committed: usize, max: Option<usize>) -> Result<Handle<'_>> {
    let committed = committed.max(used);
    let max = max.map_or(UNDEFINED, |max| max.max(committed) as i64);
    NEW_USAGE.construct(thread, &[0, used as i64, committed as i64, max].map(Value::from))
}

fn total_usage<'t>(thread: &'t Thread, _this: Handle<'t>, of_heap: bool) -> Result<Handle<'t>> {
    if of_heap {
        let heap = statistics();
        return usage_object(thread, heap.used(), heap.committed(), Some(heap.max));
    }
    // Class metadata and translated code come from `malloc`.
    let usage = malloc::usage();
    usage_object(thread, usage.used, usage.mapped, None)
}

fn pool_usage<'t>(thread: &'t Thread, pool: Handle<'t>, used: fn(&Usage) -> usize) -> Result<Handle<'t>> {
    let index = generation(thread, &beans(thread)?.pools, pool);
    let heap = statistics();
    let (usage, max) = [(heap.young, None), (heap.old, Some(heap.max))][index];
    usage_object(thread, used(&usage), usage.committed, max)
}

fn current_usage<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    pool_usage(thread, this, |usage| usage.used)
}

fn peak_usage<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    pool_usage(thread, this, |usage| usage.peak)
}

fn usage_after_collection<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    pool_usage(thread, this, |usage| usage.after_collection)
}

fn reset_pool_peak(thread: &Thread, this: Handle) -> Result<()> {
    match generation(thread, &beans(thread)?.pools, this) {
        0 => reset_peak(|heap| &mut heap.young),
        _ => reset_peak(|heap| &mut heap.old),
    }
    Ok(())
}

fn pauses(thread: &Thread, collector: Handle) -> Result<Pauses> {
    let index = generation(thread, &beans(thread)?.collectors, collector);
    let heap = statistics();
    Ok([heap.young_collections, heap.full_collections][index])
}

fn collection_count(thread: &Thread, this: Handle) -> Result<i64> {
    Ok(pauses(thread, this)?.count as i64)
}

fn collection_time(thread: &Thread, this: Handle) -> Result<i64> {
    Ok(pauses(thread, this)?.total.as_millis() as i64)
}
