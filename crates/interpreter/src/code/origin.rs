//! What the slow paths know of each cell.

use super::Opcode;

/// Where a cell came from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The opcode as translated. Rewriting keeps its size and the roles of its slots.
    pub opcode: Opcode,
    /// Which of the code's [`Source`](super::Source)s `bci` is an offset in.
    pub source: u16,
    pub bci: u16,
    /// Which copy of an inlined subroutine this is part of; 0 outside any.
    pub context: u16,
    /// The slots whose values the integer and the floating-point accumulator hold here.
    pub accumulated: [u16; 2],
    /// Whether each has yet to be written to its slot, which a slow path does first.
    pub unstored: [bool; 2],
}

impl Origin {
    /// Stands for no slot: in an accumulator that holds nothing known, and as the result of a void call.
    pub const NO_SLOT: u16 = u16::MAX;
    /// The context of code around the method's body, which no handler covers and which holds no lock.
    pub const OUTSIDE: u16 = u16::MAX;
    /// The context of a cell that continues the instruction before it.
    pub const CONTINUATION: u16 = u16::MAX - 1;

    pub fn starts_instruction(&self) -> bool {
        self.context != Self::CONTINUATION
    }
}
