//! What the heap reports of itself.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::generations::heap;

/// The collections of one kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pauses {
    pub count: u64,
    pub total: Duration,
    pub longest: Duration,
}

impl Pauses {
    pub(crate) fn add(&mut self, pause: Duration) {
        self.count += 1;
        self.total += pause;
        self.longest = self.longest.max(pause);
    }
}

/// The bytes of one generation, or of class metadata.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub used: usize,
    /// What it may take before it is next collected.
    pub committed: usize,
    /// The most that it has held.
    pub peak: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub young_collections: Pauses,
    pub full_collections: Pauses,
    pub young: Usage,
    pub old: Usage,
    /// Class files and translated code, which lie outside the heap.
    pub metadata: Usage,
    /// The heap's limit in bytes.
    pub max: usize,
    /// All bytes handed to threads so far.
    pub allocated: u64,
}

impl Statistics {
    pub fn used(&self) -> usize {
        self.young.used + self.old.used
    }

    pub fn committed(&self) -> usize {
        self.young.committed + self.old.committed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Allocation,
    /// `System.gc`.
    Request,
    /// The VM looks for objects of some kind.
    Inspection,
}

/// A collection that has ended.
#[derive(Clone, Copy, Debug)]
pub struct Collection {
    pub is_full: bool,
    pub cause: Cause,
    pub start: Instant,
    pub pause: Duration,
    pub before: Statistics,
    pub after: Statistics,
}

/// Is told of changes, in their order. The heap is locked meanwhile, so it may not allocate, block or ask for statistics.
pub trait Watcher: Sync {
    fn collected(&self, collection: &Collection);
    /// The old generation or the metadata may have grown.
    fn measured(&self, statistics: &Statistics);
}

pub static WATCHER: OnceLock<&dyn Watcher> = OnceLock::new();

/// Tells the watcher, if there is one, how much is in use.
pub fn report_usage() {
    if let Some(watcher) = WATCHER.get() {
        let mut generations = heap().generations.lock();
        watcher.measured(&generations.statistics());
    }
}

thread_local! {
    /// Whether the thread is in a young collection, and in a full one.
    pub(crate) static COLLECTING: [AtomicBool; 2] = const { [AtomicBool::new(false), AtomicBool::new(false)] };
}

/// Whether the calling thread is in a collection of that kind. Its signal handler may ask.
pub fn is_collecting(full: bool) -> bool {
    COLLECTING.with(|kinds| kinds[usize::from(full)].load(Relaxed))
}

/// The last young collection and the last full one.
pub fn last_collections() -> [Option<Collection>; 2] {
    heap().generations.lock().last_collections
}

/// [`Config::verbose`](crate::Config::verbose), which a program may change.
pub fn verbose() -> &'static AtomicBool {
    &heap().config.verbose
}

/// Any thread may ask, once the heap is initialized.
pub fn statistics() -> Statistics {
    heap().generations.lock().statistics()
}

/// Starts one [`Usage::peak`] again from its present use.
pub fn reset_peak(generation: fn(&mut Statistics) -> &mut Usage) {
    generation(&mut heap().generations.lock().record).peak = 0;
}
