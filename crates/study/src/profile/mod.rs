//! `--profile`: where the processor time of Java's threads goes.
//!
//! Each thread has a timer that counts its own processor time. A tick only notes itself and raises the thread's alarm.
//! The thread then shows its stack before its next instruction, or at the end of the native method, intrinsic or slow
//! path that it is in. So no thread waits for another, and samples don't gather at safepoints.

mod output;

use std::cell::RefCell;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use hashbrown::HashMap;
use minijvm_explain::vm::frames::is_users;
use minijvm_interpreter::Thread;
use minijvm_interpreter::optimizing::Exit;
use minijvm_interpreter::probing::{Activity, Alarm, Moment, Probe, Prober};
use minijvm_loader::{Class, Method};
use minijvm_sys::cpu_timer::{self, CpuTimer, Listener};
use parking_lot::Mutex;

pub use output::Profile;

use crate::selection::full_name;

/// A deeper stack loses its outer frames, so that a sample stays cheap.
const MOST_FRAMES: usize = 1024;

thread_local! {
    static TIMER: RefCell<Option<CpuTimer>> = const { RefCell::new(None) };
}

/// Samples all threads.
#[derive(Debug, Default)]
pub struct Sampler {
    samples: Mutex<Samples>,
    threads_without_timer: AtomicUsize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Frame {
    /// By its place among the names.
    Method(u32),
    /// Work of the VM's own.
    Label(&'static str),
}

#[derive(Debug, Default)]
struct Samples {
    /// A method's name is taken at once, since the method may be unloaded before the report.
    names: Vec<String>,
    /// `None` for a method that stack traces hide.
    frames: HashMap<(u64, usize), Option<Frame>>,
    /// The ticks of each stack, whose innermost frame is first.
    stacks: HashMap<Vec<Frame>, u64>,
}

impl Sampler {
    /// All samples so far.
    pub fn profile(&self, thread: &Thread) -> Profile {
        thread.probe_all_threads();
        let samples = self.samples.lock();
        let name = |frame: &Frame| match *frame {
            Frame::Method(number) => samples.names[number as usize].as_str(),
            Frame::Label(label) => label,
        };
        let mut profile = Profile::new(self.threads_without_timer.load(Relaxed));
        for (stack, &ticks) in &samples.stacks {
            let milliseconds = (cpu_timer::tick().as_secs_f64() * 1e3 * ticks as f64).round();
            profile.add(stack.iter().rev().map(name), milliseconds as u64);
        }
        profile
    }
}

impl Prober for Sampler {
    fn sees_every_instruction(&self) -> bool {
        false
    }

    fn attach(&'static self, alarm: &Arc<Alarm>) -> Box<dyn Probe> {
        let ticks = Arc::new(Ticks { alarm: alarm.clone(), pending: Default::default() });
        let started = TIMER.try_with(|timer| -> io::Result<()> {
            timer.replace(Some(CpuTimer::start(ticks.clone())?));
            Ok(())
        });
        // The outer error is of a thread that attaches while it is ending, and has no thread locals left.
        if let Ok(Err(_)) = started {
            self.threads_without_timer.fetch_add(1, Relaxed);
        }
        Box::new(ThreadSampler { sampler: self, ticks })
    }
}

/// The ticks of one thread that have no stack yet.
struct Ticks {
    alarm: Arc<Alarm>,
    /// Those outside the collector, and those in each kind of collection.
    pending: [AtomicU32; 3],
}

const COLLECTIONS: [Option<&str>; 3] = [None, Some("[young collection]"), Some("[full collection]")];

// SAFETY: it uses only atomics.
unsafe impl Listener for Ticks {
    fn ticked(&self, ticks: u32) {
        let collection = [false, true].into_iter().position(minijvm_heap::is_collecting);
        self.pending[collection.map_or(0, |kind| kind + 1)].fetch_add(ticks, Relaxed);
        self.alarm.raise();
    }
}

struct ThreadSampler {
    sampler: &'static Sampler,
    ticks: Arc<Ticks>,
}

impl Probe for ThreadSampler {
    fn look(&mut self, moment: &Moment) {
        for (pending, collection) in self.ticks.pending.iter().zip(COLLECTIONS) {
            if pending.load(Relaxed) != 0 {
                self.sampler.samples.lock().add(moment, collection, pending.swap(0, Relaxed));
            }
        }
    }
}

impl Samples {
    fn add(&mut self, moment: &Moment, collection: Option<&'static str>, ticks: u32) {
        let intrinsic = if let Activity::Intrinsic(method) = moment.activity { Some(method) } else { None };
        let mut methods = intrinsic.into_iter().chain(moment.methods());
        let mut stack = Vec::from_iter(collection.or_else(|| label(moment)).map(Frame::Label));
        stack.extend(methods.by_ref().take(MOST_FRAMES).filter_map(|method| self.frame(method)));
        if methods.next().is_some() {
            stack.push(Frame::Label("[deep stack]"));
        }
        if stack.is_empty() {
            stack.push(Frame::Label("[VM]"));
        }
        *self.stacks.entry(stack).or_default() += u64::from(ticks);
    }

    fn frame(&mut self, method: Method) -> Option<Frame> {
        *self.frames.entry((method.class().id(), method.slot())).or_insert_with(|| {
            if method.is_hidden() && !is_users(method.class()) {
                return None;
            }
            self.names.push(full_name(method));
            Some(Frame::Method(self.names.len() as u32 - 1))
        })
    }
}

/// What the VM did for the innermost frame.
fn label(moment: &Moment) -> Option<&'static str> {
    use Exit::*;
    let is_throwable = |class: Class| class.ancestry().any(|it| it.name() == "java/lang/Throwable");
    match moment.activity {
        Activity::Upcall(_) if moment.methods().next().is_none_or(Method::is_native) => None,
        // Otherwise the VM calls Java to make an exception, or else to load, link or initialize.
        Activity::Upcall(callee) if is_throwable(callee.class()) => Some("[throwing]"),
        Activity::Upcall(_) => Some("[linking]"),
        Activity::SlowPath(Resolve | Select | SelectMember) => Some("[linking]"),
        Activity::SlowPath(Prepare | PrepareBody) => Some("[translating]"),
        Activity::SlowPath(Count | Watch | Trap | Abandon) => Some("[optimizing]"),
        Activity::SlowPath(Allocate | NewMultiArray) => Some("[allocating]"),
        Activity::SlowPath(Lock | Unlock | Listed) => Some("[locking]"),
        Activity::SlowPath(Throw | NullPointer | OutOfBounds | DivisionByZero | CheckType | CheckStore) => {
            Some("[throwing]")
        }
        _ => None,
    }
}
