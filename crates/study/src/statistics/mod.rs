//! `--stats`: what the program executed, loaded and collected. The JDK's boot is left out.

mod report;
mod runs;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use hashbrown::HashMap;
use minijvm_classfile::descriptor;
use minijvm_explain::vm::frames::is_users;
use minijvm_interpreter::Thread;
use minijvm_interpreter::optimizing::{Instruction, Opcode, Operation};
use minijvm_interpreter::probing::{Activity, Alarm, Moment, Probe, Prober};
use minijvm_loader::Method;
use minijvm_sys::thread::OsThread;
use parking_lot::Mutex;

use runs::Runs;

use crate::bytecode::{full_call_name, short_type};

/// Counts the instructions of all threads.
#[derive(Debug, Default)]
pub struct Counter {
    /// Whether `main` is the JDK's source launcher, so that the program starts only with a class of the user's.
    compiles_first: bool,
    start: OnceLock<Start>,
    totals: Mutex<Totals>,
}

/// What had happened when the program started.
#[derive(Debug)]
struct Start {
    last_class_id: u64,
    unloaded: u64,
    heap: minijvm_heap::Statistics,
}

#[derive(Debug, Default)]
struct Totals {
    operations: HashMap<Operation, u64>,
    methods: HashMap<String, u64>,
    processor_time: Duration,
    runs: Runs,
}

impl Counter {
    pub fn new(compiles_first: bool) -> Counter {
        Counter { compiles_first, ..Counter::default() }
    }

    /// Styled for a terminal. Unless it is `whole`, it fits on one screen.
    pub fn report(&self, thread: &Thread, whole: bool) -> String {
        thread.probe_all_threads();
        let totals = std::mem::take(&mut *self.totals.lock());
        totals.runs.log();
        self.start.get().map(|start| report::text(thread, start, totals, whole)).unwrap_or_default()
    }

    fn has_started(&self, moment: &Moment, method: Method) -> bool {
        if minijvm_jdk::has_found_main() && (!self.compiles_first || is_users(method.class())) {
            let registry = moment.runtime.registry();
            self.start.get_or_init(|| Start {
                last_class_id: registry.classes().into_iter().map(|class| class.id()).max().unwrap_or(0),
                unloaded: registry.unloaded_count(),
                heap: minijvm_heap::statistics(),
            });
        }
        self.start.get().is_some()
    }
}

impl Prober for Counter {
    fn sees_every_instruction(&self) -> bool {
        true
    }

    fn attach(&'static self, _: &Arc<Alarm>) -> Box<dyn Probe> {
        Box::new(ThreadCounter {
            counter: self,
            thread: OsThread::current(),
            counting_since: None,
            operations: vec![0; Operation::ALL.len()],
            methods: Vec::new(),
            method_numbers: HashMap::new(),
            recent: vec![Recent::default(); RECENT],
            era: 0,
            runs: Runs::if_wanted(),
        })
    }
}

/// What one thread has counted and not yet handed in.
struct ThreadCounter {
    counter: &'static Counter,
    thread: OsThread,
    /// The thread's processor time at its first instruction that counts.
    counting_since: Option<Duration>,
    operations: Vec<u64>,
    /// A method's name is taken at once, since the method may be unloaded before the report.
    methods: Vec<(String, u64)>,
    method_numbers: HashMap<(u64, usize), usize>,
    recent: Vec<Recent>,
    /// Counts the times that the thread has left its handlers. Code is freed only then, and its address used again.
    era: u64,
    runs: Option<Runs>,
}

/// The number of the method that an instruction is of, which saves finding the frame each time.
#[derive(Clone, Copy, Default)]
struct Recent {
    address: usize,
    era: u64,
    method: usize,
}

const RECENT: usize = 1024;

fn place_of(address: usize) -> usize {
    address / Instruction::SIZE % RECENT
}

impl Probe for ThreadCounter {
    fn look(&mut self, moment: &Moment) {
        match moment.activity {
            Activity::Instruction(opcode, address) => {
                let recent = self.recent[place_of(address)];
                let is_known = recent.address == address && recent.era == self.era;
                let method = if is_known { Some(recent.method) } else { self.look_closer(moment, opcode, address) };
                if let Some(method) = method {
                    self.operations[opcode.operation() as usize] += 1;
                    self.methods[method].1 += 1;
                }
            }
            Activity::Intrinsic(_) => {}
            Activity::Stopped => self.hand_in(),
            Activity::Native | Activity::SlowPath(_) | Activity::Upcall(_) => self.era += 1,
        }
    }
}

impl ThreadCounter {
    fn processor_time(&self) -> Duration {
        self.thread.cpu_time(false).unwrap_or_default()
    }

    /// The number of the instruction's method, if the instruction counts.
    #[inline(never)]
    fn look_closer(&mut self, moment: &Moment, opcode: Opcode, address: usize) -> Option<usize> {
        let method = moment.methods().next()?;
        if let Some(runs) = &mut self.runs {
            runs.extend(opcode, address);
        }
        if self.counting_since.is_none() {
            if !self.counter.has_started(moment, method) {
                return None;
            }
            self.counting_since = Some(self.processor_time());
        }
        let number = self.number_of(method);
        if self.runs.is_none() {
            self.recent[place_of(address)] = Recent { address, era: self.era, method: number };
        }
        Some(number)
    }

    fn number_of(&mut self, method: Method) -> usize {
        *self.method_numbers.entry((method.class().id(), method.slot())).or_insert_with(|| {
            let result = short_type(descriptor::return_type(method.descriptor()));
            self.methods.push((format!("{result} {}", full_call_name(method)), 0));
            self.methods.len() - 1
        })
    }

    fn hand_in(&mut self) {
        let mut totals = self.counter.totals.lock();
        for (&operation, count) in Operation::ALL.iter().zip(&mut self.operations) {
            *totals.operations.entry(operation).or_default() += std::mem::take(count);
        }
        for (name, count) in &mut self.methods {
            *totals.methods.entry_ref(name.as_str()).or_default() += std::mem::take(count);
        }
        if let Some(since) = self.counting_since.take() {
            totals.processor_time += self.processor_time().saturating_sub(since);
        }
        if let Some(runs) = &mut self.runs {
            totals.runs.take_from(runs);
        }
    }
}
