//! The address map, and regions of it that are mapped as they grow.
//!
//! Everything that a reference can name lies below 32 GiB, so that `address >> 3` fits 32 bits. A position-independent
//! executable leaves that free. Each region reserves at start what it can need, so that nothing is mapped in its way.

use std::io;
use std::ops::Range;

use minijvm_sys::mapping::Mapping;

use crate::StartError;

pub(crate) const KIB: usize = 1 << 10;
pub(crate) const MIB: usize = 1 << 20;
pub(crate) const GIB: usize = 1 << 30;

/// Shapes and root cells, whose addresses fit 32 bits unshifted.
pub(crate) const METADATA: usize = GIB;
pub(crate) const OLD: usize = 2 * GIB;
/// The young generation lies above all else, so one comparison tells the generation of an address.
pub(crate) const YOUNG: usize = 31 * GIB;
/// Eden lies between the survivor spaces, so that it forms one range with either of them.
pub(crate) const SURVIVORS: [usize; 2] = [YOUNG, YOUNG + 768 * MIB];
pub(crate) const EDEN: usize = YOUNG + 256 * MIB;
pub(crate) const END: usize = 32 * GIB;

// Side tables, which the barrier and the collector index by address.
pub(crate) const REMEMBERED_BITS: usize = END;
pub(crate) const REMEMBERED_SUMMARIES: usize = END + GIB;
pub(crate) const MARK_BITS: usize = END + 2 * GIB;
pub(crate) const DESTINATIONS: usize = END + 3 * GIB;
pub(crate) const DEFERRED_BITS: usize = END + 4 * GIB;

/// Regions grow and shrink by whole huge pages.
pub(crate) const GRANULE: usize = 2 * MIB;

/// Zeroed memory from a fixed address up to a moving end.
pub(crate) struct Region {
    mapping: Mapping,
    /// From here on, ask for huge pages: they save page faults and TLB misses where memory is filled densely.
    huge_from: usize,
}

impl Region {
    /// A region of small pages, resident only where it is touched.
    pub(crate) const fn sparse(start: usize) -> Region {
        Region { mapping: Mapping::at(start), huge_from: usize::MAX }
    }

    /// A region that uses huge pages after its first `small` bytes.
    pub(crate) const fn dense(start: usize, small: usize) -> Region {
        Region { mapping: Mapping::at(start), huge_from: start + small }
    }

    pub(crate) fn start(&self) -> usize {
        self.mapping.usable().start
    }

    /// Keeps other mappings out of the addresses below `end`. It takes no memory.
    pub(crate) fn reserve_to(&mut self, end: usize) -> Result<(), StartError> {
        let (start, end) = (self.mapping.reserved_end(), end.next_multiple_of(GRANULE));
        self.mapping.reserve_to(end).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => StartError::AddressesTaken { start, end },
            _ => StartError::Map(error),
        })
    }

    /// Makes every address below `end` usable. Past the reservation, that takes addresses that are still free.
    #[inline]
    pub(crate) fn grow_to(&mut self, end: usize) -> io::Result<()> {
        if end <= self.mapping.usable().end { Ok(()) } else { self.map(end.next_multiple_of(GRANULE)) }
    }

    #[cold]
    fn map(&mut self, end: usize) -> io::Result<()> {
        let previous_end = self.mapping.usable().end;
        self.mapping.grow_to(end)?;
        self.mapping.prefer_huge_pages_from(previous_end.max(self.huge_from));
        Ok(())
    }

    /// Changes to huge pages where the region has small ones. Their contents are lost.
    ///
    /// # Safety
    /// Nothing in the region is in use.
    pub(crate) unsafe fn make_all_huge(&mut self) {
        if self.huge_from > self.start() {
            // SAFETY: the caller's promise.
            unsafe { self.mapping.renew_to(self.huge_from) };
            self.huge_from = self.start();
            self.mapping.prefer_huge_pages_from(self.huge_from);
        }
    }

    /// Gives the system the pages above `address`. Returns the address from which all now reads as zero.
    ///
    /// # Safety
    /// Nothing above `address` is in use.
    pub(crate) unsafe fn release_from(&mut self, address: usize) -> usize {
        let first = address.next_multiple_of(GRANULE);
        // SAFETY: the caller's promise.
        unsafe { self.mapping.release_from(first) };
        first
    }
}

/// A table that is indexed by the addresses of a space, and so must grow ahead of it.
pub(crate) struct SideTable {
    region: Region,
    /// Where the table ends if the space ends at the given address.
    end_for: fn(usize) -> usize,
}

impl SideTable {
    pub(crate) const fn new(start: usize, end_for: fn(usize) -> usize) -> SideTable {
        SideTable { region: Region::sparse(start), end_for }
    }

    pub(crate) fn reserve_for(&mut self, space_end: usize) -> Result<(), StartError> {
        self.region.reserve_to((self.end_for)(space_end))
    }

    pub(crate) fn grow_for(&mut self, space_end: usize) -> io::Result<()> {
        self.region.grow_to((self.end_for)(space_end))
    }
}

/// Sets every byte of a range.
///
/// # Safety
/// The range is usable memory of a region, which holds nothing live and which no other thread touches.
#[inline]
pub(crate) unsafe fn fill(range: Range<usize>, byte: u8) {
    // SAFETY: the caller's promise.
    unsafe { std::ptr::write_bytes(range.start as *mut u8, byte, range.len()) }
}
