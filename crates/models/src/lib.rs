//! Runs the VM's own protocols under `loom`, which tries every interleaving and every stale read that Rust's memory
//! model allows. Internal to minijvm: it holds only tests.
//!
//! The protocols' source files are compiled here a second time, unchanged. They take their atomics, locks and futexes
//! from `minijvm_sys`, and here that name means this crate.

#![cfg(test)]

extern crate self as minijvm_loader;
extern crate self as minijvm_sys;

mod futex;
mod sync;

mod initialization;
mod locking;
mod rewriting;
mod safepoints;

#[allow(dead_code, unused_imports, unused_macros)]
#[path = "../../interpreter/src/code"]
mod code {
    mod cell;
    mod fusion;
    mod operation;
    mod origin;
    mod patch;
    mod sequences;
    mod table;

    pub(crate) use cell::Cell;
    pub(crate) use fusion::FUSED;
    pub(crate) use operation::{Mode, Opcode, Operation};
    pub(crate) use origin::Origin;
    pub(crate) use patch::{CodeView, Patcher, Rewrite};
    use sequences::sequences;
}

#[allow(dead_code, unused_imports)]
#[path = "../../interpreter/src/locks/mod.rs"]
mod locks;

#[path = "../../heap/src/handshake.rs"]
#[allow(dead_code)]
mod handshake;

#[path = "../../loader/src/model/progress.rs"]
mod progress;

use progress::{Progress, State};

/// Runs `model` in every way that has at most this many preemptions.
fn explore(preemptions: usize, model: impl Fn() + Send + Sync + 'static) {
    let mut checker = loom::model::Builder::new();
    (checker.preemption_bound, checker.max_branches) = (Some(preemptions), 100_000);
    checker.check(model);
}

/// Plain memory. The checker fails a model in which two accesses to it, one a write, are not ordered.
#[derive(Default)]
struct Plain(loom::cell::UnsafeCell<u32>);

// SAFETY: the checker runs one thread at a time.
unsafe impl Sync for Plain {}

impl Plain {
    fn get(&self) -> u32 {
        // SAFETY: as above.
        self.0.with(|value| unsafe { *value })
    }

    fn add(&self, amount: u32) {
        // SAFETY: as above.
        self.0.with_mut(|value| unsafe { *value += amount });
    }
}

/// Runs each of `threads` on `shared` at once, and gives it back when all have ended.
fn race<T: Send + Sync + 'static>(shared: T, threads: &[fn(&T)]) -> std::sync::Arc<T> {
    let shared = std::sync::Arc::new(shared);
    let start = |&work: &fn(&T)| {
        let shared = shared.clone();
        loom::thread::spawn(move || work(&shared))
    };
    let others: Vec<_> = threads[1..].iter().map(start).collect();
    threads[0](&shared);
    others.into_iter().for_each(|thread| thread.join().unwrap());
    shared
}
