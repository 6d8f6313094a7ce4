//! Where monitors live: inflation hands one to an object, and collections take it back.

use std::alloc::{Layout, alloc_zeroed, handle_alloc_error};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::{mem, ptr};

use minijvm_heap::Ref;
use parking_lot::Mutex;

use super::lock_word::{self, LockWord};
use super::monitor::Monitor;

const CHUNK: usize = 1 << 14;
/// Enough chunks for any index that a lock word can hold. Chunks never move and are never freed.
static CHUNKS: [AtomicPtr<Monitor>; 1 << 16] = [const { AtomicPtr::new(ptr::null_mut()) }; 1 << 16];

#[inline(always)]
pub(super) fn monitor(index: u32) -> &'static Monitor {
    let chunk = CHUNKS[index as usize / CHUNK % CHUNKS.len()].load(Acquire);
    // SAFETY: an index is handed out only once its chunk exists.
    unsafe { &*chunk.add(index as usize % CHUNK) }
}

/// The monitors in use. They do not keep their objects alive.
#[derive(Default)]
pub(crate) struct Monitors(Mutex<Table>);

#[derive(Default)]
struct Table {
    /// Each monitor with its object, by that object's generation.
    young: Vec<(u32, Ref)>,
    old: Vec<(u32, Ref)>,
    free: Vec<u32>,
    /// How many indexes have ever been handed out.
    count: u32,
}

impl Table {
    fn allocate(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            let index = self.count as usize;
            if index.is_multiple_of(CHUNK) {
                let layout = Layout::new::<[Monitor; CHUNK]>();
                // SAFETY: the layout is not empty, and a monitor is valid when all zero.
                let chunk = unsafe { alloc_zeroed(layout) };
                if chunk.is_null() {
                    handle_alloc_error(layout);
                }
                CHUNKS[index / CHUNK].store(chunk.cast(), Release);
            }
            self.count += 1;
            index as u32
        })
    }

    fn track(&mut self, index: u32, object: Ref) {
        if object.is_young() { &mut self.young } else { &mut self.old }.push((index, object));
    }

    fn free(&mut self, index: u32) {
        monitor(index).reset();
        self.free.push(index);
    }
}

impl Monitors {
    /// The monitor of `object`, which takes over its thin lock or hash if it has none yet. Any thread may do this to
    /// any object: an owner changes a thin word only by compare-and-swap, so it notices.
    #[inline]
    pub(super) fn inflate(&self, object: Ref) -> &'static Monitor {
        match lock_word::decode(object.lock_word().load(Acquire)) {
            LockWord::Inflated(monitor) => monitor,
            _ => self.attach_monitor(object),
        }
    }

    #[cold]
    fn attach_monitor(&self, object: Ref) -> &'static Monitor {
        let mut table = self.0.lock();
        loop {
            let word = object.lock_word().load(Acquire);
            let (state, hash) = match lock_word::decode(word) {
                LockWord::Inflated(monitor) => return monitor,
                LockWord::Neutral | LockWord::Thin(_) => (word, 0),
                LockWord::Hashed(hash) => (lock_word::NEUTRAL, hash),
            };
            let index = table.allocate();
            monitor(index).state.store(state, Relaxed);
            monitor(index).hash.store(hash, Relaxed);
            if object.lock_word().compare_exchange(word, lock_word::inflated(index), AcqRel, Relaxed).is_ok() {
                table.track(index, object);
                return monitor(index);
            }
            table.free(index);
        }
    }

    /// Frees the monitors of dead objects. A full collection also deflates those that are idle.
    pub(crate) fn sweep(&self, forward: &dyn Fn(Ref) -> Option<Ref>, full: bool) {
        let mut table = self.0.lock();
        // The young generation is empty when a full collection sweeps.
        for (index, object) in mem::take(if full { &mut table.old } else { &mut table.young }) {
            match forward(object) {
                Some(_) if full && monitor(index).is_idle() => {
                    object.lock_word().store(lock_word::hashed(monitor(index).hash.load(Relaxed)), Relaxed);
                    table.free(index);
                }
                Some(moved) => table.track(index, moved),
                None => table.free(index),
            }
        }
    }
}
