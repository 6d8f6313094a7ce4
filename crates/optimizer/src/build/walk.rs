//! Going through one scope's translation, a block at a time, each after those that lead to it.

use std::sync::Arc;

use minijvm_interpreter::optimizing::{Code, Form, Instruction, Operation::*, Premise, Role};
use smallvec::SmallVec;

use super::Builder;
use super::loops::OpenLoop;
use super::paths::Path;
use crate::flow::{Flow, acts_at};
use crate::graph::{FrameId, Kind, Node, Operands, Place, Scope, Value};
use crate::meaning::Leaving;
use crate::notes::Notes;
use crate::profile::Profile;

/// Entering deep within many loops builds each of them several times. What doesn't fit is left out.
const MOST_NODES: usize = 30_000;

pub(super) struct Walk {
    pub scope: u16,
    pub code: Arc<Code>,
    pub flow: Arc<Flow>,
    /// The frame of the call that is being inlined.
    pub caller: Option<FrameId>,
    /// The paths that have come to each index, the next to go on from last.
    pending: Vec<(usize, Vec<Path>)>,
    pub open_loops: Vec<Option<OpenLoop>>,
    /// The paths that have left an inlined call, with their results.
    pub returned: Vec<(Path, Value)>,
    pub profile: Arc<Profile>,
    /// How often each loop turns each time that it is entered.
    pub turns: Vec<f32>,
}

impl Walk {
    /// The instruction as it is now, whatever the optimizer has put in its place.
    pub(super) fn instruction_at(&self, index: usize) -> Instruction {
        let (current, opcode) = (self.code.instruction(index), self.code.origins[index].opcode);
        let is_kept = opcode.operation() == Count || opcode.operation().form().jumps();
        if is_kept { Instruction { opcode, ..current } } else { current }
    }

    fn wait_at(&mut self, path: Path, index: usize) {
        let key = |index: usize| std::cmp::Reverse((self.flow.rank(index), index));
        match self.pending.binary_search_by_key(&key(index), |it| key(it.0)) {
            Ok(found) => self.pending[found].1.push(path),
            Err(place) => self.pending.insert(place, (index, vec![path])),
        }
    }
}

