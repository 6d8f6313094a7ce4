//! The monitors that a method holds at an instruction, as far as its code names them.

use minijvm_classfile::bytecode::{Instruction, instructions};
use minijvm_classfile::{Access, ClassFile, Code, Member};

/// An object that is locked. Class names are internal ones.
#[derive(Clone, Copy, PartialEq)]
pub enum Monitor<'a> {
    Class(&'a str),
    Static { class: &'a str, field: &'a str },
    This,
}

pub fn takes_a_monitor(file: &ClassFile, method: &Member) -> bool {
    let has_block = |code: Code| instructions(code.bytecode).any(|(_, it)| it == Instruction::MonitorEnter);
    method.access.contains(Access::SYNCHRONIZED) || file.code(method).is_some_and(has_block)
}

pub fn held_at<'a>(file: &'a ClassFile, method: &Member, offset: usize) -> Vec<Monitor<'a>> {
    let is_static = method.access.contains(Access::STATIC);
    let mut held = Vec::new();
    if method.access.contains(Access::SYNCHRONIZED) {
        held.push(if is_static { Monitor::Class(file.name()) } else { Monitor::This });
    }
    let Some(code) = file.code(method) else { return held };
    let mut operand = None;
    for (at, instruction) in instructions(code.bytecode).take_while(|&(at, _)| at < offset) {
        use Instruction::*;
        operand = match instruction {
            Ldc(index) => file.pool().class_name(index).map(Monitor::Class),
            GetStatic(index) => file.pool().member(index).map(|it| Monitor::Static { class: it.class, field: it.name }),
            Load(_, 0) if !is_static => Some(Monitor::This),
            // Compilers keep the object in a local variable, to release it later.
            Stack(_) | Store(..) | Load(..) | Int(_) | Nop => operand,
            MonitorEnter => {
                held.extend(operand.filter(|_| block_covers(&code, at + 1, offset)));
                None
            }
            _ => None,
        };
    }
    held
}

/// A synchronized block is what its handler for any exception covers. A `return` inside splits that into ranges.
fn block_covers(code: &Code, start: usize, offset: usize) -> bool {
    let catch_alls = code.handlers().filter(|handler| handler.catch_type == 0);
    let after_start = catch_alls.clone().filter(|handler| usize::from(handler.start) >= start);
    let Some(first) = after_start.min_by_key(|handler| (handler.start, u16::MAX - handler.end)) else { return false };
    catch_alls.filter(|handler| handler.target == first.target).any(|handler| handler.covers(offset))
}
