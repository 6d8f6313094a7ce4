//! The threads that are alive, and the way from a `java.lang.Thread` to the VM's own.
//!
//! `Thread.eetop` holds one more than the thread's place in the table, and zero unless it is alive. It changes only
//! under the table's lock, so a thread that is found cannot have ended and been replaced.

use std::sync::Arc;
use std::time::Duration;

use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, sync};
use parking_lot::{Condvar, Mutex};

use super::object::{EETOP, is_daemon, is_virtual, java_id};
use super::os::OsThread;

static LIVE: Mutex<Live> = Mutex::new(Live {
    table: Vec::new(),
    allocated_by_ended: 0,
    census: Census { live: 0, daemons: 0, peak: 0, started: 0 },
});
static ENDED: Condvar = Condvar::new();

struct Live {
    /// By [`Thread::id`].
    table: Vec<Option<Entry>>,
    allocated_by_ended: usize,
    census: Census,
}

struct Entry {
    thread: Arc<Thread>,
    os: Option<OsThread>,
    daemon: bool,
    /// Virtual threads are in no list or count that a program can ask for.
    platform: bool,
}

/// Counts of platform threads.
#[derive(Clone, Copy)]
pub(crate) struct Census {
    pub(crate) live: i32,
    pub(crate) daemons: i32,
    pub(crate) peak: i32,
    pub(crate) started: i64,
}

impl Live {
    fn entry(&self, object: Handle) -> Option<&Entry> {
        self.table.get((EETOP.get::<i64>(object) as usize).checked_sub(1)?)?.as_ref()
    }

    fn count(&mut self, entry: &Entry, change: i32) {
        if entry.platform {
            self.census.live += change;
            self.census.daemons += if entry.daemon { change } else { 0 };
            self.census.peak = self.census.peak.max(self.census.live);
            self.census.started += i64::from(change.max(0));
        }
    }
}

/// Makes `object` alive, as `thread`.
pub(super) fn add(thread: Arc<Thread>, object: Handle) {
    let index = thread.id() as usize;
    let entry = Entry { thread, os: None, daemon: is_daemon(object), platform: !is_virtual(object) };
    let mut live = LIVE.lock();
    live.count(&entry, 1);
    if live.table.len() <= index {
        live.table.resize_with(index + 1, || None);
    }
    live.table[index] = Some(entry);
    EETOP.set(object, index as i64 + 1);
}

/// Notes that `thread` runs on the calling OS thread.
pub(super) fn note_os_thread(thread: &Thread) {
    if let Some(Some(entry)) = LIVE.lock().table.get_mut(thread.id() as usize) {
        entry.os = Some(OsThread::current());
    }
}

pub(super) fn remove(thread: &Thread, object: Handle) -> Option<Arc<Thread>> {
    let mut live = LIVE.lock();
    // Whoever sees that the thread is no longer alive must see all that it did (JLS 17.4.4).
    EETOP.set_release(object, 0_i64);
    let entry = live.table.get_mut(thread.id() as usize)?.take()?;
    live.count(&entry, -1);
    live.allocated_by_ended += thread.mutator().allocated_bytes();
    if !entry.daemon {
        ENDED.notify_all();
    }
    Some(entry.thread)
}

/// Blocks until at most `remaining` threads that are not daemons are alive.
pub(super) fn wait_for_non_daemons(thread: &Thread, remaining: i32) {
    thread
        .mutator()
        .blocked(|| ENDED.wait_while(&mut LIVE.lock(), |live| live.census.live - live.census.daemons > remaining));
}

/// The VM's thread for a `java.lang.Thread` that is alive.
pub(crate) fn find(object: Handle) -> Option<Arc<Thread>> {
    LIVE.lock().entry(object).map(|entry| entry.thread.clone())
}

/// The `java.lang.Thread` of the live thread with this [`Thread::id`].
pub(super) fn object_of(observer: &Thread, id: u32) -> Option<Handle> {
    let object = LIVE.lock().table.get(id as usize)?.as_ref()?.thread.object()?.raw();
    Some(observer.mutator().handle(object))
}

/// The objects of the live platform threads, oldest first.
pub(crate) fn platform_threads(observer: &Thread) -> Vec<Handle> {
    let live = LIVE.lock();
    let objects = live.table.iter().flatten().filter(|entry| entry.platform).filter_map(|entry| entry.thread.object());
    let mut objects: Vec<_> = objects.map(|object| observer.mutator().handle(object.raw())).collect();
    objects.sort_by_key(|&object| java_id(object));
    objects
}

/// `Unsafe.unpark`.
pub(crate) fn unpark(object: Handle) {
    if let Some(target) = find(object) {
        sync::unpark(&target);
    }
}

/// The processor time that a live thread has used: all of it, or the part in user mode.
pub(crate) fn cpu_time(object: Handle, user_only: bool) -> Option<Duration> {
    let os = LIVE.lock().entry(object)?.os;
    os.map_or(Some(Duration::ZERO), |os| os.cpu_time(user_only))
}

/// The bytes that all threads have allocated since the VM started.
pub(crate) fn allocated_by_all(observer: &Thread) -> usize {
    observer.mutator().stop_the_world(|| {
        let live = LIVE.lock();
        let counts = live.table.iter().flatten().map(|entry| entry.thread.mutator().allocated_bytes());
        live.allocated_by_ended + counts.sum::<usize>()
    })
}

pub(crate) fn census() -> Census {
    LIVE.lock().census
}

pub(crate) fn reset_peak() {
    let census = &mut LIVE.lock().census;
    census.peak = census.live;
}
