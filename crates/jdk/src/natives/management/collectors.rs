//! `MemoryManagerMXBean` and `GarbageCollectorMXBean`.

use minijvm_heap::{Handle, statistics};
use minijvm_interpreter::{Result, Thread};

use super::beans::{Manager, Pool};
use super::notifier;
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    instance "getMemoryPools0" "()[Ljava/lang/management/MemoryPoolMXBean;" => pools,
    instance "getCollectionCount" "()J" => count,
    instance "getCollectionTime" "()J" => time,
    instance "setNotificationEnabled" "(Lcom/sun/management/GarbageCollectorMXBean;Z)V" => set_notifying,
};

fn pools<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Handle<'t>> {
    Pool::array(thread, Manager::of(thread, this)?.pools().iter().copied())
}

fn count(thread: &Thread, this: Handle) -> Result<i64> {
    Ok(Manager::of(thread, this)?.pauses(&statistics()).count as i64)
}

fn time(thread: &Thread, this: Handle) -> Result<i64> {
    Ok(Manager::of(thread, this)?.pauses(&statistics()).total.as_millis() as i64)
}

fn set_notifying(thread: &Thread, this: Handle, _same: Handle, on: bool) -> Result<()> {
    notifier::set_listening(thread, Manager::of(thread, this)?, on)
}
