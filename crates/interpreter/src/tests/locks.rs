use minijvm_heap::{Global, Handle};

use super::attach;
use crate::Thread;
use crate::monitor_table::MonitorTable;
use crate::sync::{Wait, holds_lock, identity_hash, lock, notify, owner_of, unlock, wait};

fn new_object(thread: &Thread) -> Handle<'_> {
    thread.new_object(thread.registry().well_known().object).unwrap()
}

fn is_inflated(thread: &Thread, object: Handle) -> bool {
    thread.mutator().hold_still(|still| MonitorTable::lock_of(still.get(object)).inflated().is_some())
}

/// Runs `other` on a thread of its own while `own` runs, and waits for it.
fn beside(thread: &Thread, other: impl FnOnce(&Thread) + Send, own: impl FnOnce()) {
    std::thread::scope(|threads| {
        let other = threads.spawn(|| other(&attach()));
        own();
        thread.mutator().blocked(|| other.join()).unwrap();
    });
}

#[test]
fn a_lock_stays_thin_for_256_entries_and_counts_any_number() {
    let thread = attach();
    let object = new_object(&thread);
    for entries in 1..=3000 {
        lock(&thread, object);
        assert_eq!(is_inflated(&thread, object), entries > 256, "at {entries}");
    }
    for _ in 0..3000 {
        assert!(holds_lock(&thread, object));
        unlock(&thread, object).unwrap();
    }
    assert_eq!(owner_of(object), None);
}

#[test]
fn a_hash_survives_inflation_and_deflation_in_either_order() {
    let thread = attach();
    let (hashed_first, locked_first) = (new_object(&thread), new_object(&thread));
    let objects = [hashed_first, locked_first];
    let first_hash = identity_hash(&thread, hashed_first);
    objects.into_iter().for_each(|object| lock(&thread, object));
    let hashes = [first_hash, identity_hash(&thread, locked_first)];
    for is_held in [true, false] {
        thread.mutator().collect();
        assert_eq!(
            objects.map(|object| (is_inflated(&thread, object), holds_lock(&thread, object))),
            [(is_held, is_held); 2]
        );
        assert_eq!(objects.map(|object| identity_hash(&thread, object)), hashes);
        if is_held {
            objects.into_iter().for_each(|object| unlock(&thread, object).unwrap());
        }
    }
}

#[test]
fn a_thread_that_ends_leaves_no_lock_to_the_next_with_its_id() {
    let thread = attach();
    let objects = [new_object(&thread), new_object(&thread)];
    identity_hash(&thread, objects[1]);
    let shared = objects.map(Global::new);
    let leak =
        |other: &Thread| shared.iter().chain(&shared).for_each(|object| lock(other, object.handle(other.mutator())));
    beside(&thread, leak, || {});
    assert_eq!(objects.map(owner_of), [None, None]);
}

#[test]
fn a_notified_thread_wants_the_lock_from_that_instant() {
    let thread = attach();
    let object = new_object(&thread);
    let shared = Global::new(object);
    let waiter = |other: &Thread| {
        let object = shared.handle(other.mutator());
        lock(other, object);
        wait(other, object, None).and_then(|()| unlock(other, object)).unwrap();
    };
    let anyone = |is_it: fn(Wait, Handle) -> bool| {
        thread.stop_the_world(|all| all.iter().any(|other| is_it(other.waiting(), object)))
    };
    beside(&thread, waiter, || {
        while !anyone(|wait, ours| matches!(wait, Wait::Notification { object, .. } if object.same(ours))) {
            thread.mutator().blocked(std::thread::yield_now);
        }
        lock(&thread, object);
        notify(&thread, object, false).unwrap();
        let is_blocked = anyone(|wait, ours| matches!(wait, Wait::Monitor(object) if object.same(ours)));
        unlock(&thread, object).unwrap();
        assert!(is_blocked);
    });
}
