//! Which values are still to be read, by a node or by its state.

use fixedbitset::FixedBitSet;

use super::{BlockId, Graph, Kind, Value};

/// The values that are live at the start of each block, its own phis and parameters aside.
pub(crate) struct Liveness(Vec<FixedBitSet>);

impl Liveness {
    pub(crate) fn of(graph: &Graph) -> Self {
        let mut liveness = Self(vec![FixedBitSet::with_capacity(graph.nodes.len()); graph.blocks.len()]);
        let has_loops = graph.block_ids().any(|block| graph.is_loop_header(block));
        let (mut live, mut changed) = (FixedBitSet::with_capacity(graph.nodes.len()), true);
        while std::mem::take(&mut changed) {
            for block in graph.block_ids().rev() {
                liveness.walk_back(graph, block, &mut live, |_, _| {});
                changed |= has_loops && graph.is_loop_header(block) && live != liveness.0[block.number()];
                std::mem::swap(&mut live, &mut liveness.0[block.number()]);
            }
        }
        liveness
    }

    pub(crate) fn at_start(&self, block: BlockId) -> impl Iterator<Item = Value> {
        self.0[block.number()].ones().map(|number| Value(number as u32))
    }

    /// Goes from the block's end to its start, and leaves in `live` what is live there. `ends` is told of each node and
    /// each value that is live no further than it, which is the node itself if nothing reads that.
    pub(crate) fn walk_back(
        &self,
        graph: &Graph,
        block: BlockId,
        live: &mut FixedBitSet,
        mut ends: impl FnMut(Value, Value),
    ) {
        live.clear();
        graph[block].successors.iter().for_each(|next| live.union_with(&self.0[next.number()]));
        let passed_on = graph.phi_inputs(block).map(|(_, input)| input);
        passed_on.filter(|&input| graph[input].has_slot()).for_each(|input| live.insert(input.number()));
        let mut last_state = None;
        for &value in graph[block].nodes.iter().rev() {
            let node = &graph[value];
            if node.has_slot() && !live.contains(value.number()) {
                ends(value, value);
            }
            live.remove(value.number());
            let mut read = |input: Value| {
                if graph[input].has_slot() && !live.put(input.number()) {
                    ends(value, input);
                }
            };
            if node.kind != Kind::Phi {
                node.inputs.iter().copied().for_each(&mut read);
            }
            if let Some(state) = node.used_state().filter(|&state| last_state != Some(state)) {
                last_state = Some(state);
                graph.state_values(state).for_each(read);
            }
        }
    }
}
