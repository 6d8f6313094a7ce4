//! An allocator for programs that make many small blocks on few threads, as loading classes and translating do.
//!
//! Rust says how large a block is when it frees it, so a small block needs no header. Each thread keeps a list of free
//! blocks for each size, and cuts new ones from a chunk of its own. It takes a lock only to trade whole lists with the
//! other threads. Chunks and large blocks come from `malloc`. A chunk is never given back.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use crate::malloc;

/// Small blocks have this alignment, and sizes that are multiples of it.
const STEP: usize = 16;
const LARGEST: usize = 1024;
const SIZES: usize = LARGEST / STEP;
/// A thread's chunks double up to this size, so that one that allocates little holds little.
const LARGEST_CHUNK: usize = 32 << 10;
/// After it has freed this many bytes, a thread offers its lists to the others.
const ALLOWANCE: usize = 128 << 10;

pub struct SmallBlocks;

struct FreeBlock {
    next: *mut FreeBlock,
    /// In the first block of a shared list.
    next_list: *mut FreeBlock,
}

/// For each size, a stack of lists. They change only under [`TRADING`]; a look without it is a hint.
static SHARED: [AtomicPtr<FreeBlock>; SIZES] = [const { AtomicPtr::new(null_mut()) }; SIZES];
static TRADING: Mutex<()> = Mutex::new(());

struct Cache {
    lists: [Cell<*mut FreeBlock>; SIZES],
    unused: Cell<*mut u8>,
    unused_size: Cell<usize>,
    chunk_size: Cell<usize>,
    /// What is left of [`ALLOWANCE`]. It is zero until the thread has arranged to share its lists when it ends.
    allowance: Cell<usize>,
}

thread_local! {
    /// It has no destructor of Rust's, since those of other thread locals and of C code may free after that.
    static CACHE: Cache = const {
        Cache {
            lists: [const { Cell::new(null_mut()) }; SIZES],
            unused: Cell::new(null_mut()),
            unused_size: Cell::new(0),
            chunk_size: Cell::new(LARGEST),
            allowance: Cell::new(0),
        }
    };
}

/// Which list serves a block, if it is small.
#[inline(always)]
fn list_for(size: usize, align: usize) -> Option<usize> {
    Some(size.wrapping_sub(1) / STEP).filter(|&list| list < SIZES && align <= STEP)
}

fn block_size(list: usize) -> usize {
    (list + 1) * STEP
}

impl Cache {
    #[inline]
    fn take(&self, list: usize) -> *mut u8 {
        let mut block = self.lists[list].get();
        if block.is_null() && !SHARED[list].load(Relaxed).is_null() {
            block = self.take_shared(list);
        }
        if block.is_null() {
            return self.cut(block_size(list));
        }
        // SAFETY: the block is free, and only this thread's list leads to it.
        self.lists[list].set(unsafe { (*block).next });
        block.cast()
    }

    #[inline]
    fn cut(&self, size: usize) -> *mut u8 {
        if self.unused_size.get() < size && !self.start_chunk() {
            return null_mut();
        }
        self.unused_size.set(self.unused_size.get() - size);
        self.unused.replace(self.unused.get().wrapping_add(size))
    }

    #[cold]
    fn start_chunk(&self) -> bool {
        let size = LARGEST_CHUNK.min(2 * self.chunk_size.get());
        // SAFETY: `malloc` has no preconditions.
        let chunk = unsafe { libc::malloc(size) }.cast::<u8>();
        if chunk.is_null() {
            return false;
        }
        self.chunk_size.set(size);
        let rest = self.unused.replace(malloc::note_use(chunk, size));
        let rest_size = self.unused_size.replace(size);
        if let Some(list) = list_for(rest_size, STEP) {
            // SAFETY: the rest of the last chunk is unused, and is a multiple of the step.
            unsafe { self.put(list, rest) };
        }
        true
    }

    /// # Safety
    /// `block` has the size of that list, and nothing uses it.
    #[inline]
    unsafe fn put(&self, list: usize, block: *mut u8) {
        let block = block.cast::<FreeBlock>();
        // SAFETY: the caller's promise.
        unsafe { (*block).next = self.lists[list].replace(block) };
        match self.allowance.get().checked_sub(block_size(list)) {
            Some(left) => self.allowance.set(left),
            None => {
                self.share_lists();
                self.renew_allowance();
            }
        }
    }

    #[cold]
    fn take_shared(&self, list: usize) -> *mut FreeBlock {
        if self.allowance.get() == 0 {
            self.renew_allowance();
        }
        let _trading = TRADING.lock();
        let first = SHARED[list].load(Relaxed);
        // SAFETY: the lock gives this thread the shared lists.
        SHARED[list].store(unsafe { first.as_ref() }.map_or(null_mut(), |first| first.next_list), Relaxed);
        first
    }

