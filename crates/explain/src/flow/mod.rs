//! Questions about the paths through a method's bytecode. They need a class file, and no VM.

pub mod monitors;
pub mod null_use;
pub mod probes;

use std::collections::BTreeSet;

use minijvm_classfile::bytecode::{Instruction, decode};
use minijvm_classfile::{Code, Handler};

/// `start`, and the offsets that a run can go on to from there. It gets to an instruction that `stops`, but not past it.
pub fn reachable(code: &Code, start: usize, mut stops: impl FnMut(Instruction) -> bool) -> BTreeSet<usize> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
    let mut unentered: Vec<Handler> = code.handlers().collect();
    while let Some(offset) = pending.pop() {
        let Ok((instruction, next)) = decode(code.bytecode, offset) else { continue };
        if !reached.insert(offset) || stops(instruction) {
            continue;
        }
        pending.extend(successors(instruction, next));
        pending.extend(unentered.extract_if(.., |handler| handler.covers(offset)).map(|it| usize::from(it.target)));
    }
    reached
}

/// Where control goes if `instruction` throws nothing. A subroutine is taken to return.
fn successors(instruction: Instruction, next: usize) -> impl Iterator<Item = usize> {
    let goes_on = instruction.falls_through() || matches!(instruction, Instruction::Jsr(_));
    instruction.targets().chain(goes_on.then_some(next))
}

/// Whether the instruction at one of `offsets` is a return.
pub fn has_return(code: &Code, offsets: &BTreeSet<usize>) -> bool {
    offsets.iter().any(|&offset| matches!(decode(code.bytecode, offset), Ok((Instruction::Return(_), _))))
}
