//! The 32 bits of an object's header that hold its lock or its identity hash.
//!
//! ```text
//! neutral    0                                   00
//! hashed     hash:31                              1
//! thin       owner:22   re-entries:8             00
//! inflated   monitor:30                          10    the monitor holds both lock and hash
//! ```
//!
//! A monitor keeps its owner in a word of the thin form, so one fast path serves both.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use minijvm_sys::sync::AtomicU32;

use super::monitor::{Monitor, NEUTRAL, REENTRIES, REENTRY, locked_by, owner};

const HASHED: u32 = 0b01;
const INFLATED: u32 = 0b10;

enum Decoded {
    Neutral,
    Hashed(u32),
    Thin,
    Inflated(u32),
}

#[inline(always)]
fn decode(word: u32) -> Decoded {
    match word & 0b11 {
        INFLATED => Decoded::Inflated(word >> 2),
        0 if word == NEUTRAL => Decoded::Neutral,
        0 => Decoded::Thin,
        _ => Decoded::Hashed(word >> 1),
    }
}

/// The word of an unlocked object. Zero stands for no hash.
fn hashed(hash: u32) -> u32 {
    if hash == 0 { NEUTRAL } else { hash << 1 | HASHED }
}

/// Where an object's monitor comes from.
pub(crate) trait Monitors<'a>: Copy {
    fn get(self, index: u32) -> &'a Monitor;
    /// Offers `attach` the index of an unused monitor, which is the object's from then on if that returns true.
    fn offer(self, attach: impl FnOnce(u32) -> bool);
}

/// One object's lock.
#[derive(Clone, Copy)]
pub(crate) struct Lock<'a, M> {
    pub word: &'a AtomicU32,
    pub monitors: M,
}

impl<'a, M: Monitors<'a>> Lock<'a, M> {
    /// The word that names the owner, in the header or in the monitor, and what it holds.
    #[inline(always)]
    fn ownership(self) -> (&'a AtomicU32, u32) {
        let word = self.word.load(Acquire);
        match decode(word) {
            Decoded::Inflated(index) => {
                let state = &self.monitors.get(index).state;
                (state, state.load(Relaxed))
            }
            _ => (self.word, word),
        }
    }

    /// Locks it if it is free or already that thread's, with no call. If not, inflate it.
    #[inline(always)]
    pub(crate) fn try_lock(self, thread: u32) -> bool {
        let (cell, word) = self.ownership();
        let next = match word {
            NEUTRAL => locked_by(thread),
            _ if is_plainly_held(word, thread) => word + REENTRY,
            _ => return false,
        };
        cell.compare_exchange(word, next, AcqRel, Relaxed).is_ok()
    }

    /// Unlocks it once if that thread holds it and nobody needs waking, with no call. If not, inflate it.
    #[inline(always)]
    pub(crate) fn try_unlock(self, thread: u32) -> bool {
        let (cell, word) = self.ownership();
        let next = match word {
            _ if word == locked_by(thread) => NEUTRAL,
            _ if is_plainly_held(word, thread) => word - REENTRY,
            _ => return false,
        };
        cell.compare_exchange(word, next, AcqRel, Relaxed).is_ok()
    }

    /// The id of the thread that holds it.
    pub(crate) fn owner(self) -> Option<u32> {
        let word = self.word.load(Acquire);
        match decode(word) {
            Decoded::Neutral | Decoded::Hashed(_) => None,
            Decoded::Thin => owner(word),
            Decoded::Inflated(index) => self.monitors.get(index).owner(),
        }
    }

    /// The index of its monitor, if it has one.
    pub(crate) fn inflated(self) -> Option<u32> {
        if let Decoded::Inflated(index) = decode(self.word.load(Acquire)) { Some(index) } else { None }
    }

    /// The index of its monitor, which takes over its thin lock or hash if it has none yet. Any thread may do this to
    /// any object: an owner changes a thin word only by compare-and-swap, so it notices.
    pub(crate) fn inflate(self) -> u32 {
        loop {
            let word = self.word.load(Acquire);
            let (state, hash) = match decode(word) {
                Decoded::Inflated(index) => return index,
                Decoded::Neutral | Decoded::Thin => (word, 0),
                Decoded::Hashed(hash) => (NEUTRAL, hash),
            };
            self.monitors.offer(|index| {
                self.monitors.get(index).state.store(state, Relaxed);
                self.monitors.get(index).hash.store(hash, Relaxed);
                self.word.compare_exchange(word, index << 2 | INFLATED, AcqRel, Relaxed).is_ok()
            });
        }
    }

    /// Takes the hash back from an idle monitor, while the world is stopped.
    pub(crate) fn deflate(self, monitor: &Monitor) {
        self.word.store(hashed(monitor.hash.load(Relaxed)), Relaxed);
    }

    /// The identity hash, which `fresh` is asked for if there is none yet. It must give 31 bits that are not all zero.
    #[inline]
    pub(crate) fn hash(self, fresh: impl Fn() -> u32) -> u32 {
        if let Decoded::Hashed(hash) = decode(self.word.load(Relaxed)) { hash } else { self.find_or_assign_hash(fresh) }
    }

    fn find_or_assign_hash(self, fresh: impl Fn() -> u32) -> u32 {
        loop {
            match decode(self.word.load(Acquire)) {
                Decoded::Hashed(hash) => return hash,
                Decoded::Neutral => _ = self.word.compare_exchange(NEUTRAL, hashed(fresh()), Relaxed, Relaxed),
                Decoded::Thin => _ = self.inflate(),
                Decoded::Inflated(index) => {
                    let hash = &self.monitors.get(index).hash;
                    match hash.load(Relaxed) {
                        0 => _ = hash.compare_exchange(0, fresh(), Relaxed, Relaxed),
                        hash => return hash,
                    }
                }
            }
        }
    }
}

/// Whether `thread` holds `word` with a count that can step either way by one. The top count is left to the slow
/// paths, since a monitor may hold more re-entries behind it.
#[inline(always)]
fn is_plainly_held(word: u32, thread: u32) -> bool {
    word & !REENTRIES == locked_by(thread) && word & REENTRIES != REENTRIES
}
