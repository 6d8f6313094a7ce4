//! The form that the passes work on: blocks of nodes, each of which gives one value that never changes (SSA).
//!
//! A node that may fail names a [`State`], which tells what the translations' frames would hold. That is mostly the state
//! of an earlier `Checkpoint`: nothing observable has happened since, so the translation can simply run again from there.

mod check;
mod liveness;
mod print;

use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use hashbrown::HashMap;
use minijvm_heap::{Address, Ref};
use minijvm_interpreter::optimizing::{Code, Form, Operation, Role};
use minijvm_loader::{Method, Type};
use smallvec::SmallVec;

pub(crate) use liveness::Liveness;

use crate::meaning::{self, Family, Memory};

macro_rules! numbered {
    ($($(#[$doc:meta])* $name:ident in $list:ident: $item:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub(crate) fn number(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$name> for Graph {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self.$list[id.number()]
            }
        }

        impl IndexMut<$name> for Graph {
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self.$list[id.number()]
            }
        }
    )*};
}

numbered! {
    /// A node, and what it gives.
    Value in nodes: Node;
    /// Only the jump that closes a loop goes to a block with a lower number, or the same.
    BlockId in blocks: Block;
    StateId in states: State;
    FrameId in frames: Frame;
}

impl Value {
    pub(crate) const ZERO: Value = Value(0);
    pub(crate) const NULL: Value = Value(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Constants are in no block. An int is the low half of its bits.
    Number(u64),
    Object(Option<Address>),
    /// What this slot holds when the code is entered.
    Parameter(u16),
    /// The input for the predecessor that control came from.
    Phi,
    /// Marks where its state is true.
    Checkpoint,
    /// The checkpoint at a loop's start, where a thread can stop for a safepoint.
    Poll,
    /// An object that is only made if a state that names it is used.
    Unmade,
    Operation(Operation),
}

/// The operands of an instruction that are no slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Operands {
    pub c: u16,
    pub x: u32,
    pub y: u32,
    pub guard: u32,
}

impl Operands {
    pub(crate) fn x(x: u32) -> Self {
        Self { x, ..Self::default() }
    }

    pub(crate) fn of_method(method: Method) -> Self {
        Self { x: method.bits() as u32, y: (method.bits() >> 32) as u32, ..Self::default() }
    }

    /// The callee of a call that names one.
    pub(crate) fn method(self) -> Method {
        // SAFETY: it is taken from code that is alive, or from a class that such code names.
        unsafe { Method::from_bits(u64::from(self.y) << 32 | u64::from(self.x)) }
    }
}

/// A type that an instruction or a profile names.
pub(crate) fn type_from(bits: u32) -> Type {
    // SAFETY: each lives as long as its code.
    unsafe { Type::from_bits(bits) }
}

/// A bytecode of one of the graph's scopes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub scope: u16,
    pub bci: u16,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// Those of `a`, `b` and `c` that are inputs, or a call's arguments.
    pub inputs: SmallVec<[Value; 4]>,
    pub operands: Operands,
    pub state: Option<StateId>,
    pub place: Place,
    pub is_reference: bool,
    /// It is a call of `valueOf`, and so is needed only for its result.
    pub is_box: bool,
}

impl Node {
    pub(crate) fn new(kind: Kind, inputs: &[Value]) -> Self {
        let is_reference = match kind {
            Kind::Operation(operation) => operation.roles()[0] == Role::OutRef,
            _ => matches!(kind, Kind::Object(_)),
        };
        let (operands, place) = (Operands::default(), Place::default());
        Self { kind, inputs: SmallVec::from_slice(inputs), operands, state: None, place, is_reference, is_box: false }
    }

    pub(crate) fn of(operation: Operation, inputs: &[Value], operands: Operands) -> Self {
        Self { operands, ..Self::new(Kind::Operation(operation), inputs) }
    }

    pub(crate) fn operation(&self) -> Option<Operation> {
        if let Kind::Operation(operation) = self.kind { Some(operation) } else { None }
    }

    pub(crate) fn family(&self) -> Option<Family> {
        self.operation().map(meaning::family)
    }

