//! Sets `malloc` up for class metadata: megabytes of small blocks that are made in a hurry and mostly kept.
//!
//! Left alone, glibc gives the VM's thread an arena that grows by one system call and one page fault per 4 KiB, and
//! those are a large part of a short run. One shared arena on huge pages needs neither.

const HUGE_PAGE: usize = 2 << 20;
/// How much is mapped ahead, in bytes. Only the huge pages that get used become resident.
const RESERVE: i32 = 32 << 20;
/// More than the arena has to spare at start, and less than `malloc` would map on its own.
const PROBE: usize = 512 << 10;
const MAP_FROM: i32 = 1 << 20;

/// Call it before starting any thread. Where the system has no huge pages, it only saves the system calls.
pub fn prepare() {
    // SAFETY: these calls change how `malloc` grows. The advice is given only for memory that it has just mapped.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, MAP_FROM);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * RESERVE);
        libc::mallopt(libc::M_TOP_PAD, RESERVE);
        let probe = std::hint::black_box(libc::malloc(PROBE)) as usize;
        libc::mallopt(libc::M_TOP_PAD, MAP_FROM);

        // A huge page must be untouched, so the arena skips to the next boundary. The skipped block is never used.
        let (top, end) = (probe + PROBE, libc::sbrk(0) as usize);
        let boundary = (top + 4096).next_multiple_of(HUGE_PAGE);
        if (boundary..boundary + RESERVE as usize).contains(&end)
            && libc::madvise(boundary as _, end - boundary, libc::MADV_HUGEPAGE) == 0
        {
            std::hint::black_box(libc::malloc(boundary - top));
        }
    }
}
