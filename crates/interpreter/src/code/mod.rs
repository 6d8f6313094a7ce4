//! The register form: what `translate` makes of a method and `execute` runs.
//!
//! A frame's slots are the arguments (one slot each), the other locals, and then temporaries that stand for the
//! operand stack.

mod cell;
mod fusion;
mod instruction;
mod operation;
mod origin;
mod patch;
mod reference_maps;
mod sequences;
mod source;
mod stubs;
mod table;
mod versions;

use std::sync::OnceLock;

use minijvm_classfile::bytecode;
use minijvm_loader::{Class, Method};
use parking_lot::Mutex;
use smallvec::SmallVec;

pub(crate) use cell::Cell;
pub(crate) use fusion::FUSED;
pub(crate) use instruction::{CallCell, Instruction, Ip};
pub(crate) use operation::{Form, Mode, Opcode, Operation, Role};
pub(crate) use origin::Origin;
pub(crate) use patch::{Patcher, Rewrite, Text};
use reference_maps::ReferenceMaps;
pub(crate) use sequences::sequences;
pub(crate) use source::Source;
pub(crate) use stubs::{BOUNDARY_CALL, ENTER_HANDLE, ENTER_NATIVE, ENTER_NEW, LeafEntry};
pub(crate) use table::operations;
pub(crate) use versions::Versions;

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

/// Something about another method or class that code has built in. If it stops being true, the code is withdrawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Premise {
    /// The method does what it does now, so a call may do that in its place.
    Behaviour(Method),
    /// The class's `static final` fields keep their values.
    Constants(Class),
}

/// What a translation produces.
pub(crate) struct Parts {
    pub instructions: Vec<Instruction>,
    pub origins: Vec<Origin>,
    pub catchers: Box<[Catcher]>,
    pub frame: FrameLayout,
    pub premises: Vec<Premise>,
}

/// One translation of a method. It owns all that is needed to run it, and lives while any frame does.
pub(crate) struct Code {
    cells: Box<[Cell]>,
    pub origins: Box<[Origin]>,
    /// The method itself, then any that are inlined.
    sources: SmallVec<[Source; 1]>,
    pub catchers: Box<[Catcher]>,
    pub frame: FrameLayout,
    maps: OnceLock<ReferenceMaps>,
    /// Each with the index of the call that relies on it, if undoing that call is enough.
    assumptions: Mutex<Vec<(Premise, Option<u32>)>>,
}

impl Code {
    pub(crate) fn new(sources: SmallVec<[Source; 1]>, parts: Parts) -> Self {
        let code = Self {
            cells: parts.instructions.into_iter().map(Instruction::into_cell).collect(),
            origins: parts.origins.into(),
            sources,
            catchers: parts.catchers,
            frame: parts.frame,
            maps: OnceLock::new(),
            assumptions: Mutex::new(parts.premises.into_iter().map(|premise| (premise, None)).collect()),
        };
        if cfg!(debug_assertions) {
            code.check();
        }
        code
    }

    /// The method whose frames run it.
    #[inline]
    pub(crate) fn method(&self) -> Method {
        self.sources[0].declaration.method
    }

    pub(crate) fn text(&self) -> Text<'_> {
        Text { cells: &self.cells, origins: &self.origins }
    }

    /// The method and the bytecode offset that the instruction at `index` was made from.
    #[inline]
    pub(crate) fn position(&self, index: usize) -> (&Source, u16) {
        let origin = &self.origins[index];
        (&self.sources[usize::from(origin.source)], origin.bci)
    }

    /// The next link in the chain of positions: where `source` is inlined, unless it is the method itself.
    #[inline]
    pub(crate) fn caller_of(&self, source: &Source) -> Option<(&Source, u16)> {
        source.caller.map(|(caller, bci)| (&self.sources[usize::from(caller)], bci))
    }

    /// Notes that the code relies on `premise`, in the call at that index or otherwise.
    pub(crate) fn assume(&self, premise: Premise, call: Option<usize>) {
        self.assumptions.lock().push((premise, call.map(|index| index as u32)));
    }

    pub(crate) fn latest_premise(&self) -> Option<Premise> {
        self.assumptions.lock().last().map(|&(premise, _)| premise)
    }

    /// Forgets what [`Code::assume`] noted of the premises that are broken, and gives an item for each note.
    pub(crate) fn drop_assumptions(&self, is_broken: impl Fn(Premise) -> bool) -> Vec<Option<usize>> {
        let mut assumptions = self.assumptions.lock();
        let dropped = assumptions.extract_if(.., |(assumed, _)| is_broken(*assumed));
        dropped.map(|(_, call)| call.map(|index| index as usize)).collect()
    }

    /// The bytes that its instructions and their origins take.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.cells) + size_of_val(&*self.origins)
    }

    pub(crate) fn at(&self, index: usize) -> Ip {
        // SAFETY: code outlives the frames that run it. The pointer is taken from all cells, since it moves among them.
        unsafe {
            Ip::from_address(
                self.cells.as_ptr().with_addr(std::ptr::from_ref(&self.cells[index]).addr()).cast_mut().cast(),
            )
        }
    }

    /// The index of `ip`, unless it points outside this code, at a stub.
    pub(crate) fn index_of(&self, ip: Ip) -> Option<usize> {
        let index = ip.address().addr().wrapping_sub(self.cells.as_ptr().addr()) / Instruction::SIZE;
        (index < self.cells.len()).then_some(index)
    }

    /// The index of each instruction.
    pub(crate) fn instructions(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| self.origins[index].starts_instruction())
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
            Form::TableSwitch | Form::LookupSwitch => (1 + ip.fixed_y() as usize, true),
            _ => (0, false),
        };
        let offset = move |case| if is_switch { ip.switch_number(case) } else { ip.jump_offset() };
        (0..count).map(move |case| index.wrapping_add_signed(offset(case) as isize / Instruction::SIZE as isize))
    }

    /// The indexes that may run next, exceptions aside.
    pub(crate) fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        let falls_through = self.origins[index].opcode.operation().form().falls_through();
        falls_through.then(|| self.after(index)).into_iter().chain(self.targets(index))
    }

    /// The bytecode that the instruction at `index` was made from.
    pub(crate) fn bytecode(&self, index: usize) -> bytecode::Instruction<'_> {
        let (source, bci) = self.position(index);
        bytecode::decode(source.bytecode(), bci.into()).expect("translation decoded it").0
    }

    /// The slots that hold references at `index`: before the instruction runs, or while its callee does.
    pub(crate) fn references(&self, index: usize, in_call: bool) -> impl Iterator<Item = usize> {
        self.maps.get_or_init(|| ReferenceMaps::of(self)).slots(self, index, in_call)
    }

    /// Checks what the handlers rely on without checking it themselves.
    fn check(&self) {
        for index in self.instructions() {
            let (opcode, ip) = (self.origins[index].opcode, self.at(index));
            assert!(opcode.operation().supports(opcode.mode()), "{}: no handler at {index}", self.method());
            let starts_instruction = |next: usize| self.origins[next].starts_instruction();
            assert!(self.successors(index).all(starts_instruction), "{}: bad successor of {index}", self.method());
            let mut slots = opcode.operation().roles().into_iter().zip([0, 1, 2].map(|number| ip.operand(number)));
            let in_frame = slots.all(|(role, slot)| role == Role::No || slot < self.frame.size);
            assert!(in_frame, "{}: slot outside the frame at {index}", self.method());
        }
    }
}
