//! What an instruction names: as its bytecode says until it is resolved, and as its operands say after that.

use minijvm_classfile::bytecode::Instruction as Bytecode;
use minijvm_explain::vm::objects::describe_object;
use minijvm_heap::Root;
use minijvm_interpreter::Thread;
use minijvm_interpreter::optimizing::{Code, Form, Operation::*};
use minijvm_loader::{Method, Type};

use super::wide_constant;
use crate::bytecode::{call_name, pool_index, short_class, target};

pub(super) fn name(thread: &Thread, code: &Code, index: usize) -> Option<String> {
    let instruction = code.instruction(index);
    let operation = instruction.opcode.operation();
    // SAFETY: these operations hold a type there, as their rows in the table say, and it outlives the code.
    let class = |bits| short_class(unsafe { Type::from_bits(bits) }.class().name());
    match operation {
        New | NewArray | CheckCast | InstanceOf | GuardType => Some(class(instruction.x)),
        IfType | IfNotType => Some(class(instruction.y)),
        LoadRoot => {
            // SAFETY: as above, for a root.
            let object = unsafe { Root::from_bits(instruction.x) }.get(thread.mutator());
            Some(object.map_or("null".to_owned(), |object| describe_object(thread, object)))
        }
        CallStatic | CallSpecial | CallCached | CallChecked | CallLeaf | CallLeafSpecial => {
            // SAFETY: as above, for a method.
            let method = unsafe { Method::from_bits(wide_constant(instruction)) };
            Some(call_name(method.class().name(), method.name(), method.descriptor()))
        }
        _ if operation == Unresolved || operation.form() == Form::Call => named_by_bytecode(code, index),
        _ if (GetByte as u8..=PutVolatileRef as u8).contains(&(operation as u8)) => field(code, index, instruction.x),
        _ if (GetStaticByte as u8..=PutVolatileStaticRef as u8).contains(&(operation as u8)) => {
            field(code, index, instruction.y)
        }
        _ => None,
    }
}

fn named_by_bytecode(code: &Code, index: usize) -> Option<String> {
    let file = code.position(index).0.declaration.file();
    match code.bytecode(index) {
        Bytecode::NewArray(kind) => Some(format!("{}[]", kind.name())),
        Bytecode::NewReferenceArray(element) => Some(format!("{}[]", target(file, element))),
        other => Some(target(file, pool_index(other)?)),
    }
}

/// An access that stands for a getter, or for a call of `Unsafe`, has a call as its bytecode.
fn field(code: &Code, index: usize, offset: u32) -> Option<String> {
    let (revision, bytecode) = (code.position(index).0.declaration.revision, code.bytecode(index));
    let resolved = pool_index(bytecode).and_then(|entry| minijvm_linker::peek_field(revision, entry));
    Some(match (resolved.filter(|field| field.offset() == offset as usize), bytecode) {
        (Some(field), _) => format!("{}.{}", short_class(field.class().name()), field.name()),
        (None, Bytecode::Invoke(..)) => format!("offset {offset}, for {}", named_by_bytecode(code, index)?),
        (None, _) => format!("offset {offset}"),
    })
}