impl Builder<'_> {
    pub(super) fn open_scope(&mut self, code: Arc<Code>, flow: Arc<Flow>, caller: Option<FrameId>) -> Walk {
        if caller.is_some() {
            self.assume(Premise::Behaviour(code.method()));
        }
        self.graph.scopes.push(Scope { code: code.clone(), caller: caller.map(|_| self.place) });
        let (scope, open_loops) = (self.graph.scopes.len() as u16 - 1, flow.loops.iter().map(|_| None).collect());
        let profile = Notes::of(&code).progress.lock().profile.clone();
        let turns = profile.turns(&code, &flow);
        Walk { scope, code, flow, caller, pending: Vec::new(), open_loops, returned: Vec::new(), profile, turns }
    }

    /// Runs until every path has ended. If `start` lies within loops, the rest of each one's present turn is built first,
    /// and then that loop as a whole, so that each has one way in.
    pub(super) fn run_from(&mut self, walk: &mut Walk, path: Path, start: usize) {
        walk.wait_at(path, start);
        let flow = walk.flow.clone();
        for around in flow.loops.iter().rev().filter(|it| it.header != start && flow.is_in(start, it)) {
            self.run_pending(walk, |index| index != around.header && flow.is_in(index, around));
        }
        self.run_pending(walk, |_| true);
        // Last, since other threads may have resolved instructions meanwhile.
        walk.code.premises().into_iter().for_each(|premise| self.assume(premise));
    }

    fn run_pending(&mut self, walk: &mut Walk, is_wanted: impl Fn(usize) -> bool) {
        while let Some(position) = walk.pending.iter().rposition(|it| is_wanted(it.0)) {
            let (index, paths) = walk.pending.remove(position);
            self.stand_at(walk, index);
            let mut path = self.join(paths, walk.flow.needed(index));
            if let Some(number) = walk.flow.loop_at(index) {
                self.open_loop(walk, &mut path, number);
            }
            self.run_block(walk, path, index);
        }
    }

    pub(super) fn stand_at(&mut self, walk: &Walk, index: usize) {
        self.place = Place { scope: walk.scope, bci: walk.code.origins[index].bci };
    }

    /// Sends `path` from the instruction at `from` to `index`. It goes on alone through the jumps and the branches that
    /// it can decide, since joining it with others would lose what decides them.
    pub(super) fn go_to(&mut self, walk: &mut Walk, path: Path, mut from: usize, mut index: usize) {
        loop {
            if let Some(number) = walk.flow.loop_at(index) {
                return match &walk.open_loops[number] {
                    Some(open) if walk.flow.rank(index) <= walk.flow.rank(from) => self.close_loop(open, path),
                    _ => walk.wait_at(path, index),
                };
            }
            match walk.code.operation(index) {
                Return | ReturnBoolean | ReturnRef | ReturnVoid => return self.leave(walk, path, index),
                _ => match self.certain_target(walk, &path, index) {
                    Some(target) => (from, index) = (index, target),
                    None => return walk.wait_at(path, index),
                },
            }
        }
    }

    fn run_block(&mut self, walk: &mut Walk, mut path: Path, mut index: usize) {
        loop {
            self.stand_at(walk, index);
            let operation = walk.code.operation(index);
            match operation.form() {
                form if form.jumps() => return self.test_or_jump(walk, path, index),
                Form::Return => return self.leave(walk, path, index),
                _ if operation == ReturnVoid => return self.leave(walk, path, index),
                _ if path.checkpoint.is_none() => self.mark(Kind::Checkpoint, walk, &mut path, index),
                _ => {}
            }
            let next = walk.code.after(index);
            let mut outcomes = self.instruction(walk, path, index);
            if outcomes.len() != 1 || walk.flow.starts_block(next) {
                return outcomes.into_iter().for_each(|path| self.go_to(walk, path, index, next));
            }
            (path, index) = (outcomes.remove(0), next);
        }
    }

    /// Gives the paths that come out of an instruction that doesn't jump.
    fn instruction(&mut self, walk: &mut Walk, mut path: Path, index: usize) -> SmallVec<[Path; 1]> {
        let instruction = walk.instruction_at(index);
        let (operation, mut outcomes) = (instruction.opcode.operation(), SmallVec::new());
        match operation {
            Count => outcomes.push(path),
            _ if self.graph.nodes.len() > MOST_NODES => self.trap(path, Leaving::Unexpected),
            Unresolved | Guarded => self.trap(path, Leaving::Unexpected),
            Throw if self.acts_on_exception() => self.trap(path, Leaving::Throwing),
            Throw => {
                let node = self.decode(&path, instruction);
                self.append_checked(&path, node);
            }
            _ if walk.code.operation(index).form() == Form::Call => {
                for (mut path, result) in self.call(walk, path, index) {
                    self.write(&mut path, instruction.a, result);
                    outcomes.push(path);
                }
            }
            _ => {
                let node = self.decode(&path, instruction);
                let result = self.operate(walk, &mut path, index, node);
                if operation.has_result() {
                    self.write(&mut path, instruction.a, result);
                }
                outcomes.push(path);
            }
        }
        outcomes
    }

    /// Whether an exception from here would need the translations' frames.
    fn acts_on_exception(&self) -> bool {
        let scope = |place: Place| &self.graph.scopes[usize::from(place.scope)];
        std::iter::successors(Some(self.place), |&place| scope(place).caller).any(|it| acts_at(&scope(it).code, it.bci))
    }

    /// A checkpoint that held on to a phi would keep its successor out of its slot, and so cost a move.
    fn write(&self, path: &mut Path, slot: u16, value: Value) {
        let overwritten = std::mem::replace(&mut path.slots[usize::from(slot)], value);
        if self.graph[overwritten].kind == Kind::Phi {
            path.checkpoint = None;
        }
    }

    /// An instruction that is no call, with values in place of its slots and its constant.
    pub(super) fn decode(&mut self, path: &Path, instruction: Instruction) -> Node {
        let (operation, Instruction { c, x, y, .. }) = (instruction.opcode.operation(), instruction);
        let (roles, form) = (operation.roles(), operation.form());
        let mut node = Node::of(operation, &[], Operands { c, x: if form.jumps() { 0 } else { x }, y, guard: 0 });
        for (number, slot) in instruction.operands().into_iter().enumerate().filter(|it| roles[it.0].is_input()) {
            node.inputs.push(match roles[number] {
                _ if number < 2 || !instruction.opcode.mode().has_constant() => path.slots[usize::from(slot)],
                Role::InRef => Value::NULL,
                _ if form.has_wide_constant() => self.graph.number(u64::from(y) << 32 | u64::from(x)),
                _ => self.graph.number(y as i32 as u64),
            });
        }
        match form {
            _ if !roles[2].is_input() => {}
            Form::Constant | Form::Return => node.operands = Operands::default(),
            Form::Store | Form::Branch => node.operands = Operands::x(node.operands.x),
            _ => node.operands.c = 0,
        }
        node
    }

    fn leave(&mut self, walk: &mut Walk, mut path: Path, index: usize) {
        self.stand_at(walk, index);
        let node = self.decode(&path, walk.instruction_at(index));
        let mut result = node.inputs.first().copied().unwrap_or(Value::ZERO);
        if walk.caller.is_none() {
            self.append(&path, node);
            return;
        }
        if node.operation() == Some(ReturnBoolean) && !self.is_boolean(result) {
            let one = self.graph.number(1);
            result = self.compute(&mut path, Node::of(AndInt, &[result, one], Operands::default()));
        }
        walk.returned.push((path, result));
    }
}
