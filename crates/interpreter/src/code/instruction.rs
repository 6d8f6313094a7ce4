//! The 16-byte cells that translated code is made of, and pointers to them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Cell, Form, Mode, Opcode, Operation};

/// One instruction. `a`, `b` and `c` are mostly slot numbers; `x` and `y`, or both as `xy`, are constants.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Instruction {
    pub opcode: Opcode,
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub x: u32,
    pub y: u32,
}

impl Instruction {
    pub const SIZE: usize = size_of::<Instruction>();

    pub const fn new(operation: Operation) -> Self {
        Self { opcode: operation.opcode(), a: 0, b: 0, c: 0, x: 0, y: 0 }
    }

    pub fn operands(&self) -> [u16; 3] {
        [self.a, self.b, self.c]
    }

    pub(crate) const fn into_cell(self) -> Cell {
        // SAFETY: both types are the same integers.
        unsafe { std::mem::transmute(self) }
    }

    pub fn with_xy(self, xy: u64) -> Self {
        Self { x: xy as u32, y: (xy >> 32) as u32, ..self }
    }

    /// Writes one of the four numbers in a cell of a switch's table.
    fn set_number(&mut self, which: usize, number: i32) {
        // SAFETY: both types are 16 bytes of integers.
        let numbers = unsafe { &mut *std::ptr::from_mut(self).cast::<[i32; 4]>() };
        numbers[which] = number;
    }
}

/// The cells that follow a switch: room for the offsets of its default and its cases, and then a lookup's keys.
pub fn switch_cells(operation: Operation, keys: &[i32]) -> Vec<Instruction> {
    let mut cells = Vec::new();
    let listed_keys = if operation == Operation::LookupSwitch { keys } else { &[] };
    for (position, &number) in std::iter::repeat_n(&0, 1 + keys.len()).chain(listed_keys).enumerate() {
        if position % 4 == 0 {
            cells.push(Instruction::new(Operation::Jump));
        }
        cells[position / 4].set_number(position % 4, number);
    }
    cells
}

/// A jump whose offset is still unknown.
pub struct Fixup<Block> {
    pub instruction: usize,
    /// Which of a switch's numbers; a branch has just `x`.
    pub case: Option<usize>,
    pub target: Block,
}

impl<Block> Fixup<Block> {
    /// Makes it jump to the cell at `position`.
    pub fn apply(&self, cells: &mut [Instruction], position: u32) {
        let offset = (position as i32 - self.instruction as i32) * Instruction::SIZE as i32;
        match self.case {
            None => cells[self.instruction].x = offset as u32,
            Some(case) => cells[self.instruction + 1 + case / 4].set_number(case % 4, offset),
        }
    }
}

/// The cell after a call.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct CallCell {
    /// The arguments' slots. Under [`Mode::SPREAD`], the first slot and the count.
    pub arguments: [u16; Self::LISTED],
    /// What the call's operation checks the receiver against, or appends.
    pub guard: u32,
}

impl CallCell {
    pub const LISTED: usize = 6;
}

impl From<CallCell> for Instruction {
    fn from(cell: CallCell) -> Self {
        // SAFETY: both types are 16 bytes of integers.
        unsafe { std::mem::transmute(cell) }
    }
}

/// Points at an instruction of code that is alive, because a frame stands in it or no safepoint has come
/// since it was found.
///
/// What resolution writes is read through the atomics of [`Cell`]. The rest is never written once the code exists, and
/// is read plainly, which lets the compiler fold the load into the instruction that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Ip(*const Cell);

impl Ip {
    /// Where a thread that runs no Java code stands. Never read.
    pub(crate) const NOWHERE: Ip = Ip(std::ptr::null());

    /// # Safety
    /// `address` must be that of an instruction that outlives every use of the result.
    #[inline(always)]
    pub(crate) const unsafe fn from_address(address: *mut ()) -> Self {
        Self(address.cast())
    }

    /// Points at an instruction that is never rewritten.
    pub(crate) const fn of_stub(stub: &'static Cell) -> Self {
        Self(stub)
    }

    #[inline(always)]
    pub(crate) const fn address(self) -> *mut () {
        self.0.cast_mut().cast()
    }

    #[inline(always)]
    pub(crate) fn plus_cells(self, cells: usize) -> Self {
        Self(self.0.wrapping_add(cells))
    }

    #[inline(always)]
    pub(crate) fn plus_bytes(self, bytes: i32) -> Self {
        Self(self.0.wrapping_byte_offset(bytes as isize))
    }

    #[inline(always)]
    pub(crate) fn cell(&self) -> &Cell {
        // SAFETY: the code is alive.
        unsafe { &*self.0 }
    }

    /// The opcode that runs now.
    #[inline(always)]
    pub(crate) fn opcode(self) -> Opcode {
        self.cell().opcode()
    }

    #[inline(always)]
    pub(crate) fn x(self) -> u32 {
        self.cell().x()
    }

    #[inline(always)]
    pub(crate) fn y(self) -> u32 {
        self.cell().y()
    }

    /// `x` and `y` in one load. Neither is revised where they are one number, so no narrower store races with it.
    #[inline(always)]
    pub(crate) fn xy(self) -> u64 {
        // SAFETY: it is an aligned part of this instruction.
        unsafe { AtomicU64::from_ptr(self.0.byte_add(8).cast_mut().cast()) }.load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn guard(self) -> u32 {
        self.plus_cells(1).y()
    }

    #[inline(always)]
    fn read<T: Copy>(self, offset: usize) -> T {
        // SAFETY: the callers name parts of this instruction that are aligned integers, and that never change.
        unsafe { self.0.byte_add(offset).cast::<T>().read() }
    }

    /// Operand `a`, `b` or `c`, by number, as it was translated.
    #[inline(always)]
    pub(crate) fn operand(self, number: usize) -> u16 {
        self.read(2 + 2 * number)
    }

    /// `x` of a jump or a branch.
    #[inline(always)]
    pub(crate) fn jump_offset(self) -> i32 {
        self.read(8)
    }

    /// `y` where the translator wrote it.
    #[inline(always)]
    pub(crate) fn fixed_y(self) -> u32 {
        self.read(12)
    }

    /// `xy` where the translator wrote it.
    #[inline(always)]
    pub(crate) fn fixed_xy(self) -> u64 {
        self.read(8)
    }

    #[inline(always)]
    pub(crate) fn argument(self, number: usize) -> u16 {
        self.read(Instruction::SIZE + 2 * number)
    }

    /// The slots of a call's arguments.
    pub(crate) fn argument_slots(self, mode: Mode) -> impl Iterator<Item = u16> {
        let spread = mode == Mode::SPREAD;
        let count = if spread { self.argument(1) } else { u16::from(mode.0) };
        (0..count).map(move |n| if spread { self.argument(0) + n } else { self.argument(n.into()) })
    }

    /// A number from the cells after a switch: the default's offset, then `y` offsets, then a lookup's `y` keys.
    #[inline(always)]
    pub(crate) fn switch_number(self, number: usize) -> i32 {
        self.read(Instruction::SIZE + 4 * number)
    }

    /// How many cells this instruction takes, given its `form`.
    #[inline(always)]
    pub(crate) fn cells(self, form: Form) -> usize {
        match form {
            Form::Call => 2,
            Form::TableSwitch => 1 + (1 + self.fixed_y() as usize).div_ceil(4),
            Form::LookupSwitch => 1 + (1 + 2 * self.fixed_y() as usize).div_ceil(4),
            _ => 1,
        }
    }
}
