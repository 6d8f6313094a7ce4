//! The spaces that objects live in, and the policy that sizes them.
//!
//! The limit applies to the bytes in use in all spaces together, so the young generation shrinks as the old one fills,
//! and live data can take nearly all of `-Xmx`.

use std::io;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use minijvm_sys::{limits, mapping, spare_core};
use parking_lot::Mutex;

use crate::collector::mark_tables;
use crate::config::Reservation;
use crate::memory::{EDEN, GRANULE, KIB, MIB, OLD, Region, SURVIVORS, SideTable, fill};
use crate::{Collection, Config, Roots, StartError, Statistics, Usage, barrier, config, metadata};

/// Eden starts small enough to stay in cache, and large enough for the JDK to boot in.
const SMALLEST_EDEN: usize = 4 * MIB;
const LARGEST_EDEN: usize = 32 * MIB;
/// Eden grows once its size has cost this much for each MiB, and so not for one pause that copied lasting data.
const PRICE_OF_A_MIB: Duration = Duration::from_millis(1);
/// Until it is first resized, eden starts with small pages, which spares a short run most of a huge one. They come
/// this many bytes at a time.
const EDEN_BATCH: usize = MIB / 8;
/// The least that the old generation grows between full collections.
const SMALLEST_OLD_GROWTH: usize = 16 * MIB;
/// The last bytes below the limit are for the mirrors of classes that are first named when the heap is full. HotSpot
/// loads some 80 more classes at boot, and so code like `Thread.join`, which makes no object, cannot fail there.
const RESERVE: usize = 16 * KIB;
/// Under stress the old generation starts this far up, and every full collection slides it down a little.
const STRESS_OFFSET: usize = MIB;

pub(crate) struct Heap {
    pub(crate) config: Config,
    pub(crate) roots: &'static dyn Roots,
    pub(crate) generations: Mutex<Generations>,
    /// The barrier reaches this memory by its fixed address.
    _summaries: Region,
}

static HEAP: OnceLock<Heap> = OnceLock::new();

pub(crate) fn heap() -> &'static Heap {
    HEAP.get().expect("the heap is initialized before it is used")
}

/// Sets up the process's heap. Shapes and owners may be made earlier; objects may not.
pub fn initialize(config: Config, roots: &'static dyn Roots) -> Result<(), StartError> {
    if HEAP.get().is_some() {
        return Err(StartError::AlreadyStarted);
    }
    config::spare_address_space();
    let max = config.limit()?;
    let reservation = Reservation::new(max, limits::address_space());
    let mut generations = Generations::new(max, &config);
    generations.reserve(reservation.objects)?;
    generations.map_for_promotion(generations.eden_size)?;
    let summaries = barrier::map_summaries()?;
    metadata::STORE.lock().reserve(reservation.metadata)?;
    let heap = Heap { config, roots, generations: Mutex::new(generations), _summaries: summaries };
    HEAP.set(heap).map_err(|_| StartError::AlreadyStarted)
}

fn largest_eden(max: usize) -> usize {
    LARGEST_EDEN.min(max / 4)
}

pub(crate) fn survivor_size(eden_size: usize) -> usize {
    eden_size / 2
}

/// A region that is filled from the bottom.
pub(crate) struct Space {
    pub(crate) region: Region,
    pub(crate) bottom: usize,
    pub(crate) top: usize,
    /// Memory above both this and `top` has never been written, so needs no zeroing.
    untouched: usize,
}

impl Space {
    fn new(region: Region, offset: usize) -> Space {
        let bottom = region.start() + offset;
        Space { region, bottom, top: bottom, untouched: bottom }
    }

    pub(crate) fn used(&self) -> Range<usize> {
        self.bottom..self.top
    }

    fn claim(&mut self, size: usize) -> Option<Claim> {
        let memory = self.top..self.top + size;
        self.region.grow_to(memory.end).ok()?;
        self.top = memory.end;
        Some(Claim { dirty_end: memory.end.min(self.untouched), memory })
    }

    /// Declares everything above `top` free.
    ///
    /// # Safety
    /// The world is stopped, `top` lies in the region, and nothing above it is reachable.
    pub(crate) unsafe fn shrink_to(&mut self, top: usize) {
        if heap().config.verify {
            // SAFETY: the caller's promise.
            unsafe { fill(top..self.top, 0xdb) };
        }
        self.untouched = self.untouched.max(self.top);
        self.top = top;
    }

