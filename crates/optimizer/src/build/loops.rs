//! Starting a loop before its body is known, and closing it.

use super::Builder;
use super::paths::Path;
use super::walk::Walk;
use crate::flow::Loop;
use crate::graph::{BlockId, Kind, Node, Value};
use crate::{bits, notes};

const UNWATCHED_TURNS: f32 = 4.0;
const MOST_TURNS: f32 = 100.0;

pub(super) struct OpenLoop {
    header: BlockId,
    /// One for each slot that the loop writes.
    phis: Vec<(u16, Value)>,
}

/// How often the loop turns each time that it is entered.
fn turns(walk: &Walk, around: &Loop) -> f32 {
    let mut tallies = around.tests.iter().filter_map(|&index| notes::tally(&walk.code, index)).peekable();
    let Some(passes) = tallies.peek().map(|first| first.total).filter(|&total| total > 0) else {
        return UNWATCHED_TURNS;
    };
    let outcomes = tallies.flat_map(|tally| tally.outcomes);
    let exits: f32 = outcomes.filter(|it| !walk.flow.is_in(it.0 as usize, around)).map(|it| it.1 as f32).sum();
    (passes as f32 / exits.max(0.5)).clamp(1.0, MOST_TURNS)
}

impl Builder<'_> {
    pub(super) fn open_loop(&mut self, walk: &mut Walk, path: &mut Path, number: usize) {
        let around = &walk.flow.loops[number];
        self.mark(Kind::Checkpoint, walk, path, around.header);
        self.graph[path.block].final_state = path.checkpoint.and_then(|checkpoint| self.graph[checkpoint].state);
        path.frequency *= turns(walk, around);
        let header = self.graph.add_block(path.frequency);
        self.jump(path, header);
        path.block = header;
        path.known.forget_memory();
        let mut phis = Vec::new();
        for slot in bits::each(walk.flow.needed(around.header) & around.written) {
            let first = path.slots[usize::from(slot)];
            let phi = Node { is_reference: self.graph[first].is_reference, ..Node::new(Kind::Phi, &[first]) };
            path.slots[usize::from(slot)] = self.append(path, phi);
            phis.push((slot, path.slots[usize::from(slot)]));
        }
        self.mark(Kind::Poll, walk, path, around.header);
        walk.open_loops[number] = Some(OpenLoop { header, phis });
    }

    pub(super) fn close_loop(&mut self, open: &OpenLoop, path: Path) {
        self.jump(&path, open.header);
        open.phis.iter().for_each(|&(slot, phi)| self.graph[phi].inputs.push(path.slots[usize::from(slot)]));
    }
}
