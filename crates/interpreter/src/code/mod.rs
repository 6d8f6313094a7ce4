//! The register form: what `translate` makes of a method and `execute` runs.
//!
//! A frame's slots are the arguments (one slot each), the other locals, and then temporaries that stand for the
//! operand stack.

mod cell;
mod derivation;
mod fusion;
mod instruction;
mod operation;
mod origin;
mod patch;
mod periods;
mod reference_maps;
mod sequences;
mod source;
mod steps;
mod stubs;
mod table;
mod versions;

use std::any::Any;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_classfile::bytecode;
use minijvm_loader::{Class, Method};
use parking_lot::Mutex;
use smallvec::SmallVec;

pub(crate) use cell::Cell;
pub use derivation::{Derivation, Location};
pub(crate) use fusion::FUSED;
pub(crate) use instruction::Ip;
pub use instruction::{CallCell, Fixup, Instruction, switch_cells};
pub(crate) use operation::mode;
pub use operation::{Form, Mode, Opcode, Operation, Role};
pub use origin::Origin;
pub(crate) use patch::{CodeView, Patcher, Rewrite};
pub use periods::Periods;
use periods::Suspensions;
use reference_maps::ReferenceMaps;
pub(crate) use sequences::sequences;
pub use source::Source;
pub(crate) use steps::{Operand, Place, Steps};
pub(crate) use stubs::{ENTER_HANDLE, ENTER_NATIVE, ENTER_NEW, LeafEntry, boundary_call};
pub(crate) use table::operations;
pub(crate) use versions::Versions;

/// An entry of the exception table, for one context.
#[derive(Clone, Copy, Debug)]
pub struct Catcher {
    pub start: u16,
    pub end: u16,
    pub context: u16,
    /// The constant pool's index of the class caught; 0 catches everything.
    pub class: u16,
    pub target: u32,
}

/// The numbers of slots in a frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameLayout {
    /// The slots below this are locals; a synchronized method keeps its monitor in the last of them.
    pub locals: u16,
    pub size: u16,
}

/// Something about another method or class that code has built in. If it stops being true, the code is withdrawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Premise {
    /// The method does what it does now, so a call may do that in its place.
    Behaviour(Method),
    /// The class's `static final` fields keep their values.
    Constants(Class),
}

/// What a translation produces.
pub struct Parts {
    /// The method itself, then any that are inlined.
    pub sources: SmallVec<[Source; 1]>,
    pub instructions: Vec<Instruction>,
    pub origins: Vec<Origin>,
    pub catchers: Box<[Catcher]>,
    pub frame: FrameLayout,
    pub premises: Vec<Premise>,
}

/// One translation of a method. It owns all that is needed to run it, and lives while any frame does.
pub struct Code {
    cells: Box<[Cell]>,
    pub origins: Box<[Origin]>,
    pub sources: SmallVec<[Source; 1]>,
    pub catchers: Box<[Catcher]>,
    pub frame: FrameLayout,
    maps: OnceLock<ReferenceMaps>,
    /// Each with the index of the call that relies on it, if undoing that call is enough.
    assumptions: Mutex<Vec<(Premise, Option<u32>)>>,
    /// Present if the optimizer made it.
    pub derivation: Option<Box<dyn Derivation>>,
    /// Present if it shows each bytecode to the observer.
    pub(crate) steps: Option<Box<Steps>>,
    /// What the optimizer has learnt about it.
    pub notes: OnceLock<Box<dyn Any + Send + Sync>>,
    is_withdrawn: AtomicBool,
    is_abandoned: AtomicBool,
    pub(crate) suspensions: Suspensions,
}

impl Code {
    pub(crate) fn new(parts: Parts) -> Self {
        let code = Self {
            cells: parts.instructions.into_iter().map(Instruction::into_cell).collect(),
            origins: parts.origins.into(),
            sources: parts.sources,
            catchers: parts.catchers,
            frame: parts.frame,
            maps: OnceLock::new(),
            assumptions: Mutex::new(parts.premises.into_iter().map(|premise| (premise, None)).collect()),
            derivation: None,
            steps: None,
            notes: OnceLock::new(),
            is_withdrawn: AtomicBool::new(false),
            is_abandoned: AtomicBool::new(false),
            suspensions: Suspensions::none(),
        };
        if cfg!(debug_assertions) {
            code.check();
        }
        code
    }

    /// The method whose frames run it.
    #[inline]
    pub fn method(&self) -> Method {
        self.sources[0].declaration.method
    }

    /// Whether it may name `class` with nothing else to keep that loaded.
    pub fn is_outlived_by(&self, class: Class) -> bool {
        class.owner().is_permanent() || class.owner() == self.method().class().owner()
    }

    /// Whether it gets no new calls.
    pub fn is_withdrawn(&self) -> bool {
        self.is_withdrawn.load(Relaxed)
    }

