//! What the instructions at a frame's offset say about its intent.

use std::ops::Range;

use minijvm_classfile::MemberRef;
use minijvm_classfile::bytecode::{Condition, Instruction, Invocation, decode, instructions};
use minijvm_interpreter::Frame;
use minijvm_loader::Declaration;

use crate::flow;
use crate::flow::null_use::{self, NullUse};
use crate::journal::ReadUse;

/// The field or method that the instruction at `bci` names, if it is a static one.
pub fn static_member(method: &Declaration, bci: u16) -> Option<MemberRef<'_>> {
    match decode(method.code()?.bytecode, bci.into()).ok()?.0 {
        Instruction::GetStatic(index)
        | Instruction::PutStatic(index)
        | Instruction::Invoke(Invocation::Static, index) => method.file().pool().member(index),
        _ => None,
    }
}

/// What `method` does with the static that it reads at `bci`, itself or through a call.
pub fn read_use(method: Declaration, bci: u16) -> Option<ReadUse> {
    let is_initializer = method.method.name() == "<clinit>";
    let body = method.code()?;
    let ahead = (!is_initializer).then(|| flow::reachable(&body, bci.into(), |_| false));
    let (code, mut usage) = (body.bytecode, ReadUse { ahead, ..ReadUse::default() });
    if let (Instruction::GetStatic(field), next) = decode(code, bci.into()).ok()? {
        usage.guarded = guarded(code, next).unwrap_or_default();
        usage.is_copied = is_initializer && is_copied(code, field, next);
    }
    Some(usage)
}

/// Whether the null that the first of `frames` has just read is only compared with null, there or in its callers.
pub fn only_tests_null<'a>(frames: impl Iterator<Item = Frame<'a>>) -> bool {
    let use_in = |frame: Frame| {
        let method = frame.declaration();
        let code = method.code().zip(frame.bci());
        code.map_or(NullUse::Other, |(code, bci)| null_use::of(&code, method.file().pool(), bci.into()))
    };
    frames.map(use_in).find(|&it| it != NullUse::Returned) == Some(NullUse::Tested)
}

/// The instance field that the frame's line of source goes on to set.
pub fn field_being_set(frame: Frame) -> Option<String> {
    let (method, bci) = (frame.declaration(), usize::from(frame.bci()?));
    let code = method.code()?;
    let line = code.line_at(bci)?;
    let rest = instructions(code.bytecode).skip_while(|&(offset, _)| offset < bci);
    rest.take_while(|&(offset, _)| code.line_at(offset) == Some(line)).find_map(|(_, instruction)| {
        let Instruction::PutField(index) = instruction else { return None };
        Some(method.file().pool().member(index)?.name.to_owned())
    })
}

/// If the instruction at `test` compares with zero or null, the code that runs only for that value.
fn guarded(code: &[u8], test: usize) -> Option<Range<u16>> {
    let (Instruction::If(condition, target) | Instruction::IfNull(condition, target), after) =
        decode(code, test).ok()?
    else {
        return None;
    };
    let returns_early = || {
        let before_target = instructions(code).take_while(|&(offset, _)| offset < target).last();
        matches!(before_target, Some((_, Instruction::Return(_))))
    };
    match condition {
        Condition::NotEqual => Some(after as u16..target as u16),
        Condition::Equal if returns_early() => Some(target as u16..u16::MAX),
        _ => None,
    }
}

/// Whether the expression that goes on at `from` ends in a store to a static other than `field`. The branches of a
/// conditional expression meet with a value on the stack, so no statement starts where they do.
fn is_copied(code: &[u8], field: u16, from: usize) -> bool {
    let mut meeting = from;
    for (offset, instruction) in instructions(code).skip_while(|&(offset, _)| offset < from) {
        match instruction {
            Instruction::PutStatic(stored) => return stored != field && (meeting == from || meeting == offset),
            _ if instruction.targets().any(|target| target <= offset) => return false,
            _ => meeting = instruction.targets().fold(meeting, usize::max),
        }
    }
    false
}

/// Whether the handler at `bci` is a `catch`, and not a `finally` or the end of a `synchronized` block.
pub fn is_catch(method: Declaration, bci: u16) -> bool {
    method.code().is_some_and(|code| code.handlers().any(|handler| handler.target == bci && handler.catch_type != 0))
}
