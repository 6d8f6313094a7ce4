//! The monitors that a method holds at an instruction, as far as its code names them.

use minijvm_classfile::bytecode::{Instruction, instructions};
use minijvm_classfile::{Access, ClassFile, Code, Member};

pub fn takes_a_monitor(file: &ClassFile, method: &Member) -> bool {
    let has_block = |code: Code| instructions(code.bytecode).any(|(_, it)| it == Instruction::MonitorEnter);
    method.access.contains(Access::SYNCHRONIZED) || file.code(method).is_some_and(has_block)
}
