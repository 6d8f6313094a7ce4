//! Threads race to link and initialize one class (JVMS 5.5).

use std::time::Duration;

use crate::locks::{Claim, InitializationLock};
use crate::{Plain, Progress, State, explore, race};

#[derive(Default)]
struct Class {
    lock: InitializationLock,
    progress: Progress,
    /// How often its initializer has run.
    statics: Plain,
}

/// What the interpreter's `initialize` does, and then a use of the class.
fn use_class<const THREAD: u32, const SUCCEEDS: bool>(class: &Class) {
    let Class { lock, progress, statics } = class;
    if progress.get() != State::Initialized {
        // SAFETY: it has no code.
        unsafe { progress.mark_linked() };
        let claim = loop {
            match lock.try_claim(progress, THREAD) {
                Some(claim) => break claim,
                None => assert!(lock.wait(progress, Duration::MAX)),
            }
        };
        if claim == Claim::Ours {
            assert_eq!(lock.try_claim(progress, THREAD), Some(Claim::Recursive));
            statics.add(1);
            lock.finish(progress, SUCCEEDS);
        } else {
            assert_eq!(claim, if SUCCEEDS { Claim::Done } else { Claim::Failed });
        }
    }
    assert_ne!(lock.initializer(), Some(THREAD), "guarded instructions would still let it pass");
    assert_eq!(statics.get(), 1);
}

#[test]
fn one_thread_runs_the_initializer_and_all_see_what_it_did() {
    explore(3, || {
        let class = race(Class::default(), &[use_class::<1, true>, use_class::<2, true>, use_class::<3, true>]);
        assert_eq!(class.progress.get(), State::Initialized);
    });
}

#[test]
fn a_failure_reaches_every_waiting_thread_and_is_final() {
    explore(3, || {
        let class = race(Class::default(), &[use_class::<1, false>, use_class::<2, false>, use_class::<3, false>]);
        assert_eq!(class.progress.get(), State::Failed);
    });
}
