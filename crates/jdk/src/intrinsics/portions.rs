//! Intrinsics whose input may be huge. They take it a portion at a time, and let the world stop in between.
//!
//! Such a function is like any intrinsic, but takes a [`Progress`] first. It is called again, with the same arguments,
//! for as long as that says that more is left. The first call must check all that it relies on, before any effect.

use std::mem::MaybeUninit;
use std::ops::Range;

use minijvm_heap::Elements;
use minijvm_interpreter::{Args, Leaf, Slots, Thread, Value};

/// The bytes that are copied out of an array at once. They stay in the cache, and are whole blocks of any algorithm.
pub(super) const PIECE: usize = 6144;
/// The bytes between two safepoints: well under a millisecond's work.
pub(super) const PORTION: usize = 32 * PIECE;

#[derive(Default)]
pub(super) struct Progress {
    done: usize,
    is_more_left: bool,
    /// What the previous call gave.
    pub(super) result: Option<i32>,
}

impl Progress {
    /// The part of an input of `length` bytes that this call is to do.
    pub(super) fn next(&mut self, length: usize) -> Range<usize> {
        let portion = self.done..length.min(self.done + PORTION);
        self.done = portion.end;
        self.is_more_left = portion.end < length;
        portion
    }
}

/// Calls `step` until it declines or is done.
#[inline(always)]
pub(super) fn run(
    thread: &Thread,
    args: Args,
    step: impl for<'a> Fn(&mut Progress, Leaf<'a>, Slots<'a>) -> Option<u64>,
) -> Option<Value<'static>> {
    let mut progress = Progress::default();
    loop {
        let result = Leaf::enter(thread, |leaf| step(&mut progress, leaf, args.slots(leaf)))? as i32;
        if !std::mem::take(&mut progress.is_more_left) {
            return Some(Value::Int(result));
        }
        progress.result = Some(result);
        thread.mutator().safepoint();
    }
}

/// Lends `work` a private copy of each piece of `bytes` in turn, with its offset, until that gives `None`.
#[inline]
pub(super) fn for_each_piece(bytes: Elements<u8>, mut work: impl FnMut(usize, &mut [u8]) -> Option<()>) -> Option<()> {
    #[repr(align(64))]
    struct Room([MaybeUninit<u8>; PIECE]);
    let mut room = Room([MaybeUninit::uninit(); PIECE]);
    (0..bytes.len()).step_by(PIECE).try_for_each(|at| work(at, bytes.part(at..bytes.len())?.copy_into(&mut room.0)))
}

/// The `length` bytes from `start` on, if there are that many.
#[inline(always)]
pub(super) fn range_of(bytes: Elements<'_, i8>, start: usize, length: usize) -> Option<Elements<'_, u8>> {
    bytes.view().part(start..start + length)
}
