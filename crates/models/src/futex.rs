//! `minijvm_sys::futex` for the checker. There is one queue, so a model may sleep on only one word.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use loom::sync::{Condvar, Mutex};

use crate::sync::AtomicU32;

loom::lazy_static! {
    static ref QUEUE: (Mutex<()>, Condvar) = (Mutex::new(()), Condvar::new());
}

/// It never times out, so a lost wake-up shows as a deadlock.
pub fn wait(word: &AtomicU32, expected: u32, _: Option<Duration>) {
    let queue = QUEUE.0.lock().unwrap();
    if word.load(Relaxed) == expected {
        drop(QUEUE.1.wait(queue));
    }
}

pub fn wake_one(_: &AtomicU32) {
    let _queue = QUEUE.0.lock().unwrap();
    QUEUE.1.notify_one();
}
