//! Moves out of a loop what gives the same in every turn.
//!
//! A check that is moved may fail though the loop would never have come to it. Then the translation runs the loop.

use fixedbitset::FixedBitSet;
use minijvm_interpreter::optimizing::Operation::{
    AddInt, AddLong, CheckCast, GuardType, IfNotType, IfType, InstanceOf, MoveRef,
};

use crate::graph::{BlockId, Graph, Kind, Node, Value};
use crate::meaning::{Family, Memory};

/// A block that runs in fewer of its loop's turns than this keeps its nodes.
const LEAST_SHARE: f32 = 0.3;

struct Loop {
    header: BlockId,
    blocks: FixedBitSet,
    /// The values that change from turn to turn, or that cannot be moved.
    inside: FixedBitSet,
    /// What the loop writes, or `None` if no read may leave it.
    written: Option<Vec<Memory>>,
}

pub(super) fn hoist(graph: &mut Graph, is_cautious: bool) {
    // A field is there to be read only after the branch that has shown the object's class.
    let mut tested = FixedBitSet::with_capacity(graph.nodes.len());
    let tests =
        graph.placed().filter(|&value| matches!(graph[value].operation(), Some(InstanceOf | IfType | IfNotType)));
    tested.extend(tests.map(|test| original(graph, graph[test].inputs[0]).number()));
    for header in graph.block_ids().rev() {
        if graph.is_loop_header(header) {
            Loop::at(graph, header).hoist(graph, tested.clone(), is_cautious);
        }
    }
    graph.blocks.iter_mut().for_each(|block| block.final_state = None);
}

impl Loop {
    fn at(graph: &Graph, header: BlockId) -> Self {
        let [mut blocks, mut inside] = [graph.blocks.len(), graph.nodes.len()].map(FixedBitSet::with_capacity);
        blocks.insert(header.number());
        let mut pending = graph[header].predecessors[1..].to_vec();
        while let Some(block) = pending.pop() {
            if !blocks.put(block.number()) {
                pending.extend(&graph[block].predecessors);
            }
        }
        inside.extend(blocks.ones().flat_map(|block| &graph.blocks[block].nodes).map(|value| value.number()));
        let nodes = || inside.ones().map(|value| &graph.nodes[value]);
        let is_barrier = |node: &Node| match node.state {
            Some(state) if node.is_call() => graph[state].is_exact,
            _ => node.family() == Some(Family::Barrier),
        };
        let writes = nodes().filter(|node| node.family() == Some(Family::Write)).filter_map(Node::memory);
        let written = (!nodes().any(is_barrier) && is_counted(graph, header, &blocks)).then(|| writes.collect());
        Self { header, blocks, inside, written }
    }

    /// `unproven` are the objects whose class a check in the loop may be there to show.
    fn hoist(mut self, graph: &mut Graph, mut unproven: FixedBitSet, is_cautious: bool) {
        let before = graph[self.header].predecessors[0];
        let least_frequency = graph[self.header].frequency * LEAST_SHARE;
        let mut moved = Vec::new();
        for block in self.blocks.clone().ones().map(|number| BlockId(number as u32)) {
            let is_common = graph[block].frequency >= least_frequency;
            for value in graph[block].nodes.clone() {
                let node = &graph[value];
                // Whatever showed that its object is not null stays behind.
                let may_fail = node.state.is_some() || node.base().is_some() && node.family() != Some(Family::Pure);
                if !is_common || may_fail && is_cautious || !self.is_invariant(graph, node, &unproven) {
                    let checked = node.base().filter(|_| matches!(node.operation(), Some(CheckCast | GuardType)));
                    unproven.extend(checked.map(|object| original(graph, object).number()));
                    continue;
                }
                graph[value].state = graph[before].final_state.filter(|_| may_fail);
                graph.has_moved_checks |= may_fail;
                self.inside.remove(value.number());
                moved.push(value);
            }
            graph[block].nodes.retain(|value| self.inside.contains(value.number()));
        }
        let end = graph[before].nodes.len() - 1;
        graph[before].nodes.splice(end..end, moved);
    }

    fn is_invariant(&self, graph: &Graph, node: &Node, unproven: &FixedBitSet) -> bool {
        let is_proven = |base: Value| !unproven.contains(original(graph, base).number());
        !node.inputs.iter().any(|input| self.inside.contains(input.number()))
            && match node.family() {
                Some(Family::Pure | Family::Check) => true,
                Some(Family::Checked) => node.base().is_none_or(is_proven),
                Some(Family::Read) => {
                    let is_kept = |written: &Vec<Memory>| node.memory().is_some_and(|read| !written.contains(&read));
                    self.written.as_ref().is_some_and(is_kept) && node.base().is_none_or(is_proven)
                }
                _ => false,
            }
    }
}

/// Each block has its own copy of a constant, and a check of one is a check of all.
fn original(graph: &Graph, value: Value) -> Value {
    if graph[value].operation() == Some(MoveRef) { graph[value].inputs[0] } else { value }
}

/// Whether the loop can end by its counter. One that cannot may be waiting for another thread to write a plain field,
/// which is a mistake, but works as long as the loop reads the field in each turn.
fn is_counted(graph: &Graph, header: BlockId, blocks: &FixedBitSet) -> bool {
    let is_own_phi = |value: Value| graph.phis(header).any(|phi| phi == value);
    let is_counter = |&value: &Value| match graph[value].kind {
        Kind::Operation(AddInt | AddLong) => is_own_phi(graph[value].inputs[0]),
        _ => !graph[value].is_reference && is_own_phi(value),
    };
    let mut exits = blocks.ones().map(|block| &graph.blocks[block]);
    exits.any(|block| {
        block.successors.iter().any(|next| !blocks.contains(next.number()))
            && block.nodes.last().is_some_and(|&test| graph[test].inputs.iter().any(is_counter))
    })
}
