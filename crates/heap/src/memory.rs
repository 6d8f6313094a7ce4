//! The address map, and regions of it that are mapped as they grow.
//!
//! Everything that a reference can name lies below 32 GiB, so that `address >> 3` fits 32 bits. A
//! position-independent executable leaves these addresses free. Nothing is reserved ahead, so `ulimit -v` counts
//! only what the heap uses.

use std::io;
use std::ops::Range;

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

/// Regions grow and shrink by whole huge pages.
const GRANULE: usize = 2 * MIB;

/// Zeroed memory from a fixed address up to a moving end.
pub(crate) struct Region {
    start: usize,
    end: usize,
    /// From here on, ask for huge pages: they save page faults and TLB misses where memory is filled densely.
    huge_from: usize,
}

impl Region {
    /// A region of small pages, resident only where it is touched.
    pub(crate) const fn sparse(start: usize) -> Region {
        Region { start, end: start, huge_from: usize::MAX }
    }

    /// A region that uses huge pages after its first `small` bytes.
    pub(crate) const fn dense(start: usize, small: usize) -> Region {
        Region { start, end: start, huge_from: start + small }
    }

    pub(crate) fn start(&self) -> usize {
        self.start
    }

    /// Makes every address below `end` usable.
    #[inline]
    pub(crate) fn grow_to(&mut self, end: usize) -> io::Result<()> {
        if end <= self.end { Ok(()) } else { self.map(end.next_multiple_of(GRANULE)) }
    }

    #[cold]
    fn map(&mut self, end: usize) -> io::Result<()> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED_NOREPLACE;
        // SAFETY: MAP_FIXED_NOREPLACE fails rather than replace a mapping of someone else's.
        let mapped =
            unsafe { libc::mmap(self.end as _, end - self.end, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        if mapped as usize != self.end {
            return Err(io::Error::last_os_error());
        }
        advise(self.end.max(self.huge_from)..end, libc::MADV_HUGEPAGE);
        self.end = end;
        Ok(())
    }

    /// Gives the system the pages above `address`. Returns the address from which all now reads as zero.
    pub(crate) fn release_from(&mut self, address: usize) -> usize {
        let first = address.next_multiple_of(GRANULE);
        advise(first..self.end, libc::MADV_DONTNEED);
        first
    }
}

fn advise(range: Range<usize>, advice: i32) {
    if !range.is_empty() {
        // SAFETY: the range is part of a region, and nothing live is in a range that is released.
        unsafe { libc::madvise(range.start as _, range.len(), advice) };
    }
}

/// Sets every byte of a mapped range that holds no live object.
#[inline]
pub(crate) fn fill(range: Range<usize>, byte: u8) {
    // SAFETY: callers pass memory of a region that they have claimed or evacuated.
    unsafe { std::ptr::write_bytes(range.start as *mut u8, byte, range.len()) }
}
