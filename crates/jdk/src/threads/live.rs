//! The platform threads that are alive, and the way from a `java.lang.Thread` to the VM's own.
//!
//! `Thread.eetop` holds one more than the thread's place in the table, and zero unless it is alive. It changes only
//! under the table's lock, so a thread that is found cannot have ended and been replaced.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use hashbrown::HashMap;
use minijvm_heap::Handle;
use minijvm_interpreter::sync::Status;
use minijvm_interpreter::{Peer, Thread};
use minijvm_sys::process;
use minijvm_sys::thread::{self as os, OsThread};
use parking_lot::{Condvar, Mutex};

use super::object::{EETOP, STATUS, is_daemon, java_id};
use super::wait_times::{self, WaitTimes};

/// With this many threads, waking one costs more in the kernel's table of sleepers than in all else.
const CROWD: usize = 512;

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
    /// While it is held, no other thread can get this one's id.
    peer: Arc<Peer>,
    /// The OS thread and its number, once it runs.
    os: Option<(OsThread, i32)>,
    daemon: bool,
    wait_times: Cell<WaitTimes>,
}

impl Entry {
    fn object<'t>(&self, observer: &'t Thread) -> Option<Handle<'t>> {
        self.peer.object(observer.mutator()).map(|object| object.copy_to(observer.mutator()))
    }
}

/// Counts of platform threads.
#[derive(Clone, Copy)]
pub(crate) struct Census {
    pub(crate) live: i32,
    pub(crate) daemons: i32,
    pub(crate) peak: i32,
    pub(crate) started: i64,
}

impl Census {
    fn count_start(&mut self, is_daemon: bool) {
        self.started += 1;
        self.live += 1;
        self.peak = self.peak.max(self.live);
        if is_daemon {
            self.daemons += 1;
        }
    }

    fn count_end(&mut self, is_daemon: bool) {
        self.live -= 1;
        if is_daemon {
            self.daemons -= 1;
        }
    }
}

impl Live {
    fn entry(&self, object: Handle) -> Option<&Entry> {
        self.table.get((EETOP.get(object) as usize).checked_sub(1)?)?.as_ref()
    }

    fn add(&mut self, peer: Arc<Peer>, object: Handle) {
        let index = peer.id() as usize;
        let entry = Entry { peer, os: None, daemon: is_daemon(object), wait_times: Cell::default() };
        self.census.count_start(entry.daemon);
        if self.table.len() <= index {
            if (self.table.len()..=index).contains(&CROWD) {
                os::expect_many_sleepers();
            }
            self.table.resize_with(index + 1, || None);
        }
        self.table[index] = Some(entry);
        STATUS.set(object, Status::Runnable as i32);
        EETOP.set(object, index as i64 + 1);
    }
}

/// Makes `object` alive, as the calling thread.
pub(super) fn add_running(thread: &Thread, object: Handle) {
    LIVE.lock().add(thread.peer().clone(), object);
    note_os_thread(thread);
}

/// Makes `object` alive as `peer`, unless it has been started. Of several threads that try at once, one succeeds.
pub(super) fn add_if_new(peer: &Arc<Peer>, object: Handle) -> bool {
    let mut live = LIVE.lock();
    let is_new = STATUS.get(object) == 0 && EETOP.get(object) == 0;
    if is_new {
        live.add(peer.clone(), object);
    }
    is_new
}

/// Notes that `thread` runs on the calling OS thread.
pub(super) fn note_os_thread(thread: &Thread) {
    if let Some(Some(entry)) = LIVE.lock().table.get_mut(thread.id() as usize) {
        entry.os = Some((OsThread::current(), process::own_thread_id()));
    }
}

