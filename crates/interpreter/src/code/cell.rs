//! The parts of an instruction that can change while threads run it. [`Patcher`](super::Patcher) says how they do.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use minijvm_sys::sync::{AtomicU16, AtomicU32, load_acquire};

use super::Opcode;

/// An [`Instruction`](super::Instruction) in code that other threads can see.
#[derive(Default)]
#[repr(C, align(16))]
pub(crate) struct Cell {
    opcode: AtomicU16,
    /// `a` and `b` never change.
    _slots: [u16; 2],
    c: AtomicU16,
    x: AtomicU32,
    y: AtomicU32,
}

impl Cell {
    /// Whoever sees an opcode also sees the operands that were written for it, and what those point to.
    #[inline(always)]
    pub(crate) fn opcode(&self) -> Opcode {
        Opcode(load_acquire(&self.opcode))
    }

    pub(super) fn publish(&self, opcode: Opcode) {
        self.opcode.store(opcode.0, Release);
    }

    /// `c`, where it is no slot.
    #[inline(always)]
    pub(crate) fn number(&self) -> u16 {
        self.c.load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn x(&self) -> u32 {
        self.x.load(Relaxed)
    }

    /// `x`, where it may have been revised since the opcode was published.
    #[inline(always)]
    pub(crate) fn revised_x(&self) -> u32 {
        self.x.load(Acquire)
    }

    #[inline(always)]
    pub(crate) fn y(&self) -> u32 {
        self.y.load(Relaxed)
    }

    /// Sets what a `Count` has left. Threads that count at once may lose some counts.
    #[inline(always)]
    pub(crate) fn set_count(&self, count: u32) {
        self.y.store(count, Relaxed);
    }

    /// Stores only what differs, so that writing the same form again races with no reader of `xy`.
    pub(super) fn set_operands(&self, number: Option<u16>, x: Option<u32>, y: Option<u32>) {
        if let Some(number) = number.filter(|&number| number != self.number()) {
            self.c.store(number, Relaxed);
        }
        if let Some(x) = x.filter(|&x| x != self.x()) {
            self.x.store(x, Release);
        }
        if let Some(y) = y.filter(|&y| y != self.y()) {
            self.y.store(y, Relaxed);
        }
    }
}
