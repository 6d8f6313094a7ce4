//! Verification by type inference (JVMS 4.10.2): frames flow along every edge and merge until nothing changes.

use std::collections::BTreeSet;

use minijvm_classfile::bytecode::{self, Instruction, Invocation};

use super::failure::{Result, invalid_because, require};
use super::frame::Frame;
use super::method::MethodVerifier;
use super::subroutines::{Activations, Subroutines};
use super::types::Type;

/// What is known on entry to a basic block.
#[derive(Clone)]
pub(super) struct State {
    pub frame: Frame,
    pub activations: Activations,
}

#[derive(Default)]
pub(super) struct Flow {
    /// For each block, by the index in its mark. `None` until the block is reached.
    pub states: Vec<Option<State>>,
    /// The offsets of the blocks whose state has changed.
    pub pending: BTreeSet<usize>,
    /// The subroutines that the current instruction is in.
    pub activations: Activations,
    pub subroutines: Subroutines,
}

impl MethodVerifier<'_, '_> {
    pub fn infer_types(&mut self) -> Result<()> {
        let mut flow = Flow::default();
        self.find_blocks(&mut flow)?;
        self.flow_into(&mut flow, 0, None)?;
        let mut position = 0;
        while let Some(&start) = flow.pending.range(position..).next().or(flow.pending.first()) {
            flow.pending.remove(&start);
            self.run_block(&mut flow, start)?;
            position = start + 1;
        }
        Ok(())
    }

    /// Marks where blocks start, and checks the operands of all the code, reachable or not.
    fn find_blocks(&mut self, flow: &mut Flow) -> Result<()> {
        self.start_block(flow, 0)?;
        for (bci, instruction) in bytecode::instructions(self.code.bytecode) {
            self.bci = Some(bci);
            self.check_operands(&instruction, bci)?;
            instruction.targets().try_for_each(|target| self.start_block(flow, target))?;
            // A return combines the states at the `jsr` and at the `ret`, so both are kept.
            if let Instruction::Jsr(_) | Instruction::Ret(_) = instruction {
                self.start_block(flow, bci)?;
            }
            if let Instruction::Jsr(entry) = instruction {
                let (_, next) = self.fetch(bci)?;
                flow.subroutines.add_call(entry, bci, next);
                if next < self.marks.len() {
                    self.start_block(flow, next)?;
                }
            }
        }
        self.read_handlers()?;
        self.code.handlers().try_for_each(|handler| self.start_block(flow, handler.target.into()))
    }

    fn start_block(&mut self, flow: &mut Flow, bci: usize) -> Result<()> {
        require!(self.is_instruction(bci), "Illegal target of jump or branch: {}", bci as isize);
        self.marks[bci].frame.get_or_insert_with(|| {
            flow.states.push(None);
            (flow.states.len() - 1) as u16
        });
        Ok(())
    }

    /// The state of the block at `bci`, if one starts there and has been reached.
    pub fn state_at<'f>(&self, flow: &'f Flow, bci: usize) -> Option<&'f State> {
        flow.states[usize::from(self.marks[bci].frame?)].as_ref()
    }

    fn run_block(&mut self, flow: &mut Flow, mut bci: usize) -> Result<()> {
        let Some(state) = self.state_at(flow, bci).cloned() else { return Ok(()) };
        self.spend(state.frame.locals.len() + state.frame.stack.len() + state.activations.size())?;
        (self.frame, flow.activations, self.handlers_stale) = (state.frame, state.activations, true);
        loop {
            let (instruction, next) = self.fetch(bci)?;
            self.flow_into_handlers(flow, bci)?;
            self.note_accesses(flow, &instruction)?;
            self.spend(4)?;
            self.apply(&instruction, bci)?;
            match instruction {
                Instruction::Invoke(Invocation::Special, _) => self.flow_into_handlers(flow, bci)?,
                Instruction::Jsr(entry) => self.call_subroutine(flow, entry)?,
                Instruction::Ret(local) => self.return_from_subroutine(flow, local, bci)?,
                _ => instruction.targets().try_for_each(|target| self.flow_into(flow, target, None))?,
            }
            if !instruction.falls_through() {
                return Ok(());
            }
            if self.marks.get(next).is_none_or(|mark| mark.frame.is_some()) {
                return self.flow_into(flow, next, None);
            }
            bci = next;
        }
    }

    fn flow_into_handlers(&mut self, flow: &mut Flow, bci: usize) -> Result<()> {
        self.visit_handlers(bci, |verifier, target, caught| verifier.flow_into(flow, target, Some(caught)))
    }

    /// Merges the current state into the block at `target`. An exception takes the place of the whole stack.
    pub fn flow_into(&mut self, flow: &mut Flow, target: usize, caught: Option<Type>) -> Result<()> {
        require!(target < self.marks.len(), "Falling off the end of the code");
        let block = usize::from(self.marks[target].frame.expect("a block starts at every target"));
        let size = 1 + self.frame.locals.len() + self.frame.stack.len() + flow.activations.size();
        let changed = if let Some(state) = &mut flow.states[block] {
            self.spend(size)?;
            let frame_changed = self.merge_into(&mut state.frame, caught, target)?;
            let activations_changed = state.activations.merge(&flow.activations);
            frame_changed || activations_changed
        } else {
            self.spend_on_storing(size)?;
            let mut frame = self.frame.clone();
            if let Some(caught) = caught {
                frame.stack = vec![caught];
            }
            flow.states[block] = Some(State { frame, activations: flow.activations.clone() });
            true
        };
        if changed {
            flow.pending.insert(target);
        }
        Ok(())
    }

    /// Gives whether `known` changed.
    fn merge_into(&mut self, known: &mut Frame, caught: Option<Type>, target: usize) -> Result<bool> {
        let stack = if caught.is_some() { caught.as_slice() } else { &self.frame.stack };
        if stack.len() != known.stack.len() {
            let reason = format!("{} here, but {} on another path to {target}", stack.len(), known.stack.len());
            return Err(invalid_because("Inconsistent stack height", reason));
        }
        let mut changed = self.frame.this_uninitialized && !known.this_uninitialized;
        known.this_uninitialized |= changed;
        for (slot, (old, &new)) in known.stack.iter_mut().zip(stack).enumerate() {
            let merged = self.classes.merge(*old, new)?;
            if merged == Type::Top && *old != new {
                let expected = format!("{} (another path to {target})", self.classes.describe(*old));
                return Err(self.mismatch("Mismatched stack types", new, format_args!("stack[{slot}]"), &expected));
            }
            changed |= std::mem::replace(old, merged) != merged;
        }
        changed |= known.locals.len() > self.frame.locals.len();
        known.locals.truncate(self.frame.locals.len());
        for (old, &new) in known.locals.iter_mut().zip(&self.frame.locals) {
            let merged = self.classes.merge(*old, new)?;
            changed |= std::mem::replace(old, merged) != merged;
        }
        Ok(changed)
    }
}
