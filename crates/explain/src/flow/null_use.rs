//! Follows a null from the instruction that pushed it to all that the method does with it.

use std::collections::{BTreeSet, HashSet};

use minijvm_classfile::bytecode::{Condition, Instruction, Invocation, decode};
use minijvm_classfile::{Code, Kind, Pool};
use minijvm_jdk::slots_moved;

use super::successors;

/// After this many steps the null is taken to be used.
const WORK_LIMIT: usize = 10_000;

/// The most that any path does with the null.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum NullUse {
    /// It is compared with null, or dropped.
    Tested,
    /// It is also returned, so the caller decides.
    Returned,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Followed,
    /// From `aconst_null`.
    Null,
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    offset: usize,
    /// The top of the operand stack. All that lies below is unknown.
    stack: Vec<Slot>,
    /// The local variables that hold the null.
    locals: BTreeSet<u16>,
}

/// What becomes of the reference that the instruction at `offset` pushes, given that it is null.
pub fn of(code: &Code, pool: Pool, offset: usize) -> NullUse {
    let Ok((producer, next)) = decode(code.bytecode, offset) else { return NullUse::Other };
    if slots_moved(producer, pool).is_none_or(|(_, pushed)| pushed != 1) {
        return NullUse::Other;
    }
    let mut pending = vec![State { offset: next, stack: vec![Slot::Followed], locals: BTreeSet::new() }];
    let (mut seen, mut most) = (HashSet::new(), NullUse::Tested);
    while let Some(state) = pending.pop() {
        let holds_it = !state.locals.is_empty() || state.stack.contains(&Slot::Followed);
        if !holds_it || !seen.insert(state.clone()) {
            continue;
        }
        if seen.len() + pending.len() + state.stack.len() > WORK_LIMIT {
            return NullUse::Other;
        }
        let handlers = code.handlers().filter(|handler| handler.covers(state.offset));
        pending.extend(handlers.map(|it| State { offset: it.target.into(), stack: Vec::new(), ..state.clone() }));
        match state.step(code, pool) {
            Ok(after) => pending.extend(after),
            Err(NullUse::Returned) => most = NullUse::Returned,
            Err(used) => return used,
        }
    }
    most
}

impl State {
    /// The states after one instruction, or else the use that it makes of the null.
    fn step(mut self, code: &Code, pool: Pool) -> Result<Vec<State>, NullUse> {
        use Instruction::*;
        use Slot::{Followed, Unknown};
        let (instruction, next) = decode(code.bytecode, self.offset).map_err(|_| NullUse::Other)?;
        let (popped, pushed) = slots_moved(instruction, pool).ok_or(NullUse::Other)?;
        let mut operands: Vec<_> = (0..popped).map(|_| self.stack.pop().unwrap_or(Unknown)).collect();
        operands.reverse();

        let mut results = vec![Unknown; pushed];
        let mut targets: Vec<_> = successors(instruction, next).collect();
        match (instruction, &operands[..]) {
            (Null, _) => results = vec![Slot::Null],
            (Stack(shuffle), _) => results = shuffle.effect().1.iter().map(|&slot| operands[slot]).collect(),
            (Load(_, local), _) if self.locals.contains(&local) => results = vec![Followed],
            (Store(_, local), [Followed]) => _ = self.locals.insert(local),
            (Store(_, local), _) => _ = self.locals.remove(&local),
            (IfNull(condition, target), [Followed])
            | (IfReferences(condition, target), [Followed, Slot::Null] | [Slot::Null, Followed]) => {
                targets = vec![if condition == Condition::Equal { target } else { next }];
            }
            (Invoke(Invocation::Static, index), [Followed]) if is_null_test(pool, index) => {}
            (Return(kind), _) if kind != Kind::Void => {
                return if self.stack.last() == Some(&Followed) { Err(NullUse::Returned) } else { Ok(Vec::new()) };
            }
            _ if operands.contains(&Followed) => return Err(NullUse::Other),
            _ => {}
        }
        self.stack.extend(results);
        Ok(targets.into_iter().map(|offset| State { offset, ..self.clone() }).collect())
    }
}

fn is_null_test(pool: Pool, index: u16) -> bool {
    pool.member(index).is_some_and(|it| it.class == "java/util/Objects" && matches!(it.name, "isNull" | "nonNull"))
}
