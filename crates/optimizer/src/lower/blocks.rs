//! Writes each block's nodes as instructions, with the moves that its successor's phis stand for.

use minijvm_interpreter::optimizing::{
    CallCell, Fixup, Form, HEADER_SLOTS, Instruction, Mode, Operation, Operation::*, Role, switch_cells,
};
use smallvec::SmallVec;

use super::emitter::{AT_ENTRY, Accumulated, Emitter, NOTHING};
use super::layout;
use super::slots::Allocation;
use super::stops::Stops;
use crate::bits::{MOST_SLOTS, Slots, bit};
use crate::graph::{BlockId, Graph, Kind, Operands, Value};
use crate::meaning;
use crate::passes::is_immediate;

pub(super) struct Writer<'a> {
    graph: &'a Graph,
    allocation: &'a Allocation,
    stops: Stops<'a>,
    out: Emitter,
    /// Where a jump to each block really goes, since a block that would only jump is left out.
    destination: Vec<BlockId>,
    /// What the accumulators hold at the start of each block.
    inherited: Vec<Accumulated>,
    fixups: Vec<Fixup<BlockId>>,
    frame_size: u16,
}

impl<'a> Writer<'a> {
    /// Gives the code, its stops, and the size of its frame.
    pub(super) fn write(
        graph: &'a Graph,
        allocation: &'a Allocation,
        stops: Stops<'a>,
    ) -> Option<(Emitter, Stops<'a>, u16)> {
        let mut this = Writer {
            graph,
            allocation,
            stops,
            out: Emitter::new(graph.nodes.len()),
            destination: graph.block_ids().collect(),
            inherited: vec![NOTHING; graph.blocks.len()],
            fixups: Vec::new(),
            // The last slot helps to exchange two others.
            frame_size: allocation.end + 1,
        };
        this.inherited[0] = AT_ENTRY;
        for block in graph.block_ids().rev().filter(|&block| block != BlockId(0)) {
            if this.only_jumps(block) {
                this.destination[block.number()] = this.destination[graph[block].successors[0].number()];
            }
        }
        let (order, mut positions) = (layout::order(graph, &this.destination), vec![0; graph.blocks.len()]);
        for (number, &block) in order.iter().enumerate() {
            positions[block.number()] = this.out.cells.len() as u32;
            // A loop is always closed by a jump, where a safepoint can be trapped.
            this.block(block, order.get(number + 1).copied().filter(|&next| next > block))?;
        }
        for fixup in &this.fixups {
            fixup.apply(&mut this.out.cells, positions[fixup.target.number()]);
        }
        Some((this.out, this.stops, this.frame_size))
    }

    fn only_jumps(&self, block: BlockId) -> bool {
        let is_silent = |&value: &Value| {
            matches!(self.graph[value].kind, Kind::Phi | Kind::Checkpoint | Kind::Operation(Operation::Jump))
        };
        self.graph[block].nodes.iter().all(is_silent) && self.moves(block).next().is_none()
    }

    /// The slots that must be given a value on the way from `block` to its successor.
    fn moves(&self, block: BlockId) -> impl Iterator<Item = (u16, Value)> {
        let all = self.graph.phi_inputs(block).map(|(phi, input)| (self.allocation[phi].slot, input));
        all.filter(|&(slot, input)| self.graph[input].is_constant() || self.allocation[input].slot != slot)
    }

    /// `next` is the block that control falls into.
    fn block(&mut self, block: BlockId, next: Option<BlockId>) -> Option<()> {
        self.out.start_label(self.inherited[block.number()]);
        for &value in &self.graph[block].nodes {
            let node = &self.graph[value];
            self.out.place = node.place;
            match node.kind {
                Kind::Poll => self.out.poll = self.stops.before(value, 0),
                Kind::Operation(operation) => match operation.form() {
                    Form::Call => self.call(value, operation)?,
                    Form::Jump => {
                        self.write_moves(block);
                        self.go_on(self.graph[block].successors[0], next);
                    }
                    Form::Branch => self.branch(block, value, operation, next),
                    Form::TableSwitch | Form::LookupSwitch => self.switch(block, value, operation),
                    _ => self.plain(value, operation),
                },
                _ => {}
            }
        }
        Some(())
    }

    fn plain(&mut self, value: Value, operation: Operation) {
        let (node, around) = (&self.graph[value], &self.allocation[value]);
        if matches!(operation, Move | MoveRef) {
            return self.copy(around.slot, node.inputs[0]);
        }
        let Operands { c, x, y, .. } = node.operands;
        let mut instruction = Instruction { a: around.slot, c, x, y, ..Instruction::new(operation) };
        let operands = (0..3).filter(|&number| operation.roles()[number].is_input());
        for (number, &input) in operands.zip(&node.inputs) {
            let Some(bits) = self.graph.bits(input) else {
                *[&mut instruction.a, &mut instruction.b, &mut instruction.c][number] = self.allocation[input].slot;
                continue;
            };
            debug_assert!(number == 2 && is_immediate(operation, self.graph[input].kind));
            instruction.opcode = operation.with(Mode::CONSTANT);
            let is_wide = operation.form().has_wide_constant();
            instruction =
                if is_wide { instruction.with_xy(bits) } else { Instruction { y: bits as u32, ..instruction } };
        }
        self.out.emit(instruction, around.last_read, self.stops.before(value, 0));
    }

