//! Where monitors live: inflation hands one to an object, and collections take it back.

use std::alloc::{Layout, alloc_zeroed, handle_alloc_error};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{mem, ptr};

use minijvm_heap::{Address, Ref};
use parking_lot::Mutex;

use crate::locks::{Lock, Monitor, Monitors};
use crate::peer::Peer;

/// The threads that are in `Object.wait`, oldest first.
type WaitSet = VecDeque<Arc<Peer>>;

/// Valid when all zero, which is how a free one is kept.
#[repr(C, align(32))]
struct Entry {
    monitor: Monitor,
    /// Only the monitor's owner uses it, so the lock is never contended.
    wait_set: Mutex<Option<Box<WaitSet>>>,
}

const CHUNK: usize = 1 << 11;
/// Enough chunks for any index that a lock word can hold. Chunks never move and are never freed.
static CHUNKS: [AtomicPtr<Entry>; 1 << 19] = [const { AtomicPtr::new(ptr::null_mut()) }; 1 << 19];

static TABLE: Mutex<Table> = Mutex::new(Table { young: Vec::new(), old: Vec::new(), free: Vec::new(), count: 0 });

#[inline(always)]
fn entry(index: u32) -> &'static Entry {
    let chunk = CHUNKS[index as usize / CHUNK % CHUNKS.len()].load(Acquire);
    // SAFETY: an index is handed out only once its chunk exists.
    unsafe { &*chunk.add(index as usize % CHUNK) }
}

/// The monitors in use. They do not keep their objects alive.
struct Table {
    /// Each monitor with its object's address, by that object's generation.
    young: Vec<(u32, u64)>,
    old: Vec<(u32, u64)>,
    free: Vec<u32>,
    /// How many indexes have ever been handed out.
    count: u32,
}

impl Table {
    fn allocate(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            let index = self.count as usize;
            if index.is_multiple_of(CHUNK) {
                let layout = Layout::new::<[Entry; CHUNK]>();
                // SAFETY: the layout is not empty, and an entry is valid when all zero.
                let chunk = unsafe { alloc_zeroed(layout) };
                if chunk.is_null() {
                    handle_alloc_error(layout);
                }
                CHUNKS[index / CHUNK].store(chunk.cast(), Release);
            }
            self.count += 1;
            index as u32
        })
    }

    fn track(&mut self, index: u32, object: Ref) {
        if object.is_young() { &mut self.young } else { &mut self.old }.push((index, object.bits()));
    }

    fn free(&mut self, index: u32) {
        entry(index).monitor.reset();
        *entry(index).wait_set.lock() = None;
        self.free.push(index);
    }
}

/// The table, as one object's lock sees it.
#[derive(Clone, Copy)]
pub(crate) struct MonitorTable<'a>(Ref<'a>);

impl<'a> Monitors<'a> for MonitorTable<'a> {
    #[inline(always)]
    fn get(self, index: u32) -> &'a Monitor {
        &entry(index).monitor
    }

    fn offer(self, attach: impl FnOnce(u32) -> bool) {
        let mut table = TABLE.lock();
        let index = table.allocate();
        if attach(index) { table.track(index, self.0) } else { table.free(index) }
    }
}

impl<'a> MonitorTable<'a> {
    #[inline(always)]
    pub(crate) fn lock_of(object: Ref<'a>) -> Lock<'a, Self> {
        // SAFETY: `Lock` is that code.
        Lock { word: unsafe { object.lock_word() }, monitors: MonitorTable(object) }
    }

    /// The monitor at an index that a lock gave. Past a safepoint it is that lock's only if it is held or pinned.
    pub(crate) fn monitor(index: u32) -> &'static Monitor {
        &entry(index).monitor
    }

    pub(crate) fn with_wait_set<T>(index: u32, work: impl FnOnce(&mut WaitSet) -> T) -> T {
        work(entry(index).wait_set.lock().get_or_insert_default())
    }

    /// Frees the monitors of dead objects. A full collection also deflates those that are idle.
    pub(crate) fn sweep(forward: &dyn Fn(Address) -> Option<Address>, full: bool) {
        let mut table = TABLE.lock();
        // The young generation is empty when a full collection sweeps.
        for (index, bits) in mem::take(if full { &mut table.old } else { &mut table.young }) {
            // SAFETY: every collection updates the address.
            let object = unsafe { Ref::from_bits(bits) }.expect("a monitor has an object");
            match forward(object) {
                Some(_) if full && entry(index).monitor.is_idle() => {
                    MonitorTable::lock_of(object).deflate(&entry(index).monitor);
                    table.free(index);
                }
                Some(moved) => table.track(index, moved),
                None => table.free(index),
            }
        }
    }
}
