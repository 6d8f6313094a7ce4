//! Making objects: a bump in the thread's own buffer, or else a new buffer, or else a collection.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::collector::Collector;
use crate::generations::heap;
use crate::memory::KIB;
use crate::object::{Address, array_size};
use crate::shape::Form;
use crate::{Cause, Handle, LENGTH_OFFSET, Mutator, Ref, SECOND_SHAPE_OFFSET, Shape, metadata, report_usage};

/// Buffers start small, for programs with thousands of threads. The largest is still in cache once it is zeroed.
const BUFFER_SIZES: Range<usize> = KIB..32 * KIB;
/// Under stress, one collection in this many is a full one.
const STRESS_FULL_PERIOD: usize = 16;

/// The heap is full of reachable objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Java heap space")]
pub struct OutOfMemory;

/// Zeroed memory in eden that one thread allocates from.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Buffer {
    top: Cell<usize>,
    end: Cell<usize>,
    size: Cell<usize>,
    /// The bytes of all the objects that the thread has made, plus the room that is left here.
    claimed: Cell<usize>,
}

impl Buffer {
    fn room(&self) -> usize {
        self.end.get() - self.top.get()
    }

    fn replace(&self, memory: Range<usize>) {
        self.claimed.set(self.claimed.get() - self.room() + memory.len());
        self.top.set(memory.start);
        self.end.set(memory.end);
    }

    pub(crate) fn retire(&self) {
        self.replace(0..0);
        self.size.set(self.size.get() / 2);
    }

    fn next_size(&self) -> usize {
        self.size.set((self.size.get() * 2).clamp(BUFFER_SIZES.start, BUFFER_SIZES.end));
        self.size.get()
    }
}

#[inline(always)]
fn give_header(address: usize, shape: Shape) -> Address {
    let object = Ref::at(address);
    object.write(0, u64::from(shape.bits()));
    object
}

impl Mutator {
    /// A zeroed object of `size` bytes, a multiple of 8, if the buffer has room. Never a safepoint.
    #[inline(always)]
    pub(crate) fn bump(&self, shape: Shape, size: usize) -> Option<Address> {
        let start = self.buffer.top.get();
        let end = start.wrapping_add(size);
        if end > self.buffer.end.get() {
            return None;
        }
        self.buffer.top.set(end);
        Some(give_header(start, shape))
    }

    /// Gives the buffer room for `size` bytes, unless that takes a collection. Never a safepoint.
    #[inline]
    pub(crate) fn make_room(&self, size: usize) {
        if self.buffer.room() < size {
            self.refill(size);
        }
    }

    #[cold]
    fn refill(&self, size: usize) {
        let mut generations = heap().generations.lock();
        let is_plain = heap().config.stress == 0 && !generations.is_large(size) && !metadata::wants_collection();
        if is_plain && let Some(claim) = generations.claim(size, size + self.buffer.next_size()) {
            drop(generations);
            self.buffer.replace(claim.zeroed());
        }
    }

