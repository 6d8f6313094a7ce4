//! The C library's allocator: its settings, and blocks that C code may own.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{limits, mapping, spare_core};

const HUGE_PAGE: usize = 2 << 20;
/// The boot fills the arena about up to these offsets, and a short run ends among them, where a huge page would be
/// mostly waste. Small pages come in batches of this size.
const SMALL_PAGES: Range<usize> = 2 * HUGE_PAGE..4 * HUGE_PAGE;
const BATCH: usize = 128 << 10;
/// How much is mapped ahead, in bytes. Only the huge pages that get used become resident.
const RESERVE: i32 = 64 << 20;
/// More than the arena has to spare at start, and less than `malloc` would map on its own.
const PROBE: usize = 512 << 10;
const MAP_FROM: i32 = 1 << 20;

// Where the arena's huge pages start, the first page that is not resident yet, and where they end. All are only hints.
static HUGE_PAGES_START: AtomicUsize = AtomicUsize::new(0);
static NEXT_PAGE: AtomicUsize = AtomicUsize::new(0);
static HUGE_PAGES_END: AtomicUsize = AtomicUsize::new(0);

/// By default `malloc` reserves 64 MiB of addresses for each of up to eight arenas per core.
pub fn use_one_arena() {
    // SAFETY: `mallopt` has no preconditions.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}

/// Gives the system the pages of large blocks that have been freed, which `malloc` would keep for the next.
pub fn give_back() {
    // SAFETY: `malloc_trim` has no preconditions.
    unsafe { libc::malloc_trim(0) };
}

/// Sets `malloc` up for megabytes of small blocks that are made in a hurry and mostly kept.
///
/// Left alone, glibc gives each thread an arena that grows by one system call and one page fault per 4 KiB. One shared
/// arena on huge pages needs neither. Where the system has no huge pages, this only saves the system calls.
///
/// It has its full effect only before any thread starts.
pub fn use_huge_pages() {
    use_one_arena();
    let reserve = if limits::address_space().is_some() { RESERVE / 2 } else { RESERVE };
    // SAFETY: these calls change how `malloc` grows. The advice is given only for memory that it has just mapped.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MAP_FROM);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * reserve);
        libc::mallopt(libc::M_TOP_PAD, reserve);
        let probe = std::hint::black_box(libc::malloc(PROBE)) as usize;
        libc::mallopt(libc::M_TOP_PAD, MAP_FROM);

        // A huge page must be untouched, so the arena skips to the next boundary. The skipped block is never used.
        let (top, end) = (probe + PROBE, libc::sbrk(0) as usize);
        let boundary = (top + 4096).next_multiple_of(HUGE_PAGE);
        if (boundary..boundary + reserve as usize).contains(&end)
            && libc::madvise(boundary as _, end - boundary, libc::MADV_HUGEPAGE) == 0
        {
            libc::madvise((boundary + SMALL_PAGES.start) as _, SMALL_PAGES.len(), libc::MADV_NOHUGEPAGE);
            std::hint::black_box(libc::malloc(boundary - top));
            HUGE_PAGES_START.store(boundary, Relaxed);
            NEXT_PAGE.store(boundary + HUGE_PAGE, Relaxed);
            HUGE_PAGES_END.store(end - end % HUGE_PAGE, Relaxed);
        }
    }
}

/// Passes on a new block. If it comes near the arena's next pages, they are faulted in ahead of their use.
pub(crate) fn note_use(block: *mut u8, size: usize) -> *mut u8 {
    let (start, next) = (HUGE_PAGES_START.load(Relaxed), NEXT_PAGE.load(Relaxed));
    // The more the process holds, the less it matters if a page is never used.
    let lead = (next.saturating_sub(start + SMALL_PAGES.end) / 16).min(HUGE_PAGE / 2);
    let ahead = block.addr() + size + lead;
    if (next..HUGE_PAGES_END.load(Relaxed)).contains(&ahead) {
        let step = if SMALL_PAGES.contains(&(ahead - start)) { BATCH } else { HUGE_PAGE };
        let page = ahead - ahead % step;
        NEXT_PAGE.store(page + step, Relaxed);
        if step == BATCH { mapping::populate(page..page + BATCH) } else { spare_core::populate(page..page + 1) }
    }
    block
}

/// A block of `count` zeroed values, or null if there is no memory.
pub fn allocate_zeroed<T>(count: usize) -> *mut T {
    const { assert!(align_of::<T>() <= align_of::<libc::max_align_t>()) };
    // SAFETY: `calloc` has no preconditions.
    unsafe { libc::calloc(count, size_of::<T>()).cast() }
}

/// The block's new address, or null if there is no memory. A null `block` allocates.
///
/// # Safety
/// As for [`free`].
pub unsafe fn reallocate(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller's promise.
    unsafe { libc::realloc(block, size) }
}

/// # Safety
/// `block` is null, or came from `malloc` and is not used again.
pub unsafe fn free(block: *mut c_void) {
    // SAFETY: the caller's promise.
    unsafe { libc::free(block) }
}
