//! The heap's settings, and the limit that it takes from its surroundings.

use std::io;
use std::sync::atomic::AtomicBool;

use minijvm_sys::{limits, malloc};

use crate::memory::{GIB, MIB};

/// The smallest limit accepted, as in HotSpot.
const SMALLEST: usize = 2 * MIB;
/// What fits between the metadata and the young generation, with room for a promotion.
const LARGEST: usize = 28 * GIB;
/// The addresses that a run needs besides the heap's: the JDK's image and libraries, the first threads, `malloc`.
const OTHER_ADDRESSES: usize = 640 * MIB;
/// Three million shapes. The rest of their GiB stays free: `mmap` looks only there for `MAP_32BIT`, and Valgrind's own
/// code starts where this ends.
const METADATA_ADDRESSES: usize = 384 * MIB;

#[derive(Debug, Default)]
pub struct Config {
    /// The most bytes that objects may take (`-Xmx`). By default, a quarter of the machine's or container's memory.
    pub max: Option<usize>,
    /// The percentage of that memory to take by default, in place of a quarter.
    pub max_percentage: Option<f64>,
    /// How far the old generation may grow before its first full collection (`-Xms`).
    pub initial: Option<usize>,
    /// Collect and move objects at every Nth allocation. Zero is off.
    pub stress: usize,
    /// Check the heap before and after each collection, and overwrite the memory that objects leave.
    pub verify: bool,
    /// Print a line on standard output for each collection (`-verbose:gc`).
    pub verbose: AtomicBool,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("the maximum heap size is too small: give -Xmx at least 2m")]
    TooSmall,
    #[error("the initial heap size (-Xms) is larger than the maximum (-Xmx)")]
    InitialAboveMaximum,
    #[error("cannot map the heap: {0}; if `ulimit -v` is set, raise it")]
    Map(#[from] io::Error),
    #[error(
        "cannot reserve the heap: something else is mapped between {start:#x} and {end:#x}; \
         look for a preloaded library or a sanitizer that uses fixed addresses"
    )]
    AddressesTaken { start: usize, end: usize },
    #[error("this process already has a heap")]
    AlreadyStarted,
}

impl Config {
    pub(crate) fn limit(&self) -> Result<usize, StartError> {
        let initial = self.initial.unwrap_or(0);
        let wanted = match self.max {
            Some(max) if max < SMALLEST => return Err(StartError::TooSmall),
            Some(max) if max < initial => return Err(StartError::InitialAboveMaximum),
            Some(max) => max,
            None => default_limit(limits::memory(), self.max_percentage.unwrap_or(25.0)).max(initial),
        };
        // Stacks, libraries and `malloc` need the other half of a limited address space.
        let share = limits::address_space().map_or(usize::MAX, |space| space / 2);
        Ok(wanted.min(share).min(LARGEST))
    }
}

/// The bytes of objects and of metadata whose addresses are reserved at start.
#[derive(PartialEq, Debug)]
pub(crate) struct Reservation {
    pub(crate) objects: usize,
    pub(crate) metadata: usize,
}

impl Reservation {
    /// All that a heap of `max` bytes can need. But reserved addresses count towards `ulimit -v`, so a tight one
    /// gets less, lest a program that uses little of its heap fail to start.
    pub(crate) fn new(max: usize, address_space: Option<usize>) -> Reservation {
        let spare = address_space.unwrap_or(usize::MAX).saturating_sub(OTHER_ADDRESSES);
        Reservation {
            objects: max.min(spare),
            // A class takes far more from `malloc` than from the metadata space, so this share is ample.
            metadata: METADATA_ADDRESSES.min(spare / 32),
        }
    }
}

/// That percentage of the memory, but up to half of a small one, as in HotSpot.
fn default_limit(memory: usize, percentage: f64) -> usize {
    ((memory as f64 * percentage / 100.0) as usize).max((memory / 2).min(128 * MIB)).next_multiple_of(SMALLEST)
}

/// `malloc`'s arenas would take all of a limited address space.
pub(crate) fn spare_address_space() {
    if limits::address_space().is_some() {
        malloc::use_one_arena();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tight_address_space_cuts_the_reservation_for_objects() {
        assert_eq!(Reservation::new(8 * GIB, None), Reservation { objects: 8 * GIB, metadata: 384 * MIB });
        assert_eq!(Reservation::new(2 * GIB, Some(4 * GIB)), Reservation { objects: 2 * GIB, metadata: 108 * MIB });
        assert_eq!(Reservation::new(256 * MIB, Some(512 * MIB)), Reservation { objects: 0, metadata: 0 });
    }

    #[test]
    fn a_small_machine_gives_the_heap_a_larger_share() {
        assert_eq!(
            [64 * MIB, 384 * MIB, 8 * GIB].map(|memory| default_limit(memory, 25.0)),
            [32 * MIB, 128 * MIB, 2 * GIB]
        );
    }
}
