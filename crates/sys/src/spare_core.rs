//! A thread for work that would otherwise be done later, by a thread that is waited for.
//!
//! Nothing may depend on that work: it is dropped if the process has one processor, or if too much is waiting.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Condvar, Mutex};

use crate::{limits, mapping, thread};

const STACK_SIZE: usize = 256 << 10;
const MOST_WAITING: usize = 64;

enum Job {
    Call(fn(usize), usize),
    Populate(Range<usize>),
}

/// It has no room until the thread has started, and never grows, so that the allocator can add to it.
static JOBS: Mutex<VecDeque<Job>> = Mutex::new(VecDeque::new());
static ADDED: Condvar = Condvar::new();

/// Starts the thread, if there is a processor for it. A process calls this at most once.
pub fn start() {
    // Under `ulimit -v`, addresses are worth more than time.
    if limits::processors() <= 1 || limits::address_space().is_some() {
        return;
    }
    if thread::spawn(STACK_SIZE, work).is_ok() {
        let room = VecDeque::with_capacity(MOST_WAITING);
        *JOBS.lock().unwrap() = room;
    }
}

/// Has the thread call `job(argument)`, after what is already waiting.
pub fn offer(job: fn(usize), argument: usize) {
    add(Job::Call(job, argument), VecDeque::push_back);
}

/// Has the thread take the page faults for memory that is about to be written. That changes no contents.
pub fn populate(range: Range<usize>) {
    add(Job::Populate(range), VecDeque::push_front);
}

fn add(job: Job, push: fn(&mut VecDeque<Job>, Job)) {
    let mut jobs = JOBS.lock().unwrap();
    if jobs.len() < jobs.capacity() {
        push(&mut jobs, job);
        drop(jobs);
        ADDED.notify_one();
    }
}

fn work() {
    thread::set_own_name("Spare core");
    loop {
        let job = ADDED.wait_while(JOBS.lock().unwrap(), |jobs| jobs.is_empty()).unwrap().pop_front();
        match job.expect("the wait ends with a job") {
            Job::Call(job, argument) => job(argument),
            Job::Populate(range) => mapping::populate(range),
        }
    }
}