    #[inline]
    pub fn new_instance(&self, shape: Shape) -> Result<Handle<'_>, OutOfMemory> {
        assert!(shape.size() != 0, "the shape of an instance");
        Ok(self.handle(self.allocate(shape, shape.size())?))
    }

    #[inline]
    pub fn new_array(&self, shape: Shape, length: usize) -> Result<Handle<'_>, OutOfMemory> {
        assert!(shape.element_size() != 0, "the shape of an array");
        let stored_length = i32::try_from(length).map_err(|_| OutOfMemory)?;
        let array = self.allocate(shape, array_size(shape.element_size(), length))?;
        array.write(LENGTH_OFFSET, stored_length);
        Ok(self.handle(array))
    }

    /// An object of an extended `shape`, which `second` lays out. One with the permanent owner may use the reserve.
    pub fn new_extended(&self, shape: Shape, second: Shape) -> Result<Handle<'_>, OutOfMemory> {
        assert!(shape.form() == Form::Extended && second.form() == Form::Instance);
        let scope = self.scope();
        self.keep_alive(second.owner());
        let object = match self.allocate(shape, second.size()) {
            Err(OutOfMemory) if second.owner().is_permanent() => self.allocate_from_reserve(shape, second.size())?,
            outcome => outcome?,
        };
        object.write(SECOND_SHAPE_OFFSET, second.bits());
        drop(scope);
        Ok(self.handle(object))
    }

    /// A shallow copy, unlocked and with no identity hash yet.
    pub fn clone_object(&self, original: Handle) -> Result<Handle<'_>, OutOfMemory> {
        let size = original.now().size();
        let copy = self.allocate(original.shape(), size)?;
        original.now().copy_contents(copy, size);
        Ok(self.handle(copy))
    }

    /// The size of all the objects that this thread has made.
    pub fn allocated_bytes(&self) -> usize {
        self.buffer.claimed.get() - self.buffer.room()
    }

    /// Collects the whole heap, as `System.gc` asks.
    pub fn collect(&self) {
        Collector::stop_world(&self.claim_world(), Cause::Request).full(false);
    }

    #[inline]
    fn allocate(&self, shape: Shape, size: usize) -> Result<Address, OutOfMemory> {
        if cfg!(debug_assertions) {
            self.allow_safepoint();
        }
        self.bump(shape, size).map_or_else(|| self.allocate_slowly(shape, size), Ok)
    }

    #[cold]
    fn allocate_slowly(&self, shape: Shape, size: usize) -> Result<Address, OutOfMemory> {
        let _scope = self.scope();
        self.keep_alive(shape.owner());
        let stress = heap().config.stress;
        if stress != 0 {
            self.apply_stress(stress);
        }
        // An object that would waste much of a buffer gets memory of its own. So does each one under stress, which
        // keeps the buffer empty and brings every allocation here.
        let alone = stress != 0 || size > BUFFER_SIZES.end / 8;
        let memory = self.claim(size, if alone { size } else { size + self.buffer.next_size() })?;
        self.buffer.claimed.set(self.buffer.claimed.get() + size);
        if alone {
            // It may have been born old.
            report_usage();
        } else {
            self.buffer.replace(memory.start + size..memory.end);
        }
        Ok(give_header(memory.start, shape))
    }

    #[cold]
    fn allocate_from_reserve(&self, shape: Shape, size: usize) -> Result<Address, OutOfMemory> {
        let claim = heap().generations.lock().claim_with_reserve(size).ok_or(OutOfMemory)?;
        self.buffer.claimed.set(self.buffer.claimed.get() + size);
        Ok(give_header(claim.zeroed().start, shape))
    }

    fn claim(&self, size: usize, wanted: usize) -> Result<Range<usize>, OutOfMemory> {
        let without_collecting = || {
            let mut generations = heap().generations.lock();
            let full_is_due = generations.is_large(size) && generations.full_collection_is_due(size);
            if full_is_due || metadata::wants_collection() { None } else { generations.claim(size, wanted) }
        };
        let claim = without_collecting().or_else(|| {
            let world = self.claim_world();
            // Another thread may have collected while this one waited for its turn.
            without_collecting().or_else(|| Collector::stop_world(&world, Cause::Allocation).make_room(size, wanted))
        });
        Ok(claim.ok_or(OutOfMemory)?.zeroed())
    }

    fn apply_stress(&self, period: usize) {
        static CHANCES: AtomicUsize = AtomicUsize::new(1);
        let chance = CHANCES.fetch_add(1, Relaxed);
        if chance.is_multiple_of(period.saturating_mul(STRESS_FULL_PERIOD)) {
            Collector::stop_world(&self.claim_world(), Cause::Allocation).full(false);
        } else if chance.is_multiple_of(period) {
            Collector::stop_world(&self.claim_world(), Cause::Allocation).young();
        }
    }
}