/// Ends the life of `object`, whose thread has made `allocated_bytes` of objects.
pub(super) fn remove(peer: &Peer, object: Handle, allocated_bytes: usize) {
    let mut live = LIVE.lock();
    // The store releases: whoever sees that the thread is no longer alive sees all that it did (JLS 17.4.4).
    EETOP.set(object, 0);
    let Some(entry) = live.table.get_mut(peer.id() as usize).and_then(Option::take) else { return };
    live.census.count_end(entry.daemon);
    live.allocated_by_ended += allocated_bytes;
    if !entry.daemon {
        ENDED.notify_all();
    }
}

/// Blocks until at most `remaining` threads that are not daemons are alive.
pub(super) fn wait_for_non_daemons(thread: &Thread, remaining: i32) {
    thread
        .mutator()
        .blocked(|| ENDED.wait_while(&mut LIVE.lock(), |live| live.census.live - live.census.daemons > remaining));
}

/// The peer of a `java.lang.Thread` that is alive. The thread may end at any time, and then signals to it do nothing.
pub(crate) fn find(object: Handle) -> Option<Arc<Peer>> {
    LIVE.lock().entry(object).map(|entry| entry.peer.clone())
}

/// The objects of the live platform threads, oldest first.
pub(crate) fn platform_threads(observer: &Thread) -> Vec<Handle<'_>> {
    let live = LIVE.lock();
    let mut objects: Vec<_> = live.table.iter().flatten().filter_map(|entry| entry.object(observer)).collect();
    objects.sort_by_key(|&object| java_id(object));
    objects
}

/// `Unsafe.unpark`.
pub(crate) fn unpark(object: Handle) {
    if let Some(target) = find(object) {
        target.unpark();
    }
}

/// The processor time that a live thread has used: all of it, or the part in user mode.
pub(crate) fn cpu_time(object: Handle, user_only: bool) -> Option<Duration> {
    let os = LIVE.lock().entry(object)?.os;
    os.map_or(Some(Duration::ZERO), |(os, _)| os.cpu_time(user_only))
}

/// The system's number for a live thread.
pub(super) fn os_id(object: Handle) -> Option<i32> {
    LIVE.lock().entry(object)?.os.map(|(_, id)| id)
}

/// The bytes that each of `objects` has allocated, if it is alive.
pub(crate) fn allocated_by_each(observer: &Thread, objects: &[Option<Handle>]) -> Vec<Option<usize>> {
    observer.stop_the_world(|threads| {
        let counts: HashMap<_, _> = threads.iter().map(|thread| (thread.id(), thread.allocated_bytes())).collect();
        // One that has yet to attach has allocated nothing.
        let count = |object| find(object).map(|peer| counts.get(&peer.id()).copied().unwrap_or(0));
        objects.iter().map(|object| object.and_then(count)).collect()
    })
}

/// The bytes that all threads have allocated since the VM started.
pub(crate) fn allocated_by_all(observer: &Thread) -> usize {
    observer.stop_the_world(|threads| {
        let live = LIVE.lock();
        let alive = threads.iter().filter(|thread| matches!(live.table.get(thread.id() as usize), Some(Some(_))));
        live.allocated_by_ended + alive.map(|thread| thread.allocated_bytes()).sum::<usize>()
    })
}

pub(crate) fn census() -> Census {
    LIVE.lock().census
}

pub(crate) fn reset_peak() {
    let census = &mut LIVE.lock().census;
    census.peak = census.live;
}

/// Notes a thread's new status, if waits are being timed.
pub(crate) fn time_status(object: Handle, status: Status) {
    if wait_times::ENABLED.load(Relaxed)
        && let Some(entry) = LIVE.lock().entry(object)
    {
        entry.wait_times.update(|times| times.entering(status));
    }
}

/// `None` unless waits are being timed.
pub(super) fn wait_times_of(object: Handle) -> Option<WaitTimes> {
    LIVE.lock().entry(object).map(|entry| entry.wait_times.get()).filter(|_| wait_times::ENABLED.load(Relaxed))
}

pub(crate) fn reset_wait_times() {
    LIVE.lock().table.iter().flatten().for_each(|entry| entry.wait_times.set(WaitTimes::default()));
}
