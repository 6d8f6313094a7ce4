//! The collector: which collection to run, and what it asks of the rest of the VM.
//!
//! A young collection copies the survivors out of eden (`scavenge`). A full one promotes all of those, marks the old
//! generation (`mark`) and slides it together (`compact`). Both stop the world and run on the thread that needed them.
//!
//! No work list grows with the shape of the heap: each is `bounded` with a fallback, or linked through objects.

mod bounded;
mod compact;
mod mark;
mod mark_bits;
mod references;
mod scavenge;
mod thread_roots;
mod verify;

use std::io::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use minijvm_sys::clock;
use parking_lot::{Mutex, MutexGuard};

pub(crate) use mark_bits::mark_tables;
pub use references::has_pending_references;

use crate::generations::{Claim, Generations, heap};
use crate::memory::{KIB, MIB};
use crate::object::Address;
use crate::safepoint::World;
use crate::statistics::COLLECTING;
use crate::{Cause, Collection, Mutator, Owner, WATCHER, metadata};
use scavenge::Tenuring;

/// What the VM holds outside the heap. Called with the world stopped; no method may allocate an object, block, or ask
/// for [`statistics`](crate::statistics).
///
/// # Safety
/// `visit` names every reference that is held outside the heap and its handles, and only such references.
pub unsafe trait Roots: Sync {
    /// Names every reference in frames and threads, and the owners of running methods. Handles need no naming.
    /// One collection may ask several times, so this must not look at what the slots hold.
    ///
    /// # Safety
    /// Only the collector calls it.
    unsafe fn visit(&self, visitor: &mut dyn Visitor);
    /// The same for a young collection and one thread, whose `mutator` this is. `update` tells whether a slot still holds
    /// a young object. A slot that doesn't may be left out until the thread writes it.
    ///
    /// # Safety
    /// Only the collector calls it.
    unsafe fn visit_young(&self, mutator: &Mutator, update: &mut dyn FnMut(*mut u64) -> bool);
    /// These owners died. Their shapes are freed when this returns, and their roots are already null.
    ///
    /// # Safety
    /// Only the collector calls it.
    unsafe fn unload(&self, dead: &[Owner]);
    /// Updates weak tables. `forward` gives an object's new address, or `None` if it died. Unless `full`, only young
    /// objects have moved or died. If `full`, no object is young, and each is still at its previous address.
    ///
    /// # Safety
    /// Only the collector calls it.
    unsafe fn sweep(&self, forward: &dyn Fn(Address) -> Option<Address>, full: bool);
    /// While `on`, a thread in a loop that never polls must come to a safepoint. It is asked only if one is late.
    fn trap_loops(&self, _on: bool) {}
}

pub trait Visitor {
    /// A slot that holds an object's address, or zero. Naming it twice does no harm.
    fn slot(&mut self, slot: *mut u64);
    fn owner(&mut self, owner: Owner);
}

/// Visits the 64-bit roots that belong to threads.
fn visit_threads(world: &World, visitor: &mut dyn Visitor) {
    // SAFETY: the world is stopped for a collection.
    unsafe { heap().roots.visit(visitor) };
    for mutator in world.mutators() {
        mutator.locals.visit(visitor);
    }
}

/// The same, but it passes over the owners.
fn for_each_thread_slot(world: &World, visit: impl FnMut(*mut u64)) {
    struct EachSlot<F>(F);
    impl<F: FnMut(*mut u64)> Visitor for EachSlot<F> {
        fn slot(&mut self, slot: *mut u64) {
            self.0(slot);
        }

        fn owner(&mut self, _: Owner) {}
    }
    visit_threads(world, &mut EachSlot(visit));
}

/// # Safety
/// The slot was named to a [`Visitor`] in this collection, so it holds null or an object, and its thread is stopped.
unsafe fn read_root(slot: *mut u64) -> Option<Address> {
    // SAFETY: the caller's promise.
    unsafe { Address::from_bits(*slot) }
}

/// # Safety
/// As for [`read_root`].
unsafe fn write_root(slot: *mut u64, object: Address) {
    // SAFETY: the caller's promise.
    unsafe { *slot = object.bits() }
}

#[derive(Clone, Copy)]
struct LastYoung {
    end: Instant,
    most_survived: bool,
}

static LAST_YOUNG: Mutex<Option<LastYoung>> = Mutex::new(None);

pub(crate) struct Collector<'a> {
    world: &'a World<'a>,
    generations: MutexGuard<'static, Generations>,
    cause: Cause,
}

impl<'a> Collector<'a> {
    pub(crate) fn stop_world(world: &'a World<'a>, cause: Cause) -> Self {
        world.stop();
        Collector { world, generations: heap().generations.lock(), cause }
    }

