//! Where monitors live: inflation hands one to an object, and collections take it back.

use std::alloc::{Layout, handle_alloc_error};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::{mem, ptr};

use memmap2::{MmapMut, UncheckedAdvice};
use minijvm_heap::{Address, Ref};
use parking_lot::Mutex;

use crate::locks::{Lock, Monitor, Monitors};
use crate::peer::Peer;

/// The threads that wait for a monitor, by their tickets, which rise with time.
#[derive(Default)]
pub(crate) struct Queues {
    /// Those that are in `Object.wait`.
    pub wait_set: BTreeMap<u64, Arc<Peer>>,
    /// The suspended virtual threads that want to enter. Other threads sleep on the monitor's state.
    pub entrants: BTreeMap<u64, Arc<Peer>>,
}

/// Valid when all zero, which is how a free one is kept.
#[repr(C, align(32))]
struct Entry {
    monitor: Monitor,
    queues: Mutex<Option<Box<Queues>>>,
}

const CHUNK: usize = 1 << 11;
/// Enough chunks for any index that a lock word can hold. A chunk never moves, though its pages may be given back.
static CHUNKS: [AtomicPtr<Entry>; 1 << 19] = [const { AtomicPtr::new(ptr::null_mut()) }; 1 << 19];

/// So many free monitors are not worth giving back.
const SLACK: usize = 8 * CHUNK;

static TABLE: Mutex<Table> = Mutex::new(Table {
    young: Vec::new(),
    old: Vec::new(),
    free: Vec::new(),
    scattered: 0,
    chunks: Vec::new(),
    empty_chunks: Vec::new(),
});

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
    /// How many of those the last trim had to keep, since their chunks were partly in use.
    scattered: usize,
    chunks: Vec<MmapMut>,
    /// The chunks that take no memory. Their indexes are not in `free`.
    empty_chunks: Vec<usize>,
}

impl Table {
    fn allocate(&mut self) -> u32 {
        if self.free.is_empty() {
            let number = self.empty_chunks.pop().unwrap_or_else(|| self.add_chunk());
            self.free.extend((number * CHUNK..(number + 1) * CHUNK).rev().map(|index| index as u32));
        }
        self.free.pop().expect("a chunk has monitors")
    }

    fn add_chunk(&mut self) -> usize {
        let layout = Layout::new::<[Entry; CHUNK]>();
        let mut chunk = MmapMut::map_anon(layout.size()).unwrap_or_else(|_| handle_alloc_error(layout));
        CHUNKS[self.chunks.len()].store(chunk.as_mut_ptr().cast(), Release);
        self.chunks.push(chunk);
        self.chunks.len() - 1
    }

    /// Gives the system the chunks in which every monitor is free.
    fn trim(&mut self) {
        let mut free = mem::take(&mut self.free);
        free.sort_unstable_by(|one, other| other.cmp(one));
        for indexes in free.chunk_by(|&one, &other| one as usize / CHUNK == other as usize / CHUNK) {
            if indexes.len() < CHUNK {
                self.free.extend(indexes);
                continue;
            }
            let number = indexes[0] as usize / CHUNK;
            // SAFETY: free entries are all zero, which is how the chunk reads afterwards.
            _ = unsafe { self.chunks[number].unchecked_advise(UncheckedAdvice::DontNeed) };
            self.empty_chunks.push(number);
        }
        self.scattered = self.free.len();
    }

    fn track(&mut self, index: u32, object: Ref) {
        let list = if object.is_young() { &mut self.young } else { &mut self.old };
        list.push((index, object.bits()));
    }

    fn free(&mut self, index: u32) {
        entry(index).monitor.reset();
        *entry(index).queues.lock() = None;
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
        // SAFETY: `Lock` is the code that gives the word its meaning.
        Lock { word: unsafe { object.lock_word() }, monitors: MonitorTable(object) }
    }

    /// The monitor at an index that a lock gave. Past a safepoint it is that lock's only if it is held or has users.
    pub(crate) fn monitor(index: u32) -> &'static Monitor {
        &entry(index).monitor
    }

    pub(crate) fn with_queues<T>(index: u32, work: impl FnOnce(&mut Queues) -> T) -> T {
        work(entry(index).queues.lock().get_or_insert_default())
    }

    /// Frees the monitors of dead objects. A full collection also deflates those that are idle.
    pub(crate) fn sweep(forward: &dyn Fn(Address) -> Option<Address>, full: bool) {
        let mut table = TABLE.lock();
        let recent = table.young.len();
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
        // A program that goes on inflating at this rate would only take the pages again.
        let worth_keeping = if full { 0 } else { 2 * (recent + table.scattered) };
        if table.free.len() > worth_keeping + SLACK {
            table.trim();
            // The lists that named those monitors were large too.
            minijvm_sys::malloc::give_back();
        }
    }
}
