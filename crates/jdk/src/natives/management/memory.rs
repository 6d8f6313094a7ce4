//! `MemoryMXBean` and `MemoryPoolMXBean`.

use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::{Handle, last_collections, reset_peak, statistics};
use minijvm_interpreter::{Result, Thread};

use super::beans::{Figures, Manager, Pool};
use super::notifier;
use super::sensor::Measure;
use crate::typed_natives::{Natives, natives};

const MANAGERS: &str = "()[Ljava/lang/management/MemoryManagerMXBean;";
const USAGE: &str = "()Ljava/lang/management/MemoryUsage;";

pub(super) const MEMORY: Natives = natives! {
    static "getMemoryPools0" "()[Ljava/lang/management/MemoryPoolMXBean;" => all_pools,
    static "getMemoryManagers0" MANAGERS => all_managers,
    instance "getMemoryUsage0" "(Z)Ljava/lang/management/MemoryUsage;" => total_usage,
    instance "setVerboseGC" "(Z)V" => |_: Handle, on: bool| minijvm_heap::verbose().store(on, Relaxed),
};

pub(super) const POOL: Natives = natives! {
    instance "getUsage0" USAGE => current_usage,
    instance "resetPeakUsage0" "()V" => reset_pool_peak,
    instance "getPeakUsage0" USAGE => peak_usage,
    instance "getCollectionUsage0" USAGE => usage_after_collection,
    instance "getMemoryManagers0" MANAGERS => managers_of_pool,
    instance "setPoolUsageSensor" "(Lsun/management/Sensor;)V" => |thread: &Thread, this: Handle, sensor: Handle| {
        add_sensor(thread, this, Measure::Usage, sensor)
    },
    instance "setPoolCollectionSensor" "(Lsun/management/Sensor;)V" => |thread: &Thread, this: Handle, sensor: Handle| {
        add_sensor(thread, this, Measure::AfterCollection, sensor)
    },
    instance "setUsageThreshold0" "(JJ)V" => |thread: &Thread, this: Handle, _old: i64, bytes: i64| {
        notifier::set_threshold(thread, Pool::of(thread, this)?, Measure::Usage, bytes as usize)
    },
    instance "setCollectionThreshold0" "(JJ)V" => |thread: &Thread, this: Handle, _old: i64, bytes: i64| {
        notifier::set_threshold(thread, Pool::of(thread, this)?, Measure::AfterCollection, bytes as usize)
    },
};

fn add_sensor(thread: &Thread, pool: Handle, measure: Measure, sensor: Handle) -> Result<()> {
    notifier::add_sensor(Pool::of(thread, pool)?, measure, sensor);
    Ok(())
}

fn all_pools(thread: &Thread) -> Result<Handle<'_>> {
    Pool::array(thread, Pool::ALL)
}

fn all_managers(thread: &Thread) -> Result<Handle<'_>> {
    Manager::array(thread, Manager::ALL)
}

fn managers_of_pool<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    let pool = Pool::of(thread, this)?;
    Manager::array(thread, Manager::ALL.into_iter().filter(|manager| manager.pools().contains(&pool)))
}

fn total_usage<'t>(thread: &'t Thread, _this: Handle<'t>, of_heap: bool) -> Result<Handle<'t>> {
    let now = statistics();
    let heap = Figures { used: now.used(), committed: now.committed(), max: Some(now.max) };
    if of_heap { heap.object(thread) } else { Pool::Metadata.figures(&now).object(thread) }
}

fn current_usage<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    Pool::of(thread, this)?.figures(&statistics()).object(thread)
}

fn peak_usage<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    let (pool, now) = (Pool::of(thread, this)?, statistics());
    Figures { used: pool.usage(&now).peak, ..pool.figures(&now) }.object(thread)
}

fn usage_after_collection<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Option<Handle<'t>>> {
    let pool = Pool::of(thread, this)?;
    let of_pool =
        last_collections().into_iter().flatten().filter(|last| Manager::that_ran(last).pools().contains(&pool));
    let figures = match of_pool.max_by_key(|last| last.start) {
        Some(last) => pool.figures(&last.after),
        None if pool == Pool::Metadata => return Ok(None),
        None => Figures { used: 0, committed: 0, ..pool.figures(&statistics()) },
    };
    figures.object(thread).map(Some)
}

fn reset_pool_peak(thread: &Thread, this: Handle) -> Result<()> {
    match Pool::of(thread, this)? {
        Pool::Young => reset_peak(|heap| &mut heap.young),
        Pool::Old => reset_peak(|heap| &mut heap.old),
        Pool::Metadata => reset_peak(|heap| &mut heap.metadata),
    }
    Ok(())
}