    /// A reference needs no move of its own here, since the stops say which slots hold one.
    fn copy(&mut self, slot: u16, value: Value) {
        let node = &self.graph[value];
        let is_double = node.operation().is_some_and(|operation| operation.roles()[0] == Role::OutDouble);
        let copy = Instruction { a: slot, ..Instruction::new(if is_double { MoveDouble } else { Move }) };
        let instruction = match (node.kind, self.graph.bits(value)) {
            (Kind::Object(Some(_)), _) => {
                Instruction { opcode: LoadRoot.opcode(), x: self.stops.root(value).bits(), ..copy }
            }
            (_, Some(bits)) => Instruction { opcode: Move.with(Mode::CONSTANT), ..copy }.with_xy(bits),
            _ => Instruction { c: self.allocation[value].slot, ..copy },
        };
        self.out.emit(instruction, 0, None);
    }

    /// The moves happen as if all at once: none overwrites a slot that another has yet to read.
    fn write_moves(&mut self, block: BlockId) {
        let source = |value: Value| (!self.graph[value].is_constant()).then(|| self.allocation[value].slot);
        let mut moves: SmallVec<[_; 4]> = self.moves(block).map(|(slot, value)| (slot, source(value), value)).collect();
        let spare = self.allocation.end;
        let between = |to, from| Instruction { a: to, c: from, ..Instruction::new(Move) };
        while !moves.is_empty() {
            let Some(free) = moves.iter().position(|one| moves.iter().all(|other| other.1 != Some(one.0))) else {
                let saved = moves[0].0;
                self.out.emit(between(spare, saved), 0, None);
                moves.iter_mut().filter(|it| it.1 == Some(saved)).for_each(|it| it.1 = Some(spare));
                continue;
            };
            match moves.remove(free) {
                (slot, Some(from), _) if from == spare => self.out.emit(between(slot, spare), 0, None),
                (slot, _, value) => self.copy(slot, value),
            }
        }
    }

    /// Makes the instruction that starts at `instruction`, or one `case` of it, jump to `target`.
    fn aim(&mut self, instruction: usize, case: Option<usize>, target: BlockId) {
        self.hand_down(target);
        self.fixups.push(Fixup { instruction, case, target: self.destination[target.number()] });
    }

    /// A block that can only be reached from here finds the accumulators as they are.
    fn hand_down(&mut self, mut block: BlockId) {
        while self.graph[block].predecessors.len() == 1 {
            self.inherited[block.number()] = self.out.accumulated;
            if self.destination[block.number()] == block {
                break;
            }
            block = self.graph[block].successors[0];
        }
    }

    fn go_on(&mut self, target: BlockId, next: Option<BlockId>) {
        if Some(self.destination[target.number()]) == next {
            return self.hand_down(target);
        }
        self.out.emit(Instruction::new(Operation::Jump), 0, None);
        self.aim(self.out.cells.len() - 1, None, target);
    }

    fn branch(&mut self, block: BlockId, value: Value, operation: Operation, next: Option<BlockId>) {
        let [taken, passed] = [0, 1].map(|way| self.graph[block].successors[way]);
        let is_next = |way: BlockId| Some(self.destination[way.number()]) == next;
        // If neither way lies next, the commoner one gets the branch and the other the jump.
        let inverts = is_next(taken) || !is_next(passed) && self.graph[passed].frequency > self.graph[taken].frequency;
        let (taken, passed) = if inverts { (passed, taken) } else { (taken, passed) };
        self.plain(value, if inverts { meaning::opposite(operation) } else { operation });
        self.aim(self.out.cells.len() - 1, None, taken);
        self.go_on(passed, next);
    }

    fn switch(&mut self, id: BlockId, value: Value, operation: Operation) {
        let (block, instruction) = (&self.graph[id], self.out.cells.len());
        self.plain(value, operation);
        let keys: Vec<i32> = block.cases.iter().map(|&(key, _)| key).collect();
        for cell in switch_cells(operation, &keys) {
            self.out.continue_with(cell, None);
        }
        let ways = std::iter::once(0).chain(block.cases.iter().map(|&(_, way)| way));
        ways.enumerate().for_each(|(case, way)| self.aim(instruction, Some(case), block.successors[way]));
    }

    /// The callee's frame starts just past the slots that are in use here.
    fn call(&mut self, value: Value, operation: Operation) -> Option<()> {
        let (node, around) = (&self.graph[value], &self.allocation[value]);
        let (mut cell, mut end, mut row): (_, _, Slots) = (CallCell::default(), around.end, 0);
        let mode = if node.inputs.len() <= CallCell::LISTED {
            cell.arguments.iter_mut().zip(&node.inputs).for_each(|(slot, &it)| *slot = self.allocation[it].slot);
            Mode(node.inputs.len() as u8)
        } else {
            cell.arguments[..2].copy_from_slice(&[end, node.inputs.len() as u16]);
            for &argument in &node.inputs {
                if end >= MOST_SLOTS {
                    return None;
                }
                self.copy(end, argument);
                if self.graph[argument].is_reference {
                    row |= bit(end);
                }
                end += 1;
            }
            self.frame_size = self.frame_size.max(end);
            Mode::SPREAD
        };
        let Operands { c, x, y, guard } = node.operands;
        let b = end + HEADER_SLOTS as u16;
        cell.guard = guard;
        let stop = self.stops.before(value, row);
        self.out.emit(Instruction { opcode: operation.with(mode), a: around.slot, b, c, x, y }, 0, stop);
        self.out.continue_with(cell.into(), self.stops.in_call(value));
        Some(())
    }
}
