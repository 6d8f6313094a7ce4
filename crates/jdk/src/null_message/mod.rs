//! Helpful `NullPointerException` messages (JEP 358), worked out from the bytecode when someone asks for one.

mod expression;
mod sources;

use minijvm_classfile::bytecode::{self, Instruction, Invocation};
use minijvm_classfile::{Kind, Pool};
use minijvm_loader::Declaration;

use expression::{Describer, method_name};
pub use sources::slots_moved;
use sources::{Sources, argument_slots};

/// What the instruction at `bci` could not do, and what was null. `None` if the exception was made with `new`.
pub fn null_pointer_message(declaration: Declaration, bci: u16) -> Option<String> {
    let (method, pool, bci) = (declaration.method, declaration.revision.pool(), usize::from(bci));
    let code = declaration.code().filter(|_| !method.is_hidden())?;
    let (action, depth) = failed_action(bytecode::decode(code.bytecode, bci).ok()?.0, pool)?;
    let describer = Describer { method, pool, code, sources: Sources::up_to(bci, &code, pool) };
    Some(match describer.null_value(bci, depth) {
        Some(value) => format!("Cannot {action} because {value} is null"),
        None => format!("Cannot {action}"),
    })
}

/// The action, and the number of stack slots above the reference that it needs.
fn failed_action(instruction: Instruction, pool: Pool) -> Option<(String, usize)> {
    let element = |kind: Kind| if kind == Kind::Byte { "byte/boolean" } else { kind.name() };
    Some(match instruction {
        Instruction::ArrayLoad(kind) => (format!("load from {} array", element(kind)), 1),
        Instruction::ArrayStore(kind) => (format!("store to {} array", element(kind)), 1 + kind.slots()),
        Instruction::ArrayLength => ("read the array length".into(), 0),
        Instruction::Throw => ("throw exception".into(), 0),
        Instruction::MonitorEnter => ("enter synchronized block".into(), 0),
        Instruction::MonitorExit => ("exit synchronized block".into(), 0),
        Instruction::GetField(index) => (format!("read field \"{}\"", pool.member(index)?.name), 0),
        Instruction::PutField(index) => {
            let field = pool.member(index)?;
            (format!("assign field \"{}\"", field.name), Kind::of(field.descriptor).slots())
        }
        Instruction::Invoke(invocation, index) if invocation != Invocation::Static => {
            let method = pool.member(index).filter(|method| method.name != "<init>")?;
            (format!("invoke \"{}\"", method_name(method)), argument_slots(method.descriptor))
        }
        _ => return None,
    })
}
