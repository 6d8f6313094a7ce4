//! Threads lock, hash and inflate one object, and park.

use std::sync::atomic::Ordering::Relaxed;

use crate::locks::{Lock, Monitor, Monitors, NOTIFIED, PERMIT, Parker};
use crate::sync::{AtomicU32, Mutex};
use crate::{Plain, explore, race};

#[derive(Default)]
struct Object {
    word: AtomicU32,
    /// One for each thread to offer, so that no lock of the table orders the threads.
    monitors: [Monitor; 3],
    field: Plain,
    /// The hashes that threads were given. The checker does not see these.
    hashes: std::sync::Mutex<Vec<u32>>,
}

#[derive(Clone, Copy)]
struct Table<'a>(&'a Object, u32);

impl<'a> Monitors<'a> for Table<'a> {
    fn get(self, index: u32) -> &'a Monitor {
        &self.0.monitors[index as usize]
    }

    fn offer(self, attach: impl FnOnce(u32) -> bool) {
        if !attach(self.1) {
            self.get(self.1).reset();
        }
    }
}

impl Object {
    fn lock_for(&self, thread: u32) -> Lock<'_, Table<'_>> {
        Lock { word: &self.word, monitors: Table(self, thread - 1) }
    }

    /// What the interpreter's `sync::lock` and `sync::unlock` do around `work`.
    fn synchronized(&self, thread: u32, work: impl FnOnce()) {
        let lock = self.lock_for(thread);
        let monitor = || lock.monitors.get(lock.inflate());
        if !lock.try_lock(thread) {
            if monitor().owner() == Some(thread) { monitor().reenter() } else { monitor().acquire(thread) }
        }
        work();
        assert_eq!(lock.owner(), Some(thread));
        if !lock.try_unlock(thread) {
            monitor().exit(|| ());
        }
    }
}

fn count<const THREAD: u32>(object: &Object) {
    object.synchronized(THREAD, || object.field.add(1));
}

fn count_twice_nested(object: &Object) {
    object.synchronized(1, || {
        count::<1>(object);
        object.field.add(1);
    });
}

fn hash<const THREAD: u32>(object: &Object) {
    let hash = object.lock_for(THREAD).hash(|| 1000 + THREAD);
    object.hashes.lock().unwrap().push(hash);
}

#[test]
fn three_threads_exclude_each_other_and_none_sleeps_for_ever() {
    explore(2, || {
        let object = race(Object::default(), &[count::<1>, count::<2>, count::<3>]);
        assert_eq!((object.field.get(), object.lock_for(1).owner()), (3, None));
    });
}

#[test]
fn re_entries_survive_inflation_by_another_thread() {
    explore(4, || {
        let object = race(Object::default(), &[count_twice_nested, count::<2>]);
        assert_eq!((object.field.get(), object.lock_for(1).owner()), (3, None));
    });
}

#[test]
fn an_object_has_one_hash_whatever_happens_to_its_lock() {
    explore(3, || {
        let object = race(Object::default(), &[count::<1>, hash::<2>, hash::<3>]);
        hash::<1>(&object);
        let hashes = object.hashes.lock().unwrap();
        assert_eq!((&hashes[..], object.lock_for(1).owner()), (&[hashes[0]; 3][..], None));
    });
}

#[test]
fn a_suspended_thread_is_woken_whoever_else_sleeps_on_the_monitor() {
    #[derive(Default)]
    struct Shared {
        monitor: Monitor,
        is_queued: Mutex<bool>,
        scheduler: Parker,
        field: Plain,
    }
    /// What `sync::unlock` does, with `wake_entrant`.
    fn count_and_leave(shared: &Shared) {
        shared.field.add(1);
        shared.monitor.exit(|| {
            if std::mem::take(&mut *shared.is_queued.lock()) {
                shared.scheduler.signal(PERMIT);
            }
        });
    }
    fn platform<const THREAD: u32>(shared: &Shared) {
        if !shared.monitor.try_acquire(THREAD) {
            shared.monitor.acquire(THREAD);
        }
        count_and_leave(shared);
    }
    /// What `Contention::enter_or_queue` does, each time that the thread runs.
    fn virtual_thread(shared: &Shared) {
        let must_wait = || {
            let mut is_queued = shared.is_queued.lock();
            *is_queued = shared.monitor.acquire_or_mark(3).is_err();
            *is_queued
        };
        while must_wait() {
            assert!(shared.scheduler.wait_for(PERMIT, None) && shared.scheduler.take(PERMIT));
        }
        count_and_leave(shared);
    }
    explore(2, || assert_eq!(race(Shared::default(), &[platform::<1>, platform::<2>, virtual_thread]).field.get(), 3));
}

#[test]
fn a_parked_thread_gets_its_permit_and_what_came_before_it() {
    type Shared = (Parker, AtomicU32);
    fn park((parker, message): &Shared) {
        assert!(parker.wait_for(PERMIT, None) && parker.take(PERMIT));
        assert_eq!(message.load(Relaxed), 1);
    }
    fn unpark((parker, message): &Shared) {
        message.store(1, Relaxed);
        parker.signal(PERMIT);
    }
    explore(4, || drop(race(Shared::default(), &[park, unpark])));
}

#[test]
fn a_notified_thread_is_woken_although_the_notifier_tries_the_fast_path() {
    type Shared = (Object, Parker);
    fn wait((object, parker): &Shared) {
        assert!(parker.wait_for(NOTIFIED, None));
        count::<2>(object);
    }
    /// What `sync::notify` and then `sync::unlock` do.
    fn notify((object, parker): &Shared) {
        let lock = object.lock_for(1);
        let monitor = lock.monitors.get(lock.inflate());
        assert!(lock.try_lock(1));
        parker.post(NOTIFIED);
        monitor.note_notification();
        object.field.add(1);
        if !lock.try_unlock(1) {
            monitor.exit(|| ());
            parker.wake();
        }
    }
    explore(4, || assert_eq!(race(Shared::default(), &[wait, notify]).0.field.get(), 2));
}
