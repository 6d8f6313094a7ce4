//! The memory pools and their managers, and the one bean that stands for each. They have the names that HotSpot's
//! serial collector uses, which monitoring libraries know.

use std::sync::OnceLock;

use minijvm_heap::{Collection, Global, Handle, Pauses, Statistics, Usage};
use minijvm_interpreter::{Result, Thread, Value};

use crate::fields::{classes, methods};

classes! { POOL_BEAN = "java/lang/management/MemoryPoolMXBean", MANAGER_BEAN = "java/lang/management/MemoryManagerMXBean" }

methods! {
    "java/lang/management/MemoryUsage" { NEW_USAGE = "<init>" "(JJJJ)V" }
    "sun/management/MemoryPoolImpl" { NEW_POOL = "<init>" "(Ljava/lang/String;ZJJ)V" }
    "sun/management/MemoryManagerImpl" { NEW_MANAGER = "<init>" "(Ljava/lang/String;)V" }
    "sun/management/GarbageCollectorImpl" { NEW_COLLECTOR = "<init>" "(Ljava/lang/String;)V" }
    "com/sun/management/internal/GarbageCollectorExtImpl" { NEW_EXTENDED_COLLECTOR = "<init>" "(Ljava/lang/String;)V" }
}

/// A size or threshold that is not defined.
const UNDEFINED: i64 = -1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pool {
    Young,
    Old,
    Metadata,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manager {
    Young,
    Full,
    Metadata,
}

/// What a `MemoryUsage` says.
#[derive(Clone, Copy)]
pub(super) struct Figures {
    pub(super) used: usize,
    pub(super) committed: usize,
    pub(super) max: Option<usize>,
}

impl Figures {
    pub(super) fn object(self, thread: &Thread) -> Result<Handle<'_>> {
        let committed = self.committed.max(self.used);
        let max = self.max.map_or(UNDEFINED, |max| max.max(committed) as i64);
        NEW_USAGE.construct(thread, &[0, self.used as i64, committed as i64, max].map(Value::from))
    }
}

impl Pool {
    pub(super) const ALL: [Pool; 3] = [Pool::Young, Pool::Old, Pool::Metadata];

    pub(super) fn of(thread: &Thread, bean: Handle) -> Result<Pool> {
        Ok(Pool::ALL[position(thread, &beans(thread)?.pools, bean)?])
    }

    pub(super) fn array(thread: &Thread, pools: impl IntoIterator<Item = Pool>) -> Result<Handle<'_>> {
        let all = &beans(thread)?.pools;
        let chosen: Vec<_> = pools.into_iter().map(|pool| Some(all[pool as usize].handle(thread.mutator()))).collect();
        thread.new_object_array(POOL_BEAN.get(thread)?, &chosen)
    }

    pub(super) fn usage(self, statistics: &Statistics) -> Usage {
        match self {
            Pool::Young => statistics.young,
            Pool::Old => statistics.old,
            Pool::Metadata => statistics.metadata,
        }
    }

    pub(super) fn figures(self, statistics: &Statistics) -> Figures {
        let Usage { used, committed, .. } = self.usage(statistics);
        Figures { used, committed, max: (self == Pool::Old).then_some(statistics.max) }
    }

    fn new_bean(self, thread: &Thread) -> Result<Global> {
        // A threshold starts at zero, which is off, if the pool has it. Eden fills up all the time, so it has none for use.
        let (name, usage_threshold, collection_threshold) = match self {
            Pool::Young => ("Eden Space", UNDEFINED, 0),
            Pool::Old => ("Tenured Gen", 0, 0),
            Pool::Metadata => ("Metaspace", 0, UNDEFINED),
        };
        let (name, is_heap) = (thread.new_string(name)?, self != Pool::Metadata);
        let arguments = [name.into(), is_heap.into(), usage_threshold.into(), collection_threshold.into()];
        NEW_POOL.construct(thread, &arguments).map(Global::new)
    }
}

impl Manager {
    pub(super) const ALL: [Manager; 3] = [Manager::Young, Manager::Full, Manager::Metadata];

    pub(super) fn of(thread: &Thread, bean: Handle) -> Result<Manager> {
        Ok(Manager::ALL[position(thread, &beans(thread)?.managers, bean)?])
    }

    pub(super) fn that_ran(collection: &Collection) -> Manager {
        if collection.is_full { Manager::Full } else { Manager::Young }
    }

    pub(super) fn array(thread: &Thread, managers: impl IntoIterator<Item = Manager>) -> Result<Handle<'_>> {
        let chosen = managers.into_iter().map(|manager| manager.bean(thread).map(Some)).collect::<Result<Vec<_>>>()?;
        thread.new_object_array(MANAGER_BEAN.get(thread)?, &chosen)
    }

    pub(super) fn bean(self, thread: &Thread) -> Result<Handle<'_>> {
        Ok(beans(thread)?.managers[self as usize].handle(thread.mutator()))
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Manager::Young => "Copy",
            Manager::Full => "MarkSweepCompact",
            Manager::Metadata => "Metaspace Manager",
        }
    }

    pub(super) fn pools(self) -> &'static [Pool] {
        match self {
            Manager::Young => &[Pool::Young],
            Manager::Full => &[Pool::Young, Pool::Old],
            Manager::Metadata => &[Pool::Metadata],
        }
    }

    pub(super) fn pauses(self, statistics: &Statistics) -> Pauses {
        match self {
            Manager::Young => statistics.young_collections,
            Manager::Full => statistics.full_collections,
            Manager::Metadata => Pauses::default(),
        }
    }

    fn new_bean(self, thread: &Thread) -> Result<Global> {
        let constructor = match self {
            Manager::Metadata => &NEW_MANAGER,
            _ if NEW_EXTENDED_COLLECTOR.get(thread).is_ok() => &NEW_EXTENDED_COLLECTOR,
            _ => {
                // A runtime image may lack the module jdk.management.
                thread.take_exception();
                &NEW_COLLECTOR
            }
        };
        constructor.construct(thread, &[thread.new_string(self.name())?.into()]).map(Global::new)
    }
}

/// In the order of [`Pool::ALL`] and [`Manager::ALL`].
struct Beans {
    pools: Vec<Global>,
    managers: Vec<Global>,
}

fn beans(thread: &Thread) -> Result<&'static Beans> {
    static BEANS: OnceLock<Beans> = OnceLock::new();
    if let Some(beans) = BEANS.get() {
        return Ok(beans);
    }
    let pools = Pool::ALL.into_iter().map(|pool| pool.new_bean(thread)).collect::<Result<_>>()?;
    let managers = Manager::ALL.into_iter().map(|manager| manager.new_bean(thread)).collect::<Result<_>>()?;
    Ok(BEANS.get_or_init(|| Beans { pools, managers }))
}

fn position(thread: &Thread, beans: &[Global], bean: Handle) -> Result<usize> {
    let position = beans.iter().position(|known| known.handle(thread.mutator()).same(bean));
    position.ok_or_else(|| thread.throw(minijvm_loader::errors::ILLEGAL_ARGUMENT, "this bean is not one of the VM's"))
}
