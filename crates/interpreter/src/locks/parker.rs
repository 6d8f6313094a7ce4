//! The word that a thread sleeps on when it parks, waits or sleeps, with a bit for each reason to wake.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use minijvm_sys::futex;
use minijvm_sys::sync::AtomicU32;

/// `LockSupport`'s permit.
pub(crate) const PERMIT: u32 = 1;
pub(crate) const NOTIFIED: u32 = 2;
/// A prompt to look at the interrupt flag, which the `java.lang.Thread` holds.
pub(crate) const INTERRUPTED: u32 = 4;
/// Spares the system call when nobody sleeps.
const ASLEEP: u32 = 8;

#[derive(Default)]
pub(crate) struct Parker(AtomicU32);

impl Parker {
    pub(crate) fn signal(&self, signals: u32) {
        if self.0.fetch_or(signals, SeqCst) & ASLEEP != 0 {
            futex::wake_one(&self.0);
        }
    }

    /// Sets `signal`, but lets the thread sleep on until [`Parker::wake`].
    pub(crate) fn post(&self, signal: u32) {
        self.0.fetch_or(signal, SeqCst);
    }

    pub(crate) fn wake(&self) {
        self.signal(0);
    }

    pub(crate) fn has(&self, signal: u32) -> bool {
        self.0.load(SeqCst) & signal != 0
    }

    /// Clears `signal`, and tells whether it was set.
    pub(crate) fn take(&self, signal: u32) -> bool {
        self.0.fetch_and(!signal, SeqCst) & signal != 0
    }

    /// Sleeps until one of `signals` is set, and leaves it set. Returns false if the deadline came first.
    pub(crate) fn wait_for(&self, signals: u32, deadline: Option<Instant>) -> bool {
        let signalled = loop {
            let word = self.0.fetch_or(ASLEEP, SeqCst) | ASLEEP;
            let timeout = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if word & signals != 0 || timeout.is_some_and(|time| time.is_zero()) {
                break word & signals != 0;
            }
            futex::wait(&self.0, word, timeout);
        };
        self.take(ASLEEP);
        signalled
    }
}
