//! `java.lang.ref`: what becomes of a reference object whose referent tracing did not reach.
//!
//! The collector links such references into the pending list through their `discovered` fields. The JDK's Reference
//! Handler thread takes the list and puts each on its queue. Until a reference is pending that field is free, so a
//! collection links its own lists through it too.

use std::mem;
use std::sync::LazyLock;

use parking_lot::{Condvar, Mutex};

use crate::object::{Address, Slot};
use crate::{Handle, Mutator, Owner, Root, Strength};

static PENDING: LazyLock<Root> = LazyLock::new(|| Owner::permanent().root(None));
static PENDING_CHANGED: (Mutex<()>, Condvar) = (Mutex::new(()), Condvar::new());

pub fn has_pending_references() -> bool {
    PENDING.now().is_some()
}

impl Mutator {
    /// Blocks until the pending list has a reference.
    pub fn wait_for_pending_references(&self) {
        self.blocked(|| PENDING_CHANGED.1.wait_while(&mut PENDING_CHANGED.0.lock(), |()| !has_pending_references()));
    }

    /// Empties the pending list, and returns its head.
    pub fn take_pending_references(&self) -> Option<Handle<'_>> {
        let _guard = PENDING_CHANGED.0.lock();
        let head = PENDING.now();
        PENDING.set(None);
        head.map(|head| self.handle(head))
    }
}

pub(super) fn announce_pending() {
    if has_pending_references() {
        let _guard = PENDING_CHANGED.0.lock();
        PENDING_CHANGED.1.notify_all();
    }
}

/// What reference processing needs of either collection.
pub(super) trait Tracer {
    fn discovered(&mut self) -> &mut Discovered;
    /// The object's address now, if it has been reached.
    fn survivor(&self, object: Address) -> Option<Address>;
    /// Treats a slot as strong.
    fn keep(&mut self, slot: Slot);
    /// Reaches all that the objects reached so far lead to.
    fn trace(&mut self);
}

/// References in the order of their discovery, linked through their `discovered` fields. They have been scanned, so
/// tracing never follows a link, and the links are gone before the collection ends.
#[derive(Default)]
struct List {
    first: Option<Address>,
    last: Option<Address>,
}

impl List {
    fn push(&mut self, reference: Address) {
        match self.last {
            Some(last) => discovered_slot(last).set_without_barrier(Some(reference)),
            None => self.first = Some(reference),
        }
        self.last = Some(reference);
    }

    fn pop(&mut self) -> Option<Address> {
        let reference = self.first?;
        let link = discovered_slot(reference);
        self.first = link.get();
        link.set_without_barrier(None);
        if self.first.is_none() {
            self.last = None;
        }
        Some(reference)
    }
}

/// Reached references whose referents were not followed, by strength.
#[derive(Default)]
pub(super) struct Discovered([List; 4]);

impl Discovered {
    /// Declines a reference that is linked into the pending list. Also declines a final reference that has fired: it
    /// holds its referent strongly, for the finalizer.
    pub(super) fn add(&mut self, reference: Address, strength: Strength) -> bool {
        let is_linked = discovered_slot(reference).get().is_some();
        let has_fired = strength == Strength::Final && next_slot(reference).get().is_some();
        if is_linked || has_fired {
            return false;
        }
        self.0[strength as usize].push(reference);
        true
    }
}

fn discovered_slot(reference: Address) -> Slot {
    reference.slot(reference.shape().description().discovered.into())
}

pub(super) fn referent_slot(reference: Address) -> Slot {
    reference.slot(reference.shape().description().referent.into())
}

fn next_slot(reference: Address) -> Slot {
    reference.slot(reference.shape().description().next.into())
}

/// Settles the discovered references, strongest first, once all that is strongly reachable has been traced.
pub(super) fn process(tracer: &mut impl Tracer) {
    loop {
        clear_unreached(tracer, Strength::Soft);
        clear_unreached(tracer, Strength::Weak);
        let mut finalizable = take_unreached(tracer, Strength::Final);
        if finalizable.first.is_none() {
            break;
        }
        while let Some(reference) = finalizable.pop() {
            tracer.keep(referent_slot(reference));
            next_slot(reference).set(Some(reference));
            make_pending(reference);
        }
        // What finalizers can reach lives on, and may hold more references.
        tracer.trace();
    }
    clear_unreached(tracer, Strength::Phantom);
}

/// Takes the discovered references of one strength. Updates those whose referents survive, and returns the others.
fn take_unreached(tracer: &mut impl Tracer, strength: Strength) -> List {
    let mut discovered = mem::take(&mut tracer.discovered().0[strength as usize]);
    let mut unreached = List::default();
    while let Some(reference) = discovered.pop() {
        let slot = referent_slot(reference);
        match slot.get().and_then(|referent| tracer.survivor(referent)) {
            Some(survivor) => slot.set(Some(survivor)),
            None => unreached.push(reference),
        }
    }
    unreached
}

fn clear_unreached(tracer: &mut impl Tracer, strength: Strength) {
    let mut unreached = take_unreached(tracer, strength);
    while let Some(reference) = unreached.pop() {
        referent_slot(reference).set(None);
        make_pending(reference);
    }
}

fn make_pending(reference: Address) {
    discovered_slot(reference).set(PENDING.now());
    PENDING.slot().set(Some(reference));
}

/// Makes the list's root now, since a collection holds the lock that making it needs.
pub(super) fn prepare() {
    LazyLock::force(&PENDING);
}
