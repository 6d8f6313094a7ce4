//! Splitting, joining and ending paths, and noting their states.

use minijvm_interpreter::optimizing::Operation;
use smallvec::SmallVec;

use super::Builder;
use super::knowledge::{Fact, Knowledge};
use super::walk::Walk;
use crate::bits::{self, Slots};
use crate::graph::{BlockId, Frame, FrameId, Kind, Node, Operands, State, StateId, Value};
use crate::meaning::Leaving;

#[derive(Clone)]
pub(super) struct Path {
    /// It has no end yet.
    pub block: BlockId,
    /// Those of the innermost scope.
    pub slots: Vec<Value>,
    pub known: Knowledge,
    /// The last checkpoint, unless something observable has happened since.
    pub checkpoint: Option<Value>,
    pub frequency: f32,
}

impl Builder<'_> {
    /// The walk's frame at `index`, with the slots that are `kept`, and then those that are `passed` to a callee.
    pub(super) fn frame(&mut self, walk: &Walk, path: &Path, index: usize, kept: Slots, passed: Slots) -> FrameId {
        let start = self.graph.contents.len();
        let slots = bits::each(kept).chain(bits::each(passed));
        self.graph.contents.extend(slots.map(|slot| (slot, path.slots[usize::from(slot)])));
        let (contents, passed) = (start..self.graph.contents.len(), passed.count_ones() as usize);
        self.graph.frames.push(Frame { caller: walk.caller, scope: walk.scope, index, contents, passed });
        FrameId(self.graph.frames.len() as u32 - 1)
    }

    fn state(&mut self, frame: FrameId, is_exact: bool) -> StateId {
        self.graph.states.push(State { frame, is_exact, unmade: Vec::new() });
        StateId(self.graph.states.len() as u32 - 1)
    }

    /// The state for a call or a lock, which can be left before it begins, or once it is over.
    pub(super) fn exact_state(&mut self, walk: &Walk, path: &Path, index: usize) -> StateId {
        let kept = walk.flow.needed_in_call(&walk.code, index);
        let frame = self.frame(walk, path, index, kept, walk.flow.needed(index) & !kept);
        self.state(frame, true)
    }

    /// Adds a checkpoint or a poll. It lies after any `Count`, which would lead straight back into optimized code.
    pub(super) fn mark(&mut self, kind: Kind, walk: &Walk, path: &mut Path, mut index: usize) {
        while walk.code.operation(index) == Operation::Count {
            index += 1;
        }
        let frame = self.frame(walk, path, index, walk.flow.needed(index), 0);
        let state = Some(self.state(frame, false));
        path.checkpoint = Some(self.append(path, Node { state, ..Node::new(kind, &[]) }));
    }

    /// Adds a node that can be run again from the last checkpoint if it fails.
    pub(super) fn append_checked(&mut self, path: &Path, node: Node) -> Value {
        let checkpoint = path.checkpoint.expect("each instruction begins with one");
        self.append(path, Node { state: self.graph[checkpoint].state, ..node })
    }

    pub(super) fn trap(&mut self, path: Path, reason: Leaving) {
        self.append_checked(&path, Node::of(Operation::Trap, &[], Operands::x(reason as u32)));
    }

    pub(super) fn jump(&mut self, path: &Path, target: BlockId) {
        self.append(path, Node::new(Kind::Operation(Operation::Jump), &[]));
        self.graph.link(path.block, target);
    }

    /// One way on from the branch or the switch that ends `path`.
    pub(super) fn fork(&mut self, mut path: Path, probability: f32) -> Path {
        path.frequency *= probability;
        let block = self.graph.add_block(path.frequency);
        self.graph.link(path.block, block);
        path.block = block;
        path
    }

    /// Ends `path` with `branch`, and gives the ways on: taken, and not taken.
    pub(super) fn split(&mut self, path: Path, branch: Node, probability: f32) -> [Path; 2] {
        self.append(&path, branch);
        [self.fork(path.clone(), probability), self.fork(path, 1.0 - probability)]
    }

    /// Makes one path of several, with a phi for each `needed` slot in which they differ.
    pub(super) fn join(&mut self, mut paths: Vec<Path>, needed: Slots) -> Path {
        if paths.len() == 1 {
            return paths.remove(0);
        }
        let frequency = paths.iter().map(|path| path.frequency).sum();
        let block = self.graph.add_block(frequency);
        paths.iter().for_each(|path| self.jump(path, block));
        let mut phis: SmallVec<[(usize, Value, Option<Fact>); 4]> = SmallVec::new();
        for slot in bits::each(needed).map(usize::from) {
            if paths.iter().any(|path| path.slots[slot] != paths[0].slots[slot]) {
                let inputs: SmallVec<[Value; 4]> = paths.iter().map(|path| path.slots[slot]).collect();
                let is_reference = self.graph[inputs[0]].is_reference;
                let facts = paths.iter().map(|path| self.best_fact(path, path.slots[slot]).filter(|_| is_reference));
                let common =
                    facts.reduce(|one, other| if one == other { one } else { one.and(other).and(Some(Fact::NonNull)) });
                let twin = phis.iter().map(|it| it.1).find(|&phi| self.graph[phi].inputs == inputs);
                let phi = twin.unwrap_or_else(|| {
                    self.graph.append(block, Node { is_reference, ..Node::new(Kind::Phi, &inputs) })
                });
                phis.push((slot, phi, common.flatten()));
            }
        }
        let mut joined = Path { block, frequency, ..paths.swap_remove(0) };
        for other in &paths {
            joined.known.meet(&other.known);
            joined.checkpoint = joined.checkpoint.filter(|_| joined.checkpoint == other.checkpoint);
        }
        for (slot, phi, fact) in phis {
            joined.slots[slot] = phi;
            if let Some(fact) = fact {
                joined.known.learn(phi, fact);
            }
        }
        joined
    }
}
