//! Recognises a probe: code that tries a class, and expects that its initializer may fail.

use minijvm_classfile::bytecode::{Instruction, instructions};
use minijvm_classfile::{ClassFile, Code, Member};

use super::{has_return, reachable};

/// The types that catch what a failed initialization throws.
const CATCH_TYPES: [&str; 6] = [
    "java/lang/Throwable",
    "java/lang/Error",
    "java/lang/LinkageError",
    "java/lang/ExceptionInInitializerError",
    "java/lang/NoClassDefFoundError",
    "java/lang/UnsatisfiedLinkError",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Recovery {
    /// The method throws in turn.
    None,
    /// It goes on, and nothing can tell that there was an error.
    Swallows,
    /// It goes on to a result, such as `false` or a fallback.
    Answers,
}

/// Whether `method` probes with the instruction at `offset`.
pub fn probes_at(file: &ClassFile, method: &Member, offset: usize) -> bool {
    let Some(code) = file.code(method) else { return false };
    let catches_it = |catch_type| file.pool().class_name(catch_type).is_some_and(|name| CATCH_TYPES.contains(&name));
    let handler = code.handlers().find(|handler| handler.covers(offset) && catches_it(handler.catch_type));
    handler.is_some_and(|handler| recovery_at(file, method, handler.target.into()) == Recovery::Answers)
}

/// What the handler at `offset` makes of an error.
pub fn recovery_at(file: &ClassFile, method: &Member, offset: usize) -> Recovery {
    let Some(code) = file.code(method) else { return Recovery::None };
    if !has_return(&code, &reachable(&code, offset, |_| false)) {
        return Recovery::None;
    }
    let returns_a_value = !file.member_descriptor(method).ends_with(")V");
    let has_result = returns_a_value || file.member_name(method) == "<clinit>" || stores_a_field(&code);
    if has_result { Recovery::Answers } else { Recovery::Swallows }
}

fn stores_a_field(code: &Code) -> bool {
    instructions(code.bytecode).any(|(_, it)| matches!(it, Instruction::PutStatic(_) | Instruction::PutField(_)))
}
