//! The Notification Thread, and what it has yet to send. Neither it nor the watch on the heap exists until a program
//! sets a threshold or listens to a collector.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use minijvm_heap::{Collection, Handle, Statistics, WATCHER, Watcher, report_usage};
use minijvm_interpreter::{Result, Thread};
use parking_lot::{Condvar, Mutex};

use super::beans::{Manager, Pool};
use super::gc_info;
use super::sensor::{Measure, News, Sensor};
use crate::threads;

/// If listeners fall further behind, they miss the oldest collections.
const LONGEST_BACKLOG: usize = 4096;

static NOTIFIER: Notifier = Notifier {
    state: Mutex::new(State { sensors: Vec::new(), has_listeners: [false; 3], backlog: VecDeque::new() }),
    has_work: Condvar::new(),
};

struct Notifier {
    /// The heap's lock is taken before this one, never after.
    state: Mutex<State>,
    has_work: Condvar,
}

struct State {
    sensors: Vec<Sensor>,
    /// By [`Manager`].
    has_listeners: [bool; 3],
    backlog: VecDeque<Collection>,
}

impl State {
    fn sense(&mut self, statistics: &Statistics, applies: impl Fn(&Sensor) -> bool) {
        self.sensors.iter_mut().filter(|sensor| applies(sensor)).for_each(|sensor| sensor.sense(statistics));
    }

    fn is_idle(&self) -> bool {
        self.backlog.is_empty() && self.sensors.iter().all(|sensor| sensor.news.is_none())
    }
}

impl Watcher for Notifier {
    fn collected(&self, collection: &Collection) {
        let collector = Manager::that_ran(collection);
        let mut state = self.state.lock();
        state.sense(&collection.after, |sensor| {
            sensor.measure == Measure::Usage || collector.pools().contains(&sensor.pool)
        });
        if state.has_listeners[collector as usize] {
            if state.backlog.len() == LONGEST_BACKLOG {
                state.backlog.pop_front();
            }
            state.backlog.push_back(*collection);
        }
        self.wake_unless_idle(&state);
    }

    fn measured(&self, statistics: &Statistics) {
        let mut state = self.state.lock();
        state.sense(statistics, |sensor| sensor.measure == Measure::Usage);
        self.wake_unless_idle(&state);
    }
}

impl Notifier {
    fn wake_unless_idle(&self, state: &State) {
        if !state.is_idle() {
            self.has_work.notify_one();
        }
    }

    /// Waits for something to send.
    fn take_work(&self) -> (Vec<News>, Option<Collection>) {
        let mut state = self.state.lock();
        self.has_work.wait_while(&mut state, |state| state.is_idle());
        (state.sensors.iter_mut().filter_map(|sensor| sensor.news.take()).collect(), state.backlog.pop_front())
    }
}

pub(super) fn add_sensor(pool: Pool, measure: Measure, object: Handle) {
    let sensor = Sensor::new(pool, measure, object);
    NOTIFIER.state.lock().sensors.push(sensor);
}

pub(super) fn set_threshold(thread: &Thread, pool: Pool, measure: Measure, bytes: usize) -> Result<()> {
    start(thread)?;
    for sensor in &mut NOTIFIER.state.lock().sensors {
        if sensor.pool == pool && sensor.measure == measure {
            sensor.threshold = bytes;
        }
    }
    report_usage();
    Ok(())
}

pub(super) fn set_listening(thread: &Thread, collector: Manager, on: bool) -> Result<()> {
    start(thread)?;
    NOTIFIER.state.lock().has_listeners[collector as usize] = on;
    Ok(())
}

fn start(thread: &Thread) -> Result<()> {
    static IS_STARTED: AtomicBool = AtomicBool::new(false);
    WATCHER.get_or_init(|| &NOTIFIER);
    if IS_STARTED.swap(true, Relaxed) {
        return Ok(());
    }
    threads::start_service(thread, "Notification Thread", serve).inspect_err(|_| IS_STARTED.store(false, Relaxed))
}

/// A listener that throws, or a full heap, costs only that notification.
fn serve(thread: &Thread) -> ! {
    loop {
        let (news, collection) = thread.mutator().blocked(|| NOTIFIER.take_work());
        let thread = &*thread.scope();
        for news in news {
            if news.send(thread).is_err() {
                thread.take_exception();
            }
        }
        if let Some(collection) = collection
            && gc_info::send(thread, &collection).is_err()
        {
            thread.take_exception();
        }
    }
}
