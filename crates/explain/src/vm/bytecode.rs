//! What the instructions at a frame's offset say about its intent.

use minijvm_classfile::MemberRef;
use minijvm_classfile::bytecode::{Condition, Instruction, Invocation, decode, instructions};
use minijvm_loader::Method;

use crate::journal::ReadUse;

/// The field or method that the instruction at `bci` names, if it is a static one.
pub fn static_member(method: Method, bci: u16) -> Option<MemberRef<'static>> {
    match decode(method.code()?.bytecode, bci.into()).ok()?.0 {
        Instruction::GetStatic(index)
        | Instruction::PutStatic(index)
        | Instruction::Invoke(Invocation::Static, index) => method.file().pool().member(index),
        _ => None,
    }
}

/// What `method` does with the static that it reads at `bci`.
pub fn read_use(method: Method, bci: u16) -> Option<ReadUse> {
    let code = method.code()?.bytecode;
    let (Instruction::GetStatic(field), next) = decode(code, bci.into()).ok()? else { return None };
    if let (Instruction::If(condition, target) | Instruction::IfNull(condition, target), after) =
        decode(code, next).ok()?
    {
        let returns_early = || {
            let before_target = instructions(code).take_while(|&(offset, _)| offset < target).last();
            matches!(before_target, Some((_, Instruction::Return(_))))
        };
        return match condition {
            Condition::NotEqual => Some(ReadUse::Guard(after as u16..target as u16)),
            Condition::Equal if returns_early() => Some(ReadUse::Guard(target as u16..u16::MAX)),
            _ => None,
        };
    }
    let following = instructions(code).skip_while(|&(offset, _)| offset < next).map(|(_, instruction)| instruction);
    let mut straight = following.take_while(|instruction| instruction.targets().next().is_none());
    let next_write = straight.find_map(|it| if let Instruction::PutStatic(index) = it { Some(index) } else { None })?;
    (method.name() == "<clinit>" && next_write != field).then_some(ReadUse::Copied)
}

/// Whether the handler at `bci` is a `catch`, and not a `finally` or the end of a `synchronized` block.
pub fn is_catch(method: Method, bci: u16) -> bool {
    method.code().is_some_and(|code| code.handlers().any(|handler| handler.target == bci && handler.catch_type != 0))
}