    /// Gives the system the free memory past the first `size` bytes.
    fn trim(&mut self, size: usize) {
        let end = self.top.max(self.bottom + size);
        if self.untouched > end {
            // SAFETY: a space is free above its top.
            let zero_from = unsafe { self.region.release_from(end) };
            self.untouched = self.untouched.min(zero_from);
        }
    }
}

/// Memory that a thread was given, and zeroes after it lets go of the lock.
pub(crate) struct Claim {
    memory: Range<usize>,
    dirty_end: usize,
}

impl Claim {
    pub(crate) fn zeroed(self) -> Range<usize> {
        // SAFETY: the memory is this claim's alone.
        unsafe { fill(self.memory.start..self.dirty_end, 0) };
        self.memory
    }
}

pub(crate) struct Generations {
    pub(crate) eden: Space,
    /// The survivors of the last young collection, and the empty space that the next one copies into.
    pub(crate) survivors: Space,
    pub(crate) spare: Space,
    pub(crate) old: Space,
    remembered_bits: SideTable,
    mark_tables: [SideTable; 3],
    pub(crate) eden_size: usize,
    /// What young collections have lately taken beyond a twentieth of the time.
    excess_pause: Duration,
    /// The size of the old generation at which a full collection is due.
    old_size: usize,
    initial: usize,
    pub(crate) record: Statistics,
    pub(crate) last_collections: [Option<Collection>; 2],
}

impl Generations {
    fn new(max: usize, config: &Config) -> Generations {
        let [survivors, spare] = SURVIVORS.map(|start| Space::new(Region::dense(start, 2 * MIB), 0));
        let mut generations = Generations {
            eden: Space::new(Region::dense(EDEN, GRANULE), 0),
            survivors,
            spare,
            old: Space::new(Region::dense(OLD, 2 * MIB), if config.stress == 0 { 0 } else { STRESS_OFFSET }),
            remembered_bits: barrier::remembered_bits(OLD),
            mark_tables: mark_tables(),
            eden_size: SMALLEST_EDEN.min(max / 4),
            excess_pause: Duration::ZERO,
            old_size: 0,
            initial: config.initial.unwrap_or(0),
            record: Statistics { max, ..Statistics::default() },
            last_collections: [None; 2],
        };
        generations.resize_old();
        generations
    }

    /// Reserves the addresses that `size` bytes of objects can need, in every space and side table.
    fn reserve(&mut self, size: usize) -> Result<(), StartError> {
        let old_end = self.old.bottom + size;
        self.old.region.reserve_to(old_end)?;
        self.remembered_bits.reserve_for(old_end)?;
        self.mark_tables.iter_mut().try_for_each(|table| table.reserve_for(old_end))?;
        let eden_size = largest_eden(size);
        self.eden.region.reserve_to(self.eden.bottom + eden_size)?;
        for space in [&mut self.survivors, &mut self.spare] {
            space.region.reserve_to(space.bottom + survivor_size(eden_size))?;
        }
        Ok(())
    }

    pub(crate) fn young_used(&self) -> usize {
        self.eden.used().len() + self.survivors.used().len()
    }

    pub(crate) fn used(&self) -> usize {
        self.young_used() + self.old.used().len()
    }

    /// The bytes left below the limit, outside the reserve.
    pub(crate) fn room(&self) -> usize {
        self.record.max.saturating_sub(self.used() + RESERVE)
    }

    /// Maps what a collection would need if all survived and `more` bytes besides, so that no collection can fail.
    fn map_for_promotion(&mut self, more: usize) -> io::Result<()> {
        let end = self.old.top + self.young_used() + more;
        self.old.region.grow_to(end)?;
        self.remembered_bits.grow_for(end)?;
        self.mark_tables.iter_mut().try_for_each(|table| table.grow_for(end))
    }

    /// Objects this large are born old, to save copying them.
    pub(crate) fn is_large(&self, size: usize) -> bool {
        size > self.eden_size / 2
    }

    /// Whether the old generation would pass its size with `more` bytes.
    pub(crate) fn full_collection_is_due(&self, more: usize) -> bool {
        self.old.used().len() + more > self.old_size
    }

