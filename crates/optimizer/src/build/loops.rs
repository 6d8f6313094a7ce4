//! Starting a loop before its body is known, and closing it.

use super::Builder;
use super::paths::Path;
use super::walk::Walk;
use crate::bits;
use crate::graph::{BlockId, Kind, Node, Value};

pub(super) struct OpenLoop {
    header: BlockId,
    /// One for each slot that the loop writes.
    phis: Vec<(u16, Value)>,
}

impl Builder<'_> {
    pub(super) fn open_loop(&mut self, walk: &mut Walk, path: &mut Path, number: usize) {
        let around = &walk.flow.loops[number];
        self.mark(Kind::Checkpoint, walk, path, around.header);
        self.graph[path.block].final_state = path.checkpoint.and_then(|checkpoint| self.graph[checkpoint].state);
        path.frequency *= walk.turns[number];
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
