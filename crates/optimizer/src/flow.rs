//! The blocks and loops of a translation, and which slots matter where.

use fixedbitset::FixedBitSet;
use minijvm_interpreter::optimizing::{Code, Form, Operation, Origin};
use smallvec::SmallVec;

use crate::bits::{self, MOST_SLOTS, Slots, bit};

const MOST_CELLS: usize = 12_000;
/// Each cell is tried against each handler.
const MOST_CELLS_TIMES_HANDLERS: usize = 1 << 20;

pub(crate) struct Flow {
    /// For each cell, its block's place in an order in which only a loop's last jump goes backwards.
    ranks: Box<[u16]>,
    /// Where each block starts, by rank.
    starts: Box<[usize]>,
    /// Outer loops come before the loops in them.
    pub loops: Box<[Loop]>,
    needed: Box<[Slots]>,
    /// How many instructions could be reached without passing one that had never run.
    pub size: usize,
}

pub(crate) struct Loop {
    pub header: usize,
    ranks: FixedBitSet,
    pub written: Slots,
    /// The last instruction of each of its blocks, by rank.
    pub ends: Vec<usize>,
}

type Edges = Vec<SmallVec<[usize; 2]>>;

impl Flow {
    /// `None` if the code cannot be optimized.
    pub(crate) fn of(code: &Code) -> Option<Flow> {
        let cells = code.origins.len();
        let is_large = cells > MOST_CELLS || cells * code.catchers.len() > MOST_CELLS_TIMES_HANDLERS;
        if is_large || code.frame.size > MOST_SLOTS || !code.origins.iter().all(is_supported) {
            return None;
        }
        let (starts, block_of) = find_blocks(code);
        let mut successors: Edges = vec![SmallVec::new(); starts.len()];
        for index in code.instructions() {
            for next in code.successors(index).chain(handlers(code, index)) {
                let (from, to) = (&mut successors[block_of[index]], block_of[next]);
                if starts[to] == next && !from.contains(&to) {
                    from.push(to);
                }
            }
        }
        let order = reverse_postorder(&successors);
        let mut rank_of = vec![u16::MAX; starts.len()];
        order.iter().enumerate().for_each(|(rank, &block)| rank_of[block] = rank as u16);
        let mut predecessors: Edges = vec![SmallVec::new(); order.len()];
        for (rank, &block) in order.iter().enumerate() {
            successors[block].iter().for_each(|&next| predecessors[usize::from(rank_of[next])].push(rank));
        }
        let mut flow = Flow {
            ranks: block_of.iter().map(|&block| rank_of[block]).collect(),
            starts: order.iter().map(|&block| starts[block]).collect(),
            loops: Box::default(),
            needed: needed_slots(code),
            size: size_that_ran(code),
        };
        let headers = (0..order.len()).filter(|&rank| predecessors[rank].iter().any(|&from| from >= rank));
        flow.loops = headers.map(|header| flow.natural_loop(code, header, &predecessors)).collect::<Option<_>>()?;
        Some(flow)
    }

    /// `None` if the loop can be entered elsewhere than at its header.
    fn natural_loop(&self, code: &Code, header: usize, predecessors: &Edges) -> Option<Loop> {
        let mut ranks = FixedBitSet::with_capacity(self.starts.len());
        ranks.insert(header);
        let mut pending: Vec<usize> = predecessors[header].iter().copied().filter(|&from| from >= header).collect();
        while let Some(rank) = pending.pop() {
            if rank < header {
                return None;
            }
            if !ranks.put(rank) {
                pending.extend(&predecessors[rank]);
            }
        }
        let (mut written, mut ends) = (0, Vec::new());
        for rank in ranks.ones() {
            let block = (self.starts[rank]..self.ranks.len()).take_while(|&index| self.rank(index) == rank);
            let mut last = None;
            for index in block.filter(|&index| code.origins[index].starts_instruction()) {
                written |= output(code, index);
                last = Some(index);
            }
            ends.extend(last);
        }
        Some(Loop { header: self.starts[header], ranks, written, ends })
    }

    pub(crate) fn rank(&self, index: usize) -> usize {
        self.ranks[index].into()
    }

    pub(crate) fn starts_block(&self, index: usize) -> bool {
        self.starts[self.rank(index)] == index
    }

    /// The number of the loop that starts at `index`.
    pub(crate) fn loop_at(&self, index: usize) -> Option<usize> {
        let found = self.loops.binary_search_by_key(&self.rank(index), |it| self.rank(it.header));
        found.ok().filter(|&number| self.loops[number].header == index)
    }

    pub(crate) fn is_in(&self, index: usize, within: &Loop) -> bool {
        within.ranks.contains(self.rank(index))
    }