    /// At least `size` bytes, and up to `wanted` if there is room. `None` calls for a collection.
    pub(crate) fn claim(&mut self, size: usize, wanted: usize) -> Option<Claim> {
        let large = self.is_large(size);
        let space_left = if large { size } else { self.eden_size.saturating_sub(self.eden.used().len()) };
        let granted = wanted.min(space_left).min(self.room()) & !7;
        if granted < size {
            return None;
        }
        self.map_for_promotion(granted).ok()?;
        self.record.allocated += granted as u64;
        let space = if large { &mut self.old } else { &mut self.eden };
        let claim = space.claim(granted)?;
        if !large {
            self.populate_eden(&claim.memory);
        }
        Some(claim)
    }

    /// Memory in the old generation, which may come out of the reserve.
    pub(crate) fn claim_with_reserve(&mut self, size: usize) -> Option<Claim> {
        if self.used() + size > self.record.max {
            return None;
        }
        self.map_for_promotion(size).ok()?;
        self.record.allocated += size as u64;
        self.old.claim(size)
    }

    /// Takes the page faults that would follow `claimed`, the first time that eden gets there.
    fn populate_eden(&mut self, claimed: &Range<usize>) {
        let eden = &mut self.eden;
        let batch = claimed.end - claimed.end % EDEN_BATCH;
        if claimed.contains(&batch) && (eden.untouched..EDEN + GRANULE).contains(&batch) {
            mapping::populate(batch..batch + EDEN_BATCH);
        }
        // A program that has allocated much is likely to go on, so the spare core gets more time for the huge page.
        let page = claimed.end.next_multiple_of(GRANULE);
        let head_start = page.saturating_sub(EDEN).min(3 * GRANULE) / 4;
        let is_near = claimed.contains(&(page - head_start));
        if is_near && (eden.untouched..EDEN + self.eden_size).contains(&page) && eden.region.grow_to(page + 1).is_ok() {
            spare_core::populate(page..page + 1);
        }
    }

    /// After a young collection that took `pause`, with `interval` since the one before: a larger eden makes
    /// collections rarer and gives objects time to die, and a smaller one stays in cache.
    pub(crate) fn resize_eden(&mut self, pause: Duration, interval: Duration) {
        if self.eden.used().is_empty() {
            // SAFETY: it is empty.
            unsafe { self.eden.region.make_all_huge() };
        }
        self.excess_pause = (self.excess_pause + pause).saturating_sub(interval / 20);
        if self.excess_pause > PRICE_OF_A_MIB * (self.eden_size / MIB) as u32 {
            self.excess_pause = Duration::ZERO;
            self.eden_size = largest_eden(self.record.max).min(self.eden_size * 2);
        } else if pause * 100 < interval && self.eden_size > SMALLEST_EDEN {
            self.eden_size = SMALLEST_EDEN.max(self.eden_size / 2);
            self.eden.trim(self.eden_size);
            self.survivors.trim(0);
            self.spare.trim(0);
        }
    }

    /// After a full collection: the old generation may double, so the work of collecting it is linear in what is
    /// promoted. Near the limit it leaves a quarter of the room to the young one.
    pub(crate) fn resize_old(&mut self) {
        let live = self.old.used().len();
        let wanted = (live + live.max(SMALLEST_OLD_GROWTH)).max(self.initial);
        self.old_size = wanted.min(live + self.room() / 4 * 3);
        self.old.trim(self.old_size);
    }

    pub(crate) fn statistics(&mut self) -> Statistics {
        let (young_used, old_used) = (self.young_used(), self.old.used().len());
        let Statistics { young, old, max, .. } = &mut self.record;
        (young.used, old.used) = (young_used, old_used);
        (young.peak, old.peak) = (young.peak.max(young_used), old.peak.max(old_used));
        old.committed = self.old_size.min(max.saturating_sub(young_used)).max(old_used);
        young.committed =
            (self.eden_size + self.survivors.used().len()).min(max.saturating_sub(old.committed)).max(young_used);
        let used = metadata::TOTAL_CHARGE.load(Relaxed);
        self.record.metadata = Usage { used, committed: used, peak: self.record.metadata.peak.max(used) };
        self.record
    }
}
