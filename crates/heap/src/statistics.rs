//! What the heap reports of itself.

use std::time::Duration;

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

/// The bytes of one generation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub used: usize,
    /// What it may take before it is next collected.
    pub committed: usize,
    /// The most that it has held.
    pub peak: usize,
    /// What it held after the last collection of it.
    pub after_collection: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub young_collections: Pauses,
    pub full_collections: Pauses,
    pub young: Usage,
    pub old: Usage,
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

/// Any thread may ask, once the heap is initialized.
pub fn statistics() -> Statistics {
    heap().generations.lock().statistics()
}

/// Starts one generation's [`Usage::peak`] again from its present use.
pub fn reset_peak(generation: fn(&mut Statistics) -> &mut Usage) {
    generation(&mut heap().generations.lock().record).peak = 0;
}