    #[cold]
    fn share_lists(&self) {
        let _trading = TRADING.lock();
        for (own, shared) in self.lists.iter().zip(&SHARED).filter(|(own, _)| !own.get().is_null()) {
            let first = own.replace(null_mut());
            // SAFETY: the block is free, and no other thread sees it before the lock is released.
            unsafe { (*first).next_list = shared.load(Relaxed) };
            shared.store(first, Relaxed);
        }
    }

    /// Also has the thread share its lists when it ends. If it frees more after that, it comes here again.
    #[cold]
    fn renew_allowance(&self) {
        extern "C" fn end_thread(_: *mut c_void) {
            CACHE.with(|cache| {
                cache.share_lists();
                cache.allowance.set(0);
            });
        }
        static KEY: OnceLock<Option<libc::pthread_key_t>> = OnceLock::new();

        self.allowance.set(ALLOWANCE);
        let create = || {
            let mut key = 0;
            // SAFETY: the pointer is to a local.
            let status = unsafe { libc::pthread_key_create(&mut key, Some(end_thread)) };
            (status == 0).then_some(key)
        };
        if let Some(key) = *KEY.get_or_init(create) {
            // SAFETY: the key exists. Any value but null has its destructor called.
            unsafe { libc::pthread_setspecific(key, ptr::dangling()) };
        }
    }
}

// SAFETY: a small block is in one list or in use, and its layout always names the same list. The rest is `System`'s.
#[allow(clippy::undocumented_unsafe_blocks)]
unsafe impl GlobalAlloc for SmallBlocks {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match list_for(layout.size(), layout.align()) {
            Some(list) => CACHE.with(|cache| cache.take(list)),
            None => malloc::note_use(unsafe { System.alloc(layout) }, layout.size()),
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match list_for(layout.size(), layout.align()) {
            Some(list) => CACHE.with(|cache| unsafe { cache.put(list, block) }),
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if list_for(layout.size(), layout.align()).is_none() {
            return unsafe { System.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| list_for(size, layout.align())) {
            [None, None] => unsafe { System.realloc(block, layout, size) },
            [old, new] if old == new => block,
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    /// A block whose bytes all hold one value.
    struct Filled {
        address: usize,
        layout: Layout,
        value: u8,
    }

    #[allow(clippy::undocumented_unsafe_blocks)]
    impl Filled {
        fn new(size: usize, align: usize, value: u8) -> Filled {
            let layout = Layout::from_size_align(size, align).unwrap();
            let mut block = Filled { address: unsafe { SmallBlocks.alloc_zeroed(layout) } as usize, layout, value: 0 };
            block.check(size);
            block.fill(value);
            block
        }

        fn fill(&mut self, value: u8) {
            self.value = value;
            unsafe { (self.address as *mut u8).write_bytes(value, self.layout.size()) };
        }

        fn check(&self, size: usize) {
            assert!(self.address.is_multiple_of(self.layout.align()));
            let bytes = unsafe { std::slice::from_raw_parts(self.address as *const u8, size) };
            assert!(bytes.iter().all(|&byte| byte == self.value));
        }

        fn resize(&mut self, size: usize) {
            self.address = unsafe { SmallBlocks.realloc(self.address as _, self.layout, size) } as usize;
            self.check(size.min(self.layout.size()));
            self.layout = Layout::from_size_align(size, self.layout.align()).unwrap();
            self.fill(self.value);
        }

        fn free(self) {
            self.check(self.layout.size());
            unsafe { SmallBlocks.dealloc(self.address as _, self.layout) };
        }
    }

    #[test]
    fn blocks_stay_whole_as_threads_resize_and_free_each_others() {
        let (sender, receiver) = mpsc::sync_channel(500);
        let makers = [1, 2, 3].map(|seed| {
            let sender = sender.clone();
            let make = move |n: usize| Filled::new(1 + n * 37 * seed % 1200, 1 << (n % 7), (n + seed) as u8);
            thread::spawn(move || (0..20_000).for_each(|n| sender.send(make(n)).unwrap()))
        });
        drop(sender);
        for (n, mut block) in receiver.into_iter().enumerate() {
            block.resize(1 + n * 53 % 1200);
            block.free();
        }
        makers.into_iter().for_each(|maker| maker.join().unwrap());
    }

    #[test]
    fn what_a_thread_frees_is_used_again_after_it_ends() {
        let mut addresses = HashSet::new();
        for _ in 0..1000 {
            let work = || {
                let blocks: Vec<_> = (0..50).map(|n| Filled::new(24, 8, n)).collect();
                let addresses: Vec<_> = blocks.iter().map(|block| block.address).collect();
                blocks.into_iter().for_each(Filled::free);
                addresses
            };
            addresses.extend(thread::spawn(work).join().unwrap());
        }
        // The other test's blocks of this size may come by too.
        assert!(addresses.len() < 5000, "{} blocks for 50 at a time", addresses.len());
    }
}
