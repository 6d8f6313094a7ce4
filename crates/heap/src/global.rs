//! Strong and weak references that belong to no thread.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::atomic::{
    AtomicU64,
    Ordering::{Acquire, Relaxed, Release},
};

use parking_lot::Mutex;

use crate::object::Address;
use crate::{Handle, Mutator, Ref};

type Cell = &'static AtomicU64;

pub(crate) static STRONG: Mutex<Table> = Mutex::new(Table::new());
pub(crate) static WEAK: Mutex<Table> = Mutex::new(Table::new());

/// Cells that never move. A free one holds zero.
pub(crate) struct Table {
    chunks: Vec<&'static [AtomicU64]>,
    free: Vec<Cell>,
    /// The cells that a young collection must visit. One that was freed and used again may be listed twice.
    young: Vec<Cell>,
}

impl Table {
    const fn new() -> Table {
        Table { chunks: Vec::new(), free: Vec::new(), young: Vec::new() }
    }

    fn add(&mut self, object: Ref) -> Cell {
        let cell = self.free.pop().unwrap_or_else(|| {
            let chunk: &[AtomicU64] = Box::leak(Box::new([const { AtomicU64::new(0) }; 256]));
            self.chunks.push(chunk);
            self.free.extend(&chunk[1..]);
            &chunk[0]
        });
        self.store(cell, object);
        cell
    }

    fn store(&mut self, cell: Cell, object: Ref) {
        cell.store(object.bits(), Release);
        if object.is_young() {
            self.young.push(cell);
        }
    }

    fn remove(&mut self, cell: Cell) {
        cell.store(0, Relaxed);
        self.young.pop_if(|last| std::ptr::eq(*last, cell));
        self.free.push(cell);
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = Address> {
        self.chunks.iter().copied().flatten().filter_map(referent)
    }

    /// Replaces each young referent by what `update` makes of it.
    pub(crate) fn update_young(&mut self, mut update: impl FnMut(Address) -> Option<Address>) {
        self.young.retain(|cell| replace(cell, &mut update).is_some_and(Ref::is_young));
    }

    /// Replaces each referent by what `update` makes of it.
    pub(crate) fn update_all(&mut self, mut update: impl FnMut(Address) -> Option<Address>) {
        for cell in self.chunks.iter().copied().flatten() {
            replace(cell, &mut update);
        }
    }
}

fn referent(cell: Cell) -> Option<Address> {
    // SAFETY: the collector keeps every cell current.
    unsafe { Ref::from_bits(cell.load(Acquire)) }
}

fn replace(cell: Cell, update: impl FnOnce(Address) -> Option<Address>) -> Option<Address> {
    let updated = update(referent(cell)?);
    cell.store(updated.map_or(0, Ref::bits), Relaxed);
    updated
}

/// Keeps an object alive until dropped.
#[derive(Debug)]
pub struct Global(Cell);

impl Global {
    pub fn new(object: Handle) -> Global {
        Global(STRONG.lock().add(object.now()))
    }

    /// Keeps `object` in place of the present one. Handles from `self` change with it.
    pub fn set(&self, object: Handle) {
        STRONG.lock().store(self.0, object.now());
    }

    /// Only a running thread may touch objects, and the mutator shows that this is one.
    #[inline]
    pub fn handle<'a>(&'a self, _: &'a Mutator) -> Handle<'a> {
        Handle::new(NonNull::from(self.0).cast())
    }
}

/// Names an object without keeping it alive. It is cleared when a phantom reference would be, as JNI asks.
#[derive(Debug)]
pub struct Weak(Cell);

impl Weak {
    pub fn new(object: Handle) -> Weak {
        Weak(WEAK.lock().add(object.now()))
    }

    #[inline]
    pub(crate) fn now(&self) -> Option<Address> {
        referent(self.0)
    }

    pub fn is_cleared(&self) -> bool {
        self.now().is_none()
    }

    pub fn refers_to(&self, object: Handle) -> bool {
        self.now() == Some(object.now())
    }

    pub fn upgrade<'a>(&self, mutator: &'a Mutator) -> Option<Handle<'a>> {
        self.now().map(|object| mutator.handle(object))
    }
}

/// Adds to a list of weak entries. Dead ones go only when it would grow, so that a run of additions takes linear time.
pub fn push_pruning<T>(list: &mut Vec<T>, entry: T, is_dead: impl Fn(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(|other| !is_dead(other));
        list.reserve(list.len());
    }
    list.push(entry);
}

macro_rules! owns_cell {
    ($name:ident, $table:ident) => {
        impl $name {
            /// The address of the slot, which stays allocated until `from_raw` takes it back.
            pub fn into_raw(self) -> *mut u64 {
                ManuallyDrop::new(self).0.as_ptr()
            }

            /// # Safety
            /// `slot` came from `into_raw` of this type, and is taken back only once.
            pub unsafe fn from_raw(slot: *mut u64) -> $name {
                // SAFETY: cells are never deallocated.
                $name(unsafe { AtomicU64::from_ptr(slot) })
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                $table.lock().remove(self.0);
            }
        }
    };
}

owns_cell!(Global, STRONG);
owns_cell!(Weak, WEAK);