    pub(crate) fn memory(&self) -> Option<Memory> {
        meaning::memory(self.operation()?, self.operands.x, self.operands.y)
    }

    pub(crate) fn is_call(&self) -> bool {
        self.operation().is_some_and(|operation| operation.form() == Form::Call)
    }

    pub(crate) fn is_constant(&self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Object(_))
    }

    /// Whether it gives something that needs a slot. Even a void call does, since a native writes its result there.
    pub(crate) fn has_slot(&self) -> bool {
        match self.kind {
            Kind::Operation(operation) => operation.has_result(),
            kind => matches!(kind, Kind::Parameter(_) | Kind::Phi),
        }
    }

    /// The object or array in `b`.
    pub(crate) fn base(&self) -> Option<Value> {
        let [a, b, _] = self.operation()?.roles();
        let is_stored = matches!(self.memory(), Some(Memory::Static(..)));
        (b == Role::InRef && !is_stored).then(|| self.inputs[usize::from(a.is_input())])
    }

    /// The state that it reads, which a checkpoint only marks.
    pub(crate) fn used_state(&self) -> Option<StateId> {
        self.state.filter(|_| self.kind != Kind::Checkpoint)
    }
}

#[derive(Default)]
pub(crate) struct Block {
    /// Parameters or phis first. The last node jumps or leaves.
    pub nodes: Vec<Value>,
    pub predecessors: SmallVec<[BlockId; 2]>,
    /// A branch's are where it goes if taken, and if not. Each of a branch's or a switch's has no other predecessor.
    pub successors: SmallVec<[BlockId; 2]>,
    /// A switch's keys, each with the number of its successor. The default is the first successor.
    pub cases: Vec<(i32, usize)>,
    /// How often it runs for each time that the code is entered.
    pub frequency: f32,
    /// If it comes just before a loop: the state at its end, for the checks that move here.
    pub final_state: Option<StateId>,
}

pub(crate) struct State {
    /// The innermost.
    pub frame: FrameId,
    /// It is that of its node's own instruction, which then cannot be run again.
    pub is_exact: bool,
    /// The objects that were never made, as they would be now.
    pub unmade: Vec<Unmade>,
}

#[derive(Clone)]
pub(crate) struct Unmade {
    pub object: Value,
    /// By offset. A box has just what `valueOf` takes.
    pub fields: Vec<(u32, Value)>,
}

/// A translation's frame.
pub(crate) struct Frame {
    pub caller: Option<FrameId>,
    pub scope: u16,
    pub index: usize,
    /// Its part of [`Graph::contents`].
    pub contents: Range<usize>,
    /// How many of the last of those are a call's arguments, and no more needed once it is made.
    pub passed: usize,
}

/// The method itself, or one inlined call.
pub(crate) struct Scope {
    pub code: Arc<Code>,
    pub caller: Option<Place>,
}

/// It holds the addresses of objects, and so is made and dropped with no safepoint between.
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    /// Control enters at the first.
    pub blocks: Vec<Block>,
    pub states: Vec<State>,
    pub frames: Vec<Frame>,
    /// The slots of all frames, with their values.
    pub contents: Vec<(u16, Value)>,
    pub scopes: Vec<Scope>,
    /// Whether a check has been moved to where it may fail though the translation's would not.
    pub has_moved_checks: bool,
    constants: HashMap<Kind, Value>,
}

impl Graph {
    pub(crate) fn new() -> Self {
        let mut graph = Graph {
            nodes: Vec::with_capacity(128),
            blocks: Vec::with_capacity(32),
            states: Vec::new(),
            frames: Vec::new(),
            contents: Vec::new(),
            scopes: Vec::new(),
            has_moved_checks: false,
            constants: HashMap::new(),
        };
        assert_eq!([graph.number(0), graph.object(None)], [Value::ZERO, Value::NULL]);
        graph
    }

    /// Adds a node that is in no block yet.
    pub(crate) fn add(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value(self.nodes.len() as u32 - 1)
    }

    pub(crate) fn append(&mut self, block: BlockId, node: Node) -> Value {
        let value = self.add(node);
        self[block].nodes.push(value);
        value
    }

