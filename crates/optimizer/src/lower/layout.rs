//! Orders the blocks so that the common ways are straight. Only instructions that lie in a row can be fused.

use crate::graph::{BlockId, Graph};

/// A row of blocks that runs less often than this, for each time that the code is entered, goes to the end.
const RARE: f32 = 0.02;

/// The blocks that are their own `destination`, the first one first.
pub(super) fn order(graph: &Graph, destination: &[BlockId]) -> Vec<BlockId> {
    let blocks = || graph.block_ids().filter(|&block| destination[block.number()] == block);
    let mut edges = Vec::new();
    for from in blocks().filter(|&from| graph[from].cases.is_empty()) {
        let is_only = graph[from].successors.len() == 1;
        for &next in &graph[from].successors {
            // A jump that is saved is an instruction less, and a branch that is not taken only a dispatch less.
            let weight = if is_only { graph[from].frequency * 1.2 } else { graph[next].frequency };
            let to = destination[next.number()];
            if from < to {
                edges.push((weight, from, to));
            }
        }
    }
    edges.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut follower, mut is_follower) = (vec![None; graph.blocks.len()], vec![false; graph.blocks.len()]);
    for (_, from, to) in edges {
        if follower[from.number()].is_none() && !is_follower[to.number()] {
            (follower[from.number()], is_follower[to.number()]) = (Some(to), true);
        }
    }
    let row = |first: BlockId| std::iter::successors(Some(first), |block| follower[block.number()]);
    let mut firsts: Vec<_> = blocks().filter(|block| !is_follower[block.number()]).collect();
    firsts.sort_by_cached_key(|&first| row(first).all(|block| graph[block].frequency < RARE));
    firsts.into_iter().flat_map(row).collect()
}