    /// The slots that a frame must have before the instruction: those that it may read, and those that keep an object alive.
    pub(crate) fn needed(&self, index: usize) -> Slots {
        self.needed[index]
    }

    /// The same, while the instruction's callee runs.
    pub(crate) fn needed_in_call(&self, code: &Code, index: usize) -> Slots {
        let locals = bits::below(code.frame.locals);
        self.needed[index] & (locals | self.needed[code.after(index)] & !output(code, index))
    }
}

pub(crate) fn is_test(code: &Code, index: usize) -> bool {
    matches!(code.operation(index).form(), Form::Branch | Form::TableSwitch | Form::LookupSwitch)
}

/// Whether a frame at `bci` has anything to do when an exception comes.
pub(crate) fn acts_at(code: &Code, bci: u16) -> bool {
    code.method().is_synchronized() || code.catchers.iter().any(|catcher| (catcher.start..catcher.end).contains(&bci))
}

/// Subroutines, and the methods for which a slow path needs a frame of their own, are left alone.
fn is_supported(origin: &Origin) -> bool {
    use Operation::*;
    let needs_frame = || {
        let operation = origin.opcode.operation();
        matches!(operation, CheckStack | Observe | RegisterFinalizer | LockListed | UnlockListed | CheckUnlocked)
    };
    !origin.starts_instruction() || matches!(origin.context, 0 | Origin::OUTSIDE) && !needs_frame()
}

fn handlers(code: &Code, index: usize) -> impl Iterator<Item = usize> {
    code.catchers_at(index).map(|it| it.target as usize)
}

/// The start of each block, and the block of each cell.
fn find_blocks(code: &Code) -> (Vec<usize>, Vec<usize>) {
    let mut is_start = FixedBitSet::with_capacity(code.origins.len() + 1);
    is_start.extend(code.catchers.iter().map(|catcher| catcher.target as usize).chain([0]));
    for index in code.instructions() {
        let form = code.operation(index).form();
        if form.jumps() || !form.falls_through() {
            is_start.extend(code.targets(index).chain([code.after(index)]));
        }
    }
    let (mut starts, mut block_of) = (Vec::new(), Vec::with_capacity(code.origins.len()));
    for index in 0..code.origins.len() {
        if is_start.contains(index) {
            starts.push(index);
        }
        block_of.push(starts.len() - 1);
    }
    (starts, block_of)
}

fn reverse_postorder(successors: &Edges) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), FixedBitSet::with_capacity(successors.len()));
    let mut stack = vec![(0, successors[0].iter())];
    seen.insert(0);
    while let Some((block, remaining)) = stack.last_mut() {
        // The last successor first, so that the order is mostly that of the code.
        match remaining.next_back() {
            Some(&next) if !seen.put(next) => stack.push((next, successors[next].iter())),
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

fn output(code: &Code, index: usize) -> Slots {
    if code.operation(index).has_result() { bit(code.instruction(index).a) } else { 0 }
}

fn inputs(code: &Code, index: usize) -> Slots {
    let opcode = code.origins[index].opcode;
    if opcode.operation().form() == Form::Call {
        return code.arguments(index).fold(0, |slots, slot| slots | bit(slot));
    }
    let operands = code.instruction(index).operands();
    opcode.slot_inputs().fold(0, |slots, operand| slots | bit(operands[operand]))
}

fn needed_slots(code: &Code) -> Box<[Slots]> {
    let locals = bits::below(code.frame.locals);
    let mut live = vec![0; code.origins.len()];
    let mut changed = true;
    let loops = !code.catchers.is_empty() || code.instructions().any(|it| code.targets(it).any(|target| target <= it));
    while std::mem::take(&mut changed) {
        for index in code.instructions().rev() {
            let after = code.successors(index).fold(0, |slots: Slots, next| slots | live[next]);
            let caught = handlers(code, index).fold(0, |slots: Slots, handler| slots | live[handler] & locals);
            let before = after & !output(code, index) | inputs(code, index) | caught;
            changed |= loops && before != live[index];
            live[index] = before;
        }
    }
    for index in code.instructions() {
        live[index] |= code.references(index, false).fold(0, |slots, slot| slots | bit(slot as u16)) & locals;
    }
    live.into()
}

fn size_that_ran(code: &Code) -> usize {
    let (mut seen, mut pending, mut size) = (FixedBitSet::with_capacity(code.origins.len()), vec![0], 0);
    while let Some(index) = pending.pop() {
        let operation = code.instruction(index).opcode.operation();
        if !seen.put(index) && operation != Operation::Unresolved {
            if !matches!(operation, Operation::Count | Operation::Jump) {
                size += 1;
            }
            pending.extend(code.successors(index));
        }
    }
    size
}