    fn constant(&mut self, kind: Kind) -> Value {
        *self.constants.entry(kind).or_insert_with(|| {
            self.nodes.push(Node::new(kind, &[]));
            Value(self.nodes.len() as u32 - 1)
        })
    }

    pub(crate) fn number(&mut self, bits: u64) -> Value {
        self.constant(Kind::Number(bits))
    }

    pub(crate) fn object(&mut self, object: Option<Address>) -> Value {
        self.constant(Kind::Object(object))
    }

    /// A constant as a slot would hold it.
    pub(crate) fn bits(&self, value: Value) -> Option<u64> {
        match self[value].kind {
            Kind::Number(bits) => Some(bits),
            Kind::Object(object) => Some(object.map_or(0, Ref::bits)),
            _ => None,
        }
    }

    pub(crate) fn constant_object(&self, value: Value) -> Option<Address> {
        if let Kind::Object(object) = self[value].kind { object } else { None }
    }

    pub(crate) fn add_block(&mut self, frequency: f32) -> BlockId {
        self.blocks.push(Block { frequency, ..Block::default() });
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub(crate) fn link(&mut self, from: BlockId, to: BlockId) {
        self[from].successors.push(to);
        self[to].predecessors.push(from);
    }

    pub(crate) fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    /// The nodes that are in blocks.
    pub(crate) fn placed(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.nodes.iter().copied())
    }

    pub(crate) fn phis(&self, block: BlockId) -> impl Iterator<Item = Value> {
        self[block].nodes.iter().copied().take_while(|&value| self[value].kind == Kind::Phi)
    }

    /// Each phi of the block that `from` jumps to, with what it takes from there.
    pub(crate) fn phi_inputs(&self, from: BlockId) -> impl Iterator<Item = (Value, Value)> {
        self[from].successors.first().into_iter().flat_map(move |&to| {
            let position = self[to].predecessors.iter().position(|&block| block == from).expect("they are linked");
            self.phis(to).map(move |phi| (phi, self[phi].inputs[position]))
        })
    }

    pub(crate) fn is_loop_header(&self, block: BlockId) -> bool {
        self[block].predecessors.last().is_some_and(|&last| last >= block)
    }

    /// The frames of a state, innermost first.
    pub(crate) fn chain(&self, state: StateId) -> impl Iterator<Item = &Frame> {
        std::iter::successors(Some(&self[self[state].frame]), |frame| frame.caller.map(|caller| &self[caller]))
    }

    /// All that a state names, some of it more than once.
    pub(crate) fn state_values(&self, state: StateId) -> impl Iterator<Item = Value> {
        let in_frames = self.chain(state).flat_map(|frame| &self.contents[frame.contents.clone()]).map(|it| it.1);
        in_frames.chain(self[state].unmade.iter().flat_map(|unmade| &unmade.fields).map(|it| it.1))
    }

    /// Whether a node's state is true where that node stands, and not at an earlier one.
    pub(crate) fn marks_state(&self, node: &Node) -> bool {
        matches!(node.kind, Kind::Checkpoint | Kind::Poll) || node.state.is_some_and(|state| self[state].is_exact)
    }

    /// Makes all that named one value of a pair name the other.
    pub(crate) fn substitute(&mut self, replacements: &Replacements) {
        let inputs = self.nodes.iter_mut().flat_map(|node| &mut node.inputs);
        let fields = self.states.iter_mut().flat_map(|state| &mut state.unmade).flat_map(|it| &mut it.fields);
        let held = self.contents.iter_mut().map(|it| &mut it.1).chain(fields.map(|it| &mut it.1));
        inputs.chain(held).for_each(|value| *value = replacements.get(*value));
    }
}

/// Values that stand for others.
#[derive(Default)]
pub(crate) struct Replacements(Vec<Option<Value>>);

impl Replacements {
    pub(crate) fn set(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.number() {
            self.0.resize(old.number() + 1, None);
        }
        self.0[old.number()] = Some(new);
    }

    pub(crate) fn get(&self, mut value: Value) -> Value {
        while let Some(&Some(new)) = self.0.get(value.number()) {
            value = new;
        }
        value
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
