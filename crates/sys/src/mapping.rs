//! Memory at fixed addresses, which is reserved first and made usable later.

use std::io;
use std::ops::Range;

/// Addresses from a fixed start: usable memory, then a reserved rest where nothing else can be mapped. Dropping it
/// unmaps both.
///
/// Every address given to it is a multiple of the page size.
pub struct Mapping {
    start: usize,
    usable_end: usize,
    reserved_end: usize,
}

impl Mapping {
    /// An empty mapping, which takes no system call.
    pub const fn at(start: usize) -> Mapping {
        Mapping { start, usable_end: start, reserved_end: start }
    }

    #[inline]
    pub fn usable(&self) -> Range<usize> {
        self.start..self.usable_end
    }

    pub fn reserved_end(&self) -> usize {
        self.reserved_end
    }

    /// Takes the addresses below `end`, but no memory. The error is `AlreadyExists` if another mapping is in the way.
    pub fn reserve_to(&mut self, end: usize) -> io::Result<()> {
        if end <= self.reserved_end {
            return Ok(());
        }
        let size = end - self.reserved_end;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED_NOREPLACE;
        // SAFETY: MAP_FIXED_NOREPLACE fails rather than replace a mapping of someone else's.
        let mapped = unsafe { libc::mmap(self.reserved_end as _, size, libc::PROT_NONE, flags, -1, 0) };
        if mapped == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        if mapped as usize != self.reserved_end {
            // Linux before 4.17 doesn't know the flag, and picks another address if ours is taken.
            // SAFETY: nothing knows of that mapping yet.
            unsafe { libc::munmap(mapped, size) };
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        self.reserved_end = end;
        Ok(())
    }

    /// Makes the addresses below `end` usable, reserving any that aren't yet. New memory reads as zero.
    pub fn grow_to(&mut self, end: usize) -> io::Result<()> {
        if end <= self.usable_end {
            return Ok(());
        }
        self.reserve_to(end)?;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: the range is this mapping's own.
        if unsafe { libc::mprotect(self.usable_end as _, end - self.usable_end, access) } != 0 {
            return Err(io::Error::last_os_error());
        }
        self.usable_end = end;
        Ok(())
    }

    /// Asks for huge pages behind the usable memory from `address` up. The system may decline.
    pub fn prefer_huge_pages_from(&self, address: usize) {
        // SAFETY: this advice changes no contents.
        unsafe { self.advise_from(address, libc::MADV_HUGEPAGE) };
    }

    /// Maps the usable memory below `end` anew, so that huge pages can take the place of small ones. It reads as zero.
    ///
    /// # Safety
    /// Nothing there is in use.
    pub unsafe fn renew_to(&mut self, end: usize) {
        let (size, access) = (end.min(self.usable_end) - self.start, libc::PROT_READ | libc::PROT_WRITE);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED;
        // SAFETY: the range is this mapping's own, and the rest is the caller's promise.
        let mapped = unsafe { libc::mmap(self.start as _, size, access, flags, -1, 0) };
        assert!(size == 0 || mapped != libc::MAP_FAILED, "cannot map again what was mapped");
    }

    /// Gives the system the pages from `address` up. They stay usable, and read as zero.
    ///
    /// # Safety
    /// Nothing there is in use.
    pub unsafe fn release_from(&mut self, address: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.advise_from(address, libc::MADV_DONTNEED) };
    }

    /// # Safety
    /// What `advice` does to the contents is harmless.
    unsafe fn advise_from(&self, address: usize, advice: libc::c_int) {
        let range = address.max(self.start)..self.usable_end;
        if !range.is_empty() {
            // SAFETY: the range is this mapping's own.
            unsafe { libc::madvise(range.start as _, range.len(), advice) };
        }
    }
}

/// Takes the page faults for memory that is about to be written, in one go. Linux before 5.14 declines.
pub fn populate(range: Range<usize>) {
    // SAFETY: this advice changes no contents, and fails for addresses that are not usable.
    unsafe { libc::madvise(range.start as _, range.len(), libc::MADV_POPULATE_WRITE) };
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.reserved_end > self.start {
            // SAFETY: the range is this mapping's own, and it has lent no reference into it.
            unsafe { libc::munmap(self.start as _, self.reserved_end - self.start) };
        }
    }
}
