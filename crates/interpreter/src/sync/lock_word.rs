//! The 32 bits of an object's header that hold its lock or its identity hash.
//!
//! ```text
//! neutral    0                                   00
//! hashed     hash:31                              1
//! thin       owner:20   re-entries:10            00
//! inflated   monitor:30                          10    the monitor holds both lock and hash
//! ```
//!
//! A monitor keeps its owner in a word of the thin form, so one fast path serves both.

use super::monitor::Monitor;
use super::table;
use crate::Thread;

pub(super) const NEUTRAL: u32 = 0;
const HASHED: u32 = 0b01;
const INFLATED: u32 = 0b10;
/// One re-entry.
pub(super) const REENTRY: u32 = 1 << 2;
pub(super) const REENTRIES: u32 = 0x3ff * REENTRY;
const OWNER_SHIFT: u32 = 12;

pub(super) enum LockWord {
    Neutral,
    Hashed(u32),
    Thin(u32),
    Inflated(&'static Monitor),
}

#[inline(always)]
pub(super) fn decode(word: u32) -> LockWord {
    match word & 0b11 {
        INFLATED => LockWord::Inflated(table::monitor(word >> 2)),
        0 if word == NEUTRAL => LockWord::Neutral,
        0 => LockWord::Thin(word),
        _ => LockWord::Hashed(word >> 1),
    }
}

/// The word of an unlocked object. Zero stands for no hash.
pub(super) fn hashed(hash: u32) -> u32 {
    if hash == 0 { NEUTRAL } else { hash << 1 | HASHED }
}

pub(super) fn inflated(index: u32) -> u32 {
    index << 2 | INFLATED
}

/// The thin word of an object that `thread` has locked once.
#[inline(always)]
pub(super) fn locked_by(thread: &Thread) -> u32 {
    thread.id() << OWNER_SHIFT
}

/// The id of the thread that a word of the thin form names.
pub(super) fn owner(thin: u32) -> Option<u32> {
    Some(thin >> OWNER_SHIFT).filter(|&id| id != 0)
}
