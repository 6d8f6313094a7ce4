//! The 16-byte cells that translated code is made of, and pointers to them.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::{Form, Mode, Opcode, Operation};

/// One instruction. `a`, `b` and `c` are mostly slot numbers; `x` and `y`, or both as `xy`, are constants.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub x: u32,
    pub y: u32,
}

impl Instruction {
    pub(crate) const SIZE: usize = size_of::<Instruction>();

    pub(crate) const fn new(operation: Operation) -> Self {
        Self { opcode: operation.opcode(), a: 0, b: 0, c: 0, x: 0, y: 0 }
    }

    pub(crate) fn operands(&self) -> [u16; 3] {
        [self.a, self.b, self.c]
    }

    pub(crate) fn with_xy(self, xy: u64) -> Self {
        Self { x: xy as u32, y: (xy >> 32) as u32, ..self }
    }

    /// Writes one of the four numbers in a cell of a switch's table.
    pub(crate) fn set_number(&mut self, which: usize, number: i32) {
        // SAFETY: both types are 16 bytes of integers.
        let numbers = unsafe { &mut *std::ptr::from_mut(self).cast::<[i32; 4]>() };
        numbers[which] = number;
    }
}

/// The cell after a call.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(crate) struct CallCell {
    /// The arguments' slots. Under [`Mode::SPREAD`], the first slot and the count.
    pub arguments: [u16; Self::LISTED],
    /// What the call's operation checks the receiver against, or appends.
    pub guard: u32,
}

impl CallCell {
    pub(crate) const LISTED: usize = 6;

    pub(crate) fn slots(self, mode: Mode) -> impl Iterator<Item = u16> {
        let spread = mode == Mode::SPREAD;
        let count = if spread { self.arguments[1] } else { u16::from(mode.0) };
        (0..count).map(move |n| if spread { self.arguments[0] + n } else { self.arguments[usize::from(n)] })
    }
}

impl From<CallCell> for Instruction {
    fn from(cell: CallCell) -> Self {
        // SAFETY: both types are 16 bytes of integers.
        unsafe { std::mem::transmute(cell) }
    }
}

/// Points at an instruction of code that is alive, because a frame of its method is or its class is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Ip(*mut Instruction);

impl Ip {
    /// Where a thread that runs no Java code stands. Never read.
    pub(crate) const NOWHERE: Ip = Ip(std::ptr::null_mut());

    /// # Safety
    /// `address` must be that of an instruction that outlives every use of the result.
    #[inline(always)]
    pub(crate) const unsafe fn from_address(address: *mut ()) -> Self {
        Self(address.cast())
    }

    /// Points at an instruction that is never rewritten.
    pub(crate) const fn of_stub(stub: &'static Instruction) -> Self {
        Self(std::ptr::from_ref(stub).cast_mut())
    }

    #[inline(always)]
    pub(crate) const fn address(self) -> *mut () {
        self.0.cast()
    }

    #[inline(always)]
    pub(crate) fn plus_cells(self, cells: usize) -> Self {
        Self(self.0.wrapping_add(cells))
    }

    #[inline(always)]
    pub(crate) fn plus_bytes(self, bytes: i32) -> Self {
        Self(self.0.wrapping_byte_offset(bytes as isize))
    }

    /// The opcode that runs now. x86-64 keeps loads in order, and stores too, so whoever sees it also sees the
    /// operands that were written for it. An atomic load would cost each dispatch one more instruction.
    #[inline(always)]
    pub(crate) fn opcode(self) -> Opcode {
        // SAFETY: an instruction starts with its opcode.
        unsafe { self.0.cast::<Opcode>().read_volatile() }
    }

    #[inline(always)]
    fn read<T: Copy>(self, offset: usize) -> T {
        // SAFETY: the callers name parts of this instruction, which are aligned integers.
        unsafe { self.0.byte_add(offset).cast::<T>().read() }
    }

    fn write<T: Copy>(self, offset: usize, value: T) {
        // SAFETY: as for `read`. Code lies in `UnsafeCell`s, and `Patcher` keeps writers apart.
        unsafe { self.0.byte_add(offset).cast::<T>().write_volatile(value) }
    }

    /// Operand `a`, `b` or `c`, by number.
    #[inline(always)]
    pub(crate) fn operand(self, number: usize) -> u16 {
        self.read(2 + 2 * number)
    }

    #[inline(always)]
    pub(crate) fn x(self) -> u32 {
        self.read(8)
    }

    #[inline(always)]
    pub(crate) fn y(self) -> u32 {
        self.read(12)
    }

    #[inline(always)]
    pub(crate) fn xy(self) -> u64 {
        self.read(8)
    }

    #[inline(always)]
    pub(crate) fn argument(self, number: usize) -> u16 {
        self.read(Instruction::SIZE + 2 * number)
    }

    /// `xy` of a form that may be rewritten. Whoever sees the new value also sees the new guard.
    #[inline(always)]
    pub(crate) fn changing_xy(self) -> u64 {
        self.xy_word().load(Acquire)
    }

    #[inline(always)]
    pub(crate) fn guard(self) -> u32 {
        self.guard_word().load(Relaxed)
    }

    #[inline(always)]
    fn xy_word(&self) -> &AtomicU64 {
        // SAFETY: it is an aligned part of this instruction.
        unsafe { AtomicU64::from_ptr(self.0.byte_add(8).cast()) }
    }

    #[inline(always)]
    fn guard_word(&self) -> &AtomicU32 {
        // SAFETY: it is an aligned part of this call's second cell.
        unsafe { AtomicU32::from_ptr(self.0.byte_add(Instruction::SIZE + 12).cast()) }
    }

    /// A number from the cells after a switch: the default's offset, then `y` offsets, then a lookup's `y` keys.
    #[inline(always)]
    pub(crate) fn switch_number(self, number: usize) -> i32 {
        self.read(Instruction::SIZE + 4 * number)
    }

    pub(crate) fn instruction(self) -> Instruction {
        self.read(0)
    }

    pub(crate) fn call_cell(self) -> CallCell {
        self.read(Instruction::SIZE)
    }

    /// How many cells this instruction takes, given its `form`.
    #[inline(always)]
    pub(crate) fn cells(self, form: Form) -> usize {
        match form {
            Form::Call => 2,
            Form::TableSwitch => 1 + (1 + self.y() as usize).div_ceil(4),
            Form::LookupSwitch => 1 + (1 + 2 * self.y() as usize).div_ceil(4),
            _ => 1,
        }
    }

    pub(super) fn publish(self, opcode: Opcode) {
        self.write(0, opcode);
    }

    pub(super) fn set_operand(self, number: usize, value: u16) {
        self.write(2 + 2 * number, value);
    }

    pub(super) fn set_xy(self, xy: u64) {
        self.xy_word().store(xy, Release);
    }

    pub(super) fn set_guard(self, guard: u32) {
        self.guard_word().store(guard, Relaxed);
    }
}
