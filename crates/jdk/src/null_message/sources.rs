//! Finds the instruction that pushed each operand stack slot.

use std::collections::HashMap;

use minijvm_classfile::bytecode::{self, Instruction, Invocation};
use minijvm_classfile::{Code, Kind, Pool, descriptor};

/// The analysis gives up after this many steps, and the message then names no cause.
const WORK_LIMIT: usize = 1_000_000;

#[derive(Clone, Default)]
struct State {
    /// The offset that pushed each slot, or `None` if that depends on the path.
    stack: Vec<Option<u16>>,
    /// A bit for each of the first local variables that may have been assigned.
    assigned: u64,
}

/// The state before each instruction that the analysis has reached.
pub(super) struct Sources(HashMap<usize, State>);

impl Sources {
    /// Runs through the code in order, again if need be, until it gets to `goal`.
    pub fn up_to(goal: usize, code: &Code, pool: Pool) -> Self {
        let mut sources = Self(HashMap::from([(0, State::default())]));
        for handler in code.handlers() {
            sources.0.insert(handler.target.into(), State { stack: vec![None], assigned: 0 });
        }
        let mut work = 0;
        loop {
            let reached = sources.0.len();
            for (bci, instruction) in bytecode::instructions(code.bytecode) {
                work += 1;
                let Some(mut state) = sources.0.get(&bci).cloned() else { continue };
                work += state.stack.len() * (1 + instruction.targets().count());
                if bci == goal || work > WORK_LIMIT {
                    return sources;
                }
                let next = bytecode::decode(code.bytecode, bci).map_or(bci, |(_, next)| next);
                if let Instruction::Jsr(_) = instruction {
                    sources.merge(next, &state);
                }
                if state.apply(instruction, bci as u16, pool).is_some() {
                    let successors = instruction.targets().chain(instruction.falls_through().then_some(next));
                    successors.for_each(|successor| sources.merge(successor, &state));
                }
            }
            if sources.0.len() == reached {
                return sources;
            }
        }
    }

    fn merge(&mut self, bci: usize, state: &State) {
        let known = self.0.entry(bci).or_insert_with(|| state.clone());
        known.assigned |= state.assigned;
        for (known, other) in known.stack.iter_mut().zip(&state.stack) {
            if known != other {
                *known = None;
            }
        }
    }

    /// What pushed the slot that has `depth` others above it at `bci`.
    pub fn of(&self, bci: usize, depth: usize) -> Option<usize> {
        self.0.get(&bci)?.stack.iter().nth_back(depth)?.map(usize::from)
    }

    /// Whether a local variable may no longer hold the argument that it started with.
    pub fn is_assigned(&self, bci: usize, local: u16) -> bool {
        self.0.get(&bci).and_then(|state| state.assigned.checked_shr(local.into())).is_none_or(|bits| bits & 1 != 0)
    }
}

pub(super) fn argument_slots(descriptor: &str) -> usize {
    descriptor::parameters(descriptor).map(|parameter| Kind::of(parameter).slots()).sum()
}

impl State {
    /// Gives `None` for code that would not verify.
    fn apply(&mut self, instruction: Instruction, bci: u16, pool: Pool) -> Option<()> {
        let (popped, pushed) = slots_moved(instruction, pool)?;
        let operands = self.stack.split_off(self.stack.len().checked_sub(popped)?);
        match instruction {
            Instruction::Stack(shuffle) => self.stack.extend(shuffle.effect().1.iter().map(|&slot| operands[slot])),
            Instruction::Store(_, local) => self.assigned |= 1_u64.checked_shl(local.into()).unwrap_or(0),
            _ => self.stack.extend(std::iter::repeat_n(Some(bci), pushed)),
        }
        Some(())
    }
}

/// How many slots an instruction pops and how many it pushes. A cast leaves its operand where it is.
pub fn slots_moved(instruction: Instruction, pool: Pool) -> Option<(usize, usize)> {
    use Instruction::*;
    let field = |index| Some(Kind::of(pool.member(index)?.descriptor).slots());
    let call = |receiver: bool, descriptor| {
        (usize::from(receiver) + argument_slots(descriptor), Kind::of(descriptor::return_type(descriptor)).slots())
    };
    Some(match instruction {
        Nop | Increment(..) | Goto(_) | Ret(_) | Return(_) | CheckCast(_) => (0, 0),
        Null | Int(_) | Float(_) | Ldc(_) | Jsr(_) | New(_) => (0, 1),
        Long(_) | Double(_) | Ldc2(_) => (0, 2),
        Load(kind, _) => (0, kind.slots()),
        Store(kind, _) => (kind.slots(), 0),
        ArrayLoad(kind) => (2, kind.slots()),
        ArrayStore(kind) => (2 + kind.slots(), 0),
        Stack(shuffle) => (shuffle.effect().0, shuffle.effect().1.len()),
        Binary(kind, operator) => (kind.slots() + if operator.is_shift() { 1 } else { kind.slots() }, kind.slots()),
        Negate(kind) => (kind.slots(), kind.slots()),
        Convert(from, to) => (from.slots(), to.slots()),
        Compare(kind, _) => (2 * kind.slots(), 1),
        If(..) | IfNull(..) | TableSwitch(_) | LookupSwitch(_) | Throw | MonitorEnter | MonitorExit => (1, 0),
        IfInts(..) | IfReferences(..) => (2, 0),
        GetStatic(index) => (0, field(index)?),
        PutStatic(index) => (field(index)?, 0),
        GetField(index) => (1, field(index)?),
        PutField(index) => (1 + field(index)?, 0),
        Invoke(invocation, index) => call(invocation != Invocation::Static, pool.member(index)?.descriptor),
        InvokeDynamic(index) => call(false, pool.dynamic(index)?.descriptor),
        NewArray(_) | NewReferenceArray(_) | ArrayLength | InstanceOf(_) => (1, 1),
        NewMultiArray(_, dimensions) => (dimensions.into(), 1),
    })
}
