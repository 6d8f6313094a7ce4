//! Gives each value a slot, which it keeps for as long as it is live.
//!
//! Going through the blocks in order, each value takes a slot that is free where it is made. A phi and its inputs are a
//! *web*, and all try for the same slot, so that most joins and loops need no moves.

use fixedbitset::FixedBitSet;

use crate::bits::{self, MOST_SLOTS, Slots, bit};
use crate::graph::{BlockId, Graph, Kind, Liveness, Node, Value};
use crate::meaning::Family;

/// What holds around one node.
#[derive(Clone, Copy, Default)]
pub(super) struct Around {
    /// The slots with live references before it.
    pub references: Slots,
    /// The slots whose values it is the last to read.
    pub last_read: Slots,
    /// One past the highest slot that is in use, its result's included.
    pub end: u16,
    pub slot: u16,
    pub is_unread: bool,
}

pub(super) struct Allocation {
    around: Vec<Around>,
    /// One past the highest slot.
    pub end: u16,
}

impl std::ops::Index<Value> for Allocation {
    type Output = Around;

    fn index(&self, value: Value) -> &Around {
        &self.around[value.number()]
    }
}

#[derive(Clone, Copy)]
struct Web {
    slot: Option<u16>,
    /// Other values keep off its slot up to this block.
    last_block: BlockId,
}

struct Webs {
    of_value: Vec<Option<usize>>,
    webs: Vec<Web>,
}

impl Webs {
    /// A value that goes into several phis joins the web of the one that it most often goes into.
    fn of(graph: &Graph) -> Self {
        let mut jumps: Vec<BlockId> =
            graph.block_ids().filter(|&from| graph.phi_inputs(from).next().is_some()).collect();
        jumps.sort_by(|&one, &other| graph[other].frequency.total_cmp(&graph[one].frequency));
        let mut this = Self { of_value: vec![None; graph.nodes.len()], webs: Vec::new() };
        for from in jumps {
            for (phi, input) in graph.phi_inputs(from) {
                let known = this.of_value[phi.number()].or(this.of_value[input.number()]);
                let number = known.unwrap_or_else(|| {
                    this.webs.push(Web { slot: None, last_block: from });
                    this.webs.len() - 1
                });
                this.of_value[phi.number()] = Some(number);
                if !graph[input].is_constant() {
                    this.of_value[input.number()].get_or_insert(number);
                }
                let last = &mut this.webs[number].last_block;
                *last = from.max(*last).max(graph[from].successors[0]);
            }
        }
        this
    }

    fn reserved(&self, block: BlockId) -> Slots {
        let open = self.webs.iter().filter(|web| web.last_block >= block);
        open.filter_map(|web| web.slot).fold(0, |slots, slot| slots | bit(slot))
    }

    /// Finds a slot that is not `taken`.
    fn choose(&mut self, graph: &Graph, value: Value, taken: Slots, reserved: &mut Slots) -> Option<u16> {
        let lowest = |used: Slots| Some(used.trailing_ones() as u16).filter(|&slot| slot < MOST_SLOTS);
        let any = lowest(taken | *reserved).or_else(|| lowest(taken));
        let web = self.of_value[value.number()].map(|number| &mut self.webs[number]);
        let wanted = web.as_ref().and_then(|web| web.slot).filter(|&slot| taken & bit(slot) == 0);
        let slot = if let Kind::Parameter(slot) = graph[value].kind { slot } else { wanted.or(any)? };
        if let Some(web) = web.filter(|web| web.slot.is_none() || graph[value].kind == Kind::Phi) {
            web.slot = Some(slot);
            *reserved |= bit(slot);
        }
        Some(slot)
    }
}

/// Whether its slow path may write its result and then find that the frame must be rebuilt.
fn keeps_inputs(node: &Node) -> bool {
    node.is_call() || node.family() == Some(Family::Allocation)
}

impl Allocation {
    pub(super) fn of(graph: &Graph) -> Option<Self> {
        let (liveness, mut webs) = (Liveness::of(graph), Webs::of(graph));
        let mut this = Self { around: vec![Around::default(); graph.nodes.len()], end: 0 };
        let (mut live, mut ends) = (FixedBitSet::with_capacity(graph.nodes.len()), Vec::new());
        for block in graph.block_ids() {
            liveness.walk_back(graph, block, &mut live, |node, value| ends.push((node, value)));
            let (mut taken, mut references, mut reserved): (Slots, Slots, Slots) = (0, 0, webs.reserved(block));
            for value in liveness.at_start(block) {
                taken |= bit(this[value].slot);
                references |= if graph[value].is_reference { bit(this[value].slot) } else { 0 };
            }
            for &value in &graph[block].nodes {
                let (node, mut around) = (&graph[value], Around { references, ..Around::default() });
                while let Some((_, ended)) = ends.pop_if(|end| end.0 == value) {
                    if ended == value {
                        around.is_unread = true;
                    } else {
                        around.last_read |= bit(this[ended].slot);
                    }
                }
                let mut in_use = taken;
                (taken, references) = (taken & !around.last_read, references & !around.last_read);
                if node.has_slot() {
                    around.slot =
                        webs.choose(graph, value, if keeps_inputs(node) { in_use } else { taken }, &mut reserved)?;
                    in_use |= bit(around.slot);
                    // A phi is written by the moves before its block, whether it is read or not.
                    if !around.is_unread || node.kind == Kind::Phi {
                        taken |= bit(around.slot);
                    }
                    references |= if node.is_reference && !around.is_unread { bit(around.slot) } else { 0 };
                }
                around.end = bits::end(in_use);
                this.end = this.end.max(around.end);
                this.around[value.number()] = around;
            }
        }
        Some(this)
    }
}