    /// Whether it is optimized code that may no longer run, so that each frame must leave it as soon as it would.
    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }

    /// Makes the frames that are in a call leave when it returns. The others are in a slow path, which checks.
    ///
    /// # Safety
    /// The world is stopped, and this is optimized code that gets no new calls.
    pub(crate) unsafe fn abandon(&self) {
        self.is_abandoned.store(true, Relaxed);
        let calls = self.instructions().filter(|&index| self.operation(index).form() == Form::Call);
        calls.for_each(|call| self.cells[self.after(call)].publish(Operation::Abandon.opcode()));
    }

    /// The operation at `index` as it was translated.
    #[inline]
    pub fn operation(&self, index: usize) -> Operation {
        self.origins[index].opcode.operation()
    }

    /// The instruction at `index` as it is now, without fusion.
    pub fn instruction(&self, index: usize) -> Instruction {
        let (opcode, ip) = (fusion::plain(self.view(), index), self.at(index));
        let (c, x) = (ip.cell().number(), ip.cell().revised_x());
        Instruction { opcode, a: ip.operand(0), b: ip.operand(1), c, x, y: ip.y() }
    }

    /// The slots of the arguments of the call at `index`.
    pub fn arguments(&self, index: usize) -> impl Iterator<Item = u16> {
        let opcode = self.origins[index].opcode;
        assert_eq!(opcode.operation().form(), Form::Call);
        self.at(index).argument_slots(opcode.mode())
    }

    /// The key of each case of the switch at `index`. Its default, which is its first target, has none.
    pub fn keys(&self, index: usize) -> impl Iterator<Item = i32> {
        let (ip, cases) = (self.at(index), self.targets(index).count().saturating_sub(1));
        let is_table = self.operation(index) == Operation::TableSwitch;
        let key = move |case| ip.switch_number(1 + cases + case);
        (0..cases).map(move |case| if is_table { (ip.x() as i32).wrapping_add(case as i32) } else { key(case) })
    }

    /// Has the `Count` at `index` let this many more passes go by.
    pub fn set_count(&self, index: usize, count: u32) {
        assert_eq!(self.operation(index), Operation::Count);
        self.cells[index].set_count(count);
    }

    pub fn premises(&self) -> Vec<Premise> {
        self.assumptions.lock().iter().map(|&(premise, _)| premise).collect()
    }

    pub(crate) fn view(&self) -> CodeView<'_> {
        CodeView { cells: &self.cells, origins: &self.origins }
    }

    /// The method and the bytecode offset that the instruction at `index` was made from.
    #[inline]
    pub fn position(&self, index: usize) -> (&Source, u16) {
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

    /// Forgets what [`Code::assume`] noted of the premises that are broken, and gives an item for each note.
    pub(crate) fn drop_assumptions(&self, is_broken: impl Fn(Premise) -> bool) -> Vec<Option<usize>> {
        let mut assumptions = self.assumptions.lock();
        let dropped = assumptions.extract_if(.., |(assumed, _)| is_broken(*assumed));
        dropped.map(|(_, call)| call.map(|index| index as usize)).collect()
    }

    /// The bytes that its instructions and their origins take.
    pub fn size(&self) -> usize {
        size_of_val(&*self.cells) + size_of_val(&*self.origins)
    }

    pub(crate) fn at(&self, index: usize) -> Ip {
        let address = std::ptr::from_ref(&self.cells[index]).addr();
        // SAFETY: code outlives the frames that run it. The pointer is taken from all cells, since it moves among them.
        unsafe { Ip::from_address(self.cells.as_ptr().with_addr(address).cast_mut().cast()) }
    }

    /// The index of `ip`, unless it points outside this code, at a stub.
    pub(crate) fn index_of(&self, ip: Ip) -> Option<usize> {
        let index = ip.address().addr().wrapping_sub(self.cells.as_ptr().addr()) / Instruction::SIZE;
        (index < self.cells.len()).then_some(index)
    }

    /// The index of each instruction.
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| self.origins[index].starts_instruction())
    }

    /// The index of the instruction that lies after the one at `index`.
    #[inline]
    pub fn after(&self, index: usize) -> usize {
        index + self.at(index).cells(self.operation(index).form())
    }

    /// The indexes that the instruction at `index` may jump to.
    pub fn targets(&self, index: usize) -> impl Iterator<Item = usize> {
        let ip = self.at(index);
        let (count, is_switch) = match self.operation(index).form() {
            Form::Branch | Form::Jump => (1, false),
            Form::TableSwitch | Form::LookupSwitch => (1 + ip.fixed_y() as usize, true),
            _ => (0, false),
        };
        let offset = move |case| if is_switch { ip.switch_number(case) } else { ip.jump_offset() };
        (0..count).map(move |case| index.wrapping_add_signed(offset(case) as isize / Instruction::SIZE as isize))
    }

    /// The indexes that may run next, exceptions aside.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        let falls_through = self.operation(index).form().falls_through();
        falls_through.then(|| self.after(index)).into_iter().chain(self.targets(index))
    }

    /// The entries of the exception table that cover the instruction at `index`, in their order.
    pub fn catchers_at(&self, index: usize) -> impl Iterator<Item = &Catcher> {
        let Origin { context, bci, .. } = self.origins[index];
        self.catchers.iter().filter(move |it| it.context == context && (it.start..it.end).contains(&bci))
    }

    /// The bytecode that the instruction at `index` was made from.
    pub fn bytecode(&self, index: usize) -> bytecode::Instruction<'_> {
        let (source, bci) = self.position(index);
        bytecode::decode(source.bytecode(), bci.into()).expect("translation decoded it").0
    }

    /// The slots that hold references at `index`: before the instruction runs, or while its callee does. Optimized
    /// code has its [`Derivation`] instead.
    pub fn references(&self, index: usize, in_call: bool) -> impl Iterator<Item = usize> {
        self.maps.get_or_init(|| ReferenceMaps::of(self)).slots(self, index, in_call)
    }

    /// Whether the instruction at `index` writes a reference.
    pub fn gives_reference(&self, index: usize) -> bool {
        reference_maps::output(self, index).is_some_and(|(_, is_reference)| is_reference)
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
