//! Removes the nodes that have no effect and that nothing reads, and the checkpoints that nothing would go back to.

use fixedbitset::FixedBitSet;
use minijvm_interpreter::optimizing::Operation;

use crate::graph::{Graph, Kind, Node, StateId, Value};
use crate::meaning::Family;

fn has_effect(node: &Node) -> bool {
    match node.family() {
        None => node.kind == Kind::Poll,
        Some(_) if node.is_box || node.operation() == Some(Operation::New) => false,
        Some(Family::Pure | Family::Checked | Family::Read) => node.state.is_some(),
        Some(_) => true,
    }
}

struct Marks {
    values: FixedBitSet,
    states: FixedBitSet,
    pending: Vec<Value>,
}

impl Marks {
    fn value(&mut self, value: Value) {
        if !self.values.put(value.number()) {
            self.pending.push(value);
        }
    }

    fn state(&mut self, graph: &Graph, state: StateId) {
        if !self.states.put(state.number()) {
            graph.state_values(state).for_each(|value| self.value(value));
        }
    }
}

pub(super) fn remove(graph: &mut Graph) {
    let [values, states] = [graph.nodes.len(), graph.states.len()].map(FixedBitSet::with_capacity);
    let mut marks = Marks { values, states, pending: Vec::new() };
    graph.placed().filter(|&value| has_effect(&graph[value])).for_each(|value| marks.value(value));
    graph.blocks.iter().filter_map(|block| block.final_state).for_each(|state| marks.state(graph, state));
    while let Some(value) = marks.pending.pop() {
        graph[value].inputs.iter().for_each(|&input| marks.value(input));
        graph[value].state.into_iter().for_each(|state| marks.state(graph, state));
    }
    let Graph { nodes, blocks, .. } = graph;
    let stays = |value: &Value| match &nodes[value.number()] {
        Node { kind: Kind::Checkpoint, state: Some(state), .. } => marks.states.contains(state.number()),
        _ => marks.values.contains(value.number()),
    };
    blocks.iter_mut().for_each(|block| block.nodes.retain(stays));
}
