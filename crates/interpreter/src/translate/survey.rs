//! A first look at a method: where jumps land, and which slot each local gets.

use minijvm_classfile::Code;
use minijvm_classfile::bytecode::{self, Instruction as Bytecode};
use minijvm_loader::Declaration;
use smallvec::{SmallVec, smallvec};

use super::{MALFORMED, Translated};
use crate::signature;

const UNUSED: u16 = u16::MAX;

/// Up to this many locals all get a slot, which saves looking for the ones in use.
const FEW_LOCALS: u16 = 32;

/// The most bytecodes in a loop test that is copied to the loop's end.
const LONGEST_TEST: usize = 10;

pub(super) struct Survey {
    labels: SmallVec<[u64; 8]>,
    /// The labels to which a loop's last jump goes back.
    loops: SmallVec<[u16; 8]>,
    /// A long or a double takes two locals but only one slot, so the second local of an argument gets another.
    slots: SmallVec<[u16; 32]>,
    pub locals: u16,
    /// The slot in which a synchronized method keeps the object that it locked.
    pub monitor: Option<u16>,
    pub has_subroutines: bool,
    /// It uses monitors, and lacks the handler for any exception with which a compiler makes sure to release them.
    /// An observed method lists its locks too, since that takes the slow path.
    pub lists_locks: bool,
}

impl Survey {
    pub(super) fn of(Declaration { method, revision, .. }: Declaration, code: &Code) -> Translated<Self> {
        let mut survey = Self {
            labels: smallvec![0; code.bytecode.len() / 64 + 1],
            loops: SmallVec::new(),
            slots: smallvec![UNUSED; code.max_locals.into()],
            locals: 0,
            monitor: None,
            has_subroutines: false,
            lists_locks: !revision.is_unchanged_jdk_code() && locks_carelessly(code),
        };
        let mut local = 0;
        for kind in signature::argument_kinds(&method) {
            survey.assign(local)?;
            local += kind.slots();
        }
        code.handlers().try_for_each(|handler| survey.mark(handler.target.into()))?;
        bytecode::jumps(code.bytecode).try_for_each(|(bci, jump)| survey.note_jump(code, bci, jump))?;
        survey.loops.sort_unstable();
        if code.max_locals <= FEW_LOCALS {
            (0..code.max_locals.into()).try_for_each(|local| survey.assign(local))?;
        } else {
            bytecode::instructions(code.bytecode).try_for_each(|(_, bytecode)| survey.note_local(bytecode))?;
        }
        if method.is_synchronized() {
            survey.monitor = Some(survey.locals);
            survey.locals += 1;
        }
        Ok(survey)
    }

    fn note_local(&mut self, bytecode: Bytecode) -> Translated {
        use Bytecode::*;
        match bytecode {
            Load(_, local) | Store(_, local) | Increment(local, _) | Ret(local) => self.assign(local.into()),
            _ => Ok(()),
        }
    }

    #[inline]
    fn note_jump(&mut self, code: &Code, bci: usize, bytecode: Bytecode) -> Translated {
        use Bytecode::*;
        match bytecode {
            If(_, target) | IfInts(_, target) | IfReferences(_, target) | IfNull(_, target) => {
                self.loops.extend((target <= bci).then_some(target as u16));
                self.mark(target)
            }
            Goto(target) => {
                let body = loop_body(code.bytecode, target, bci);
                self.loops.extend((target <= bci).then_some(body.unwrap_or(target) as u16));
                body.map_or(Ok(()), |body| self.mark(body))?;
                self.mark(target)
            }
            Jsr(target) => {
                self.has_subroutines = true;
                self.mark(target)
            }
            _ => bytecode.targets().try_for_each(|target| self.mark(target)),
        }
    }

    fn assign(&mut self, local: usize) -> Translated {
        let slot = self.slots.get_mut(local).ok_or(MALFORMED)?;
        if *slot == UNUSED {
            *slot = self.locals;
            self.locals += 1;
        }
        Ok(())
    }

    fn mark(&mut self, bci: usize) -> Translated {
        *self.labels.get_mut(bci / 64).ok_or(MALFORMED)? |= 1 << (bci % 64);
        Ok(())
    }

    pub(super) fn is_label(&self, bci: usize) -> bool {
        self.labels[bci / 64] & 1 << (bci % 64) != 0
    }

    pub(super) fn is_loop(&self, bci: usize) -> bool {
        self.loops.binary_search(&(bci as u16)).is_ok()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Option<u16>> {
        self.slots.iter().map(|&slot| Some(slot).filter(|&slot| slot != UNUSED))
    }

    /// Unverified code may jump into an instruction and find a local that the survey never saw; that gets slot 0.
    pub(super) fn slot(&self, local: u16) -> u16 {
        self.slots.get(usize::from(local)).copied().filter(|&slot| slot != UNUSED).unwrap_or(0)
    }
}

fn locks_carelessly(code: &Code) -> bool {
    const MONITOR_OPCODES: std::ops::RangeInclusive<u8> = 194..=195;
    let uses_monitor = |(_, bytecode)| matches!(bytecode, Bytecode::MonitorEnter | Bytecode::MonitorExit);
    code.bytecode.iter().any(|byte| MONITOR_OPCODES.contains(byte))
        && code.handlers().all(|handler| handler.catch_type != 0)
        && bytecode::instructions(code.bytecode).any(uses_monitor)
}

/// If the jump from `end` back to `head` closes a loop that starts with a short test, where the loop's body starts.
pub(super) fn loop_body(code: &[u8], head: usize, end: usize) -> Option<usize> {
    use Bytecode::*;
    let mut bci = head;
    for _ in 0..LONGEST_TEST {
        let (bytecode, next) = bytecode::decode(code, bci).ok().filter(|_| bci < end)?;
        match bytecode {
            If(_, exit) | IfInts(_, exit) | IfReferences(_, exit) | IfNull(_, exit) => {
                return (exit > end).then_some(next);
            }
            _ if bytecode.falls_through() => bci = next,
            _ => return None,
        }
    }
    None
}