    /// Does whatever it takes to claim this memory. `None` means that the heap is full.
    pub(crate) fn make_room(&mut self, size: usize, wanted: usize) -> Option<Claim> {
        let born_old = if self.generations.is_large(size) { size } else { 0 };
        let full_is_due =
            |this: &Self| this.generations.full_collection_is_due(born_old) || metadata::wants_collection();
        if !full_is_due(self) {
            self.young();
            if !full_is_due(self)
                && let Some(claim) = self.claim(size, wanted)
            {
                return Some(claim);
            }
        }
        let kept_soft_references = self.full(false);
        let claim = self.claim(size, wanted);
        if claim.is_some() || !kept_soft_references {
            return claim;
        }
        self.full(true);
        self.claim(size, wanted)
    }

    /// A collection must leave a margin, or a nearly full heap would be collected without end. The margin stays
    /// usable, so the program can still handle its `OutOfMemoryError`.
    fn claim(&mut self, size: usize, wanted: usize) -> Option<Claim> {
        let margin = (self.generations.record.max / 64).min(16 * MIB);
        if self.generations.room() < size + margin { None } else { self.generations.claim(size, wanted) }
    }

    pub(crate) fn young(&mut self) {
        let mut last = LAST_YOUNG.lock();
        let (start, busy_at_start) = (Instant::now(), clock::own_cpu_time());
        let (eden_used, used) = (self.generations.eden.used().len(), self.generations.used());
        // While a program builds long-lived data, a stay in the survivor space would only copy it twice.
        let tenuring =
            if last.is_some_and(|last| last.most_survived) { Tenuring::All } else { Tenuring::SecondSurvival };
        self.observed(false, |this| scavenge::run(this.world, &mut this.generations, tenuring));
        let end = Instant::now();
        // Only the time on a processor counts, so that a busy machine does not make pauses look long.
        let pause = (end - start).min(clock::own_cpu_time().saturating_sub(busy_at_start));
        let most_survived = used - self.generations.used() < eden_used / 4;
        if let Some(previous) = last.replace(LastYoung { end, most_survived })
            && eden_used > self.generations.eden_size / 2
        {
            self.generations.resize_eden(pause, start - previous.end);
        }
    }

    /// Returns whether soft references kept anything alive.
    pub(crate) fn full(&mut self, clear_soft: bool) -> bool {
        self.observed(true, |this| {
            scavenge::run(this.world, &mut this.generations, Tenuring::All);
            let mut marking = mark::run(this.world, clear_soft);
            compact::run(this.world, &mut this.generations, &mut marking);
            if !marking.dead_owners.is_empty() {
                // SAFETY: the world is stopped for a collection.
                unsafe { heap().roots.unload(&marking.dead_owners) };
            }
            // SAFETY: no reachable object or frame names these owners, and the VM has let go of them.
            unsafe { metadata::STORE.lock().free(&marking.dead_owners, this.generations.used()) };
            this.generations.resize_old();
            marking.kept_soft_references
        })
    }

    fn verify_if_asked(&self) {
        if heap().config.verify {
            verify::run(self.world, &self.generations);
        }
    }

    /// Runs a collection between the checks and reports that the settings ask for.
    fn observed<T>(&mut self, is_full: bool, collect: impl FnOnce(&mut Self) -> T) -> T {
        self.verify_if_asked();
        let (start, before) = (Instant::now(), self.generations.statistics());
        let announce = |is_on| COLLECTING.with(|kinds| kinds[usize::from(is_full)].store(is_on, Relaxed));
        announce(true);
        let result = collect(self);
        announce(false);
        let (pause, record) = (start.elapsed(), &mut self.generations.record);
        let pauses = if is_full { &mut record.full_collections } else { &mut record.young_collections };
        pauses.add(pause);
        let after = self.generations.statistics();
        let collection = Collection { is_full, cause: self.cause, start, pause, before, after };
        self.generations.last_collections[usize::from(is_full)] = Some(collection);
        if let Some(watcher) = WATCHER.get() {
            watcher.collected(&collection);
        }
        print_if_asked(&collection);
        self.verify_if_asked();
        references::announce_pending();
        result
    }
}

fn print_if_asked(&Collection { is_full, pause, before, after, .. }: &Collection) {
    let verbose = heap().config.verbose.load(Relaxed);
    if !verbose && !log::log_enabled!(log::Level::Debug) {
        return;
    }
    let kind = if is_full { "Full" } else { "Young" };
    let number = before.young_collections.count + before.full_collections.count;
    let [was_used, used, committed] = [before.used(), after.used(), after.committed()].map(|bytes| bytes / KIB);
    let milliseconds = pause.as_secs_f64() * 1e3;
    let line = format!("GC({number}) Pause {kind} {was_used}K->{used}K({committed}K) {milliseconds:.3}ms");
    log::debug!("{line}");
    if verbose {
        // A closed output is no reason to stop the program.
        let _ = writeln!(io::stdout(), "[gc] {line}");
    }
}
