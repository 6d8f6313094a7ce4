//! `java.lang.ref`: what becomes of a reference object whose referent tracing did not reach.
//!
//! The collector links such references into the pending list through their `discovered` fields. The JDK's Reference
//! Handler thread takes the list and puts each on its queue.

use std::mem;
use std::sync::LazyLock;

use parking_lot::{Condvar, Mutex};

use crate::object::Slot;
use crate::{Handle, Mutator, Owner, Ref, Root, Strength};

static PENDING: LazyLock<Root> = LazyLock::new(|| Owner::permanent().root(None));
static PENDING_CHANGED: (Mutex<()>, Condvar) = (Mutex::new(()), Condvar::new());

pub fn has_pending_references() -> bool {
    PENDING.get().is_some()
}

impl Mutator {
    /// Blocks until the pending list has a reference.
    pub fn wait_for_pending_references(&self) {
        self.blocked(|| PENDING_CHANGED.1.wait_while(&mut PENDING_CHANGED.0.lock(), |()| !has_pending_references()));
    }

    /// Empties the pending list, and returns its head.
    pub fn take_pending_references(&self) -> Option<Handle> {
        let _guard = PENDING_CHANGED.0.lock();
        let head = PENDING.get();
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
    fn survivor(&self, object: Ref) -> Option<Ref>;
    /// Treats a slot as strong.
    fn keep(&mut self, slot: Slot);
    /// Reaches all that the objects reached so far lead to.
    fn trace(&mut self);
}

/// Reached references whose referents were not followed, by strength.
#[derive(Default)]
pub(super) struct Discovered([Vec<Ref>; 4]);

impl Discovered {
    /// Declines a final reference that has fired: it holds its referent strongly, for the finalizer.
    pub(super) fn add(&mut self, reference: Ref, strength: Strength) -> bool {
        let active = strength != Strength::Final || next_slot(reference).get().is_none();
        if active {
            self.0[strength as usize].push(reference);
        }
        active
    }
}

pub(super) fn referent_slot(reference: Ref) -> Slot {
    reference.slot(reference.shape().description().referent.into())
}

fn next_slot(reference: Ref) -> Slot {
    reference.slot(reference.shape().description().next.into())
}

/// Settles the discovered references, strongest first, once all that is strongly reachable has been traced.
pub(super) fn process(tracer: &mut impl Tracer) {
    loop {
        clear_unreached(tracer, Strength::Soft);
        clear_unreached(tracer, Strength::Weak);
        let finalizable = take_unreached(tracer, Strength::Final);
        if finalizable.is_empty() {
            break;
        }
        for reference in finalizable {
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
fn take_unreached(tracer: &mut impl Tracer, strength: Strength) -> Vec<Ref> {
    let mut references = mem::take(&mut tracer.discovered().0[strength as usize]);
    references.retain(|&reference| {
        let slot = referent_slot(reference);
        let survivor = slot.get().and_then(|referent| tracer.survivor(referent));
        survivor.inspect(|_| slot.set(survivor)).is_none()
    });
    references
}

fn clear_unreached(tracer: &mut impl Tracer, strength: Strength) {
    for reference in take_unreached(tracer, strength) {
        referent_slot(reference).set(None);
        make_pending(reference);
    }
}

fn make_pending(reference: Ref) {
    reference.set_ref(reference.shape().description().discovered.into(), PENDING.get());
    PENDING.set(Some(reference));
}

/// Makes the list's root now, since a collection holds the lock that making it needs.
pub(super) fn prepare() {
    LazyLock::force(&PENDING);
}
