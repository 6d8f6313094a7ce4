//! The register form: what `translate` makes of a method and `execute` runs.
//!
//! A frame's slots are the arguments (one slot each), the other locals, and then temporaries that stand for the
//! operand stack.

mod fusion;
mod instruction;
mod listing;
mod operation;
mod patch;
mod reference_maps;
mod sequences;
mod table;

use std::cell::UnsafeCell;
use std::sync::OnceLock;

use minijvm_classfile::bytecode;
use minijvm_loader::Method;

pub(crate) use fusion::FUSED;
pub(crate) use instruction::{CallCell, Instruction, Ip};
pub use listing::listing;
pub(crate) use operation::{Form, Mode, Opcode, Operation, Role};
pub(crate) use patch::{Patcher, Rewrite};
use reference_maps::ReferenceMaps;
pub(crate) use sequences::sequences;
pub(crate) use table::operations;

/// Where a cell came from, and what the slow paths need to know about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    /// The opcode as translated. Rewriting keeps its size and the roles of its slots.
    pub opcode: Opcode,
    pub bci: u16,
    /// Which copy of an inlined subroutine this is part of; 0 outside any.
    pub context: u16,
    /// The slots whose values the integer and the floating-point accumulator hold here.
    pub accumulated: [u16; 2],
    /// Whether each has yet to be written to its slot, which a slow path does first.
    pub unstored: [bool; 2],
}

impl Origin {
    /// The context of code around the method's body, which no handler covers and which holds no lock.
    pub(crate) const OUTSIDE: u16 = u16::MAX;
    /// The context of a cell that continues the instruction before it.
    pub(crate) const CONTINUATION: u16 = u16::MAX - 1;
}

/// An entry of the exception table, for one context.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Catcher {
    pub start: u16,
    pub end: u16,
    pub context: u16,
    /// The constant pool's index of the class caught; 0 catches everything.
    pub class: u16,
    pub target: u32,
}

impl Catcher {
    pub(crate) fn covers(&self, origin: &Origin) -> bool {
        self.context == origin.context && (self.start..self.end).contains(&origin.bci)
    }
}

/// The numbers of slots in a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameLayout {
    /// The slots below this are locals; a synchronized method keeps its monitor in the last of them.
    pub locals: u16,
    pub size: u16,
}

/// A translated method.
pub(crate) struct Code {
    pub method: Method,
    source: &'static [u8],
    cells: Box<[UnsafeCell<Instruction>]>,
    pub origins: Box<[Origin]>,
    pub catchers: Box<[Catcher]>,
    pub frame: FrameLayout,
    maps: OnceLock<ReferenceMaps>,
}

// SAFETY: cells change only through `Patcher`, which says why racing readers are safe.
unsafe impl Sync for Code {}

impl Code {
    pub(crate) fn new(
        method: Method,
        source: &'static [u8],
        cells: Vec<Instruction>,
        origins: Vec<Origin>,
        catchers: Box<[Catcher]>,
        frame: FrameLayout,
    ) -> Self {
        let cells = cells.into_iter().map(UnsafeCell::new).collect();
        let code = Self { method, source, cells, origins: origins.into(), catchers, frame, maps: OnceLock::new() };
        if cfg!(debug_assertions) {
            code.check();
        }
        code
    }

    /// The bytes that its instructions and their origins take.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.cells) + size_of_val(&*self.origins)
    }

    pub(crate) fn at(&self, index: usize) -> Ip {
        // SAFETY: code is dropped with its class, which outlives the frames that run it.
        unsafe { Ip::from_address(self.cells[index].get().cast()) }
    }

    /// The index of `ip`, unless it points outside this code, at a stub.
    pub(crate) fn index_of(&self, ip: Ip) -> Option<usize> {
        let index = ip.address().addr().wrapping_sub(self.cells.as_ptr().addr()) / Instruction::SIZE;
        (index < self.cells.len()).then_some(index)
    }

    /// The index of each instruction.
    pub(crate) fn instructions(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| self.origins[index].context != Origin::CONTINUATION)
    }

    /// The index of the instruction that lies after the one at `index`.
    #[inline]
    pub(crate) fn after(&self, index: usize) -> usize {
        index + self.at(index).cells(self.origins[index].opcode.operation().form())
    }

    /// The indexes that the instruction at `index` may jump to.
    pub(crate) fn targets(&self, index: usize) -> impl Iterator<Item = usize> {
        let ip = self.at(index);
        let (count, is_switch) = match self.origins[index].opcode.operation().form() {
            Form::Branch | Form::Jump => (1, false),
            Form::TableSwitch | Form::LookupSwitch => (1 + ip.y() as usize, true),
            _ => (0, false),
        };
        let offset = move |case| if is_switch { ip.switch_number(case) } else { ip.x() as i32 };
        (0..count).map(move |case| index.wrapping_add_signed(offset(case) as isize / Instruction::SIZE as isize))
    }

    /// The indexes that may run next, exceptions aside.
    pub(crate) fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        let falls_through = self.origins[index].opcode.operation().form().falls_through();
        falls_through.then(|| self.after(index)).into_iter().chain(self.targets(index))
    }

    /// The bytecode that the instruction at `index` was made from.
    pub(crate) fn bytecode(&self, index: usize) -> bytecode::Instruction<'_> {
        bytecode::decode(self.source, self.origins[index].bci.into()).expect("translation decoded it").0
    }

    /// The slots that hold references at `index`: before the instruction runs, or while its callee does.
    pub(crate) fn references(&self, index: usize, in_call: bool) -> impl Iterator<Item = usize> {
        self.maps.get_or_init(|| ReferenceMaps::of(self)).slots(self, index, in_call)
    }

    /// Checks what the handlers rely on without checking it themselves.
    fn check(&self) {
        for index in self.instructions() {
            let (opcode, ip) = (self.origins[index].opcode, self.at(index));
            assert!(opcode.operation().supports(opcode.mode()), "{}: no handler at {index}", self.method);
            let starts_instruction = |next: usize| self.origins[next].context != Origin::CONTINUATION;
            assert!(self.successors(index).all(starts_instruction), "{}: bad successor of {index}", self.method);
            let mut slots = opcode.operation().roles().into_iter().zip(ip.instruction().operands());
            let in_frame = slots.all(|(role, slot)| role == Role::No || slot < self.frame.size);
            assert!(in_frame, "{}: slot outside the frame at {index}", self.method);
        }
    }
}
