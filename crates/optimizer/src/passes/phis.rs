//! Removes the phis that have only one value to choose from.
//!
//! A loop gets its phis before it is known what its body does to them, or whether it ever turns.

use crate::graph::{Graph, Kind, Replacements};

pub(super) fn remove_needless(graph: &mut Graph) {
    let mut replacements = Replacements::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for phi in graph.block_ids().flat_map(|block| graph.phis(block)) {
            let mut others = graph[phi].inputs.iter().map(|&input| replacements.get(input)).filter(|&it| it != phi);
            if replacements.get(phi) == phi
                && let Some(only) = others.next().filter(|&first| others.all(|other| other == first))
            {
                replacements.set(phi, only);
                changed = true;
            }
        }
    }
    if !replacements.is_empty() {
        graph.blocks.iter_mut().for_each(|block| block.nodes.retain(|&value| replacements.get(value) == value));
        graph.substitute(&replacements);
    }
    for block in graph.block_ids() {
        if let Some(&first) = graph[block].nodes.first()
            && graph[first].kind == Kind::Poll
            && !graph.is_loop_header(block)
        {
            graph[first].kind = Kind::Checkpoint;
        }
    }
}
