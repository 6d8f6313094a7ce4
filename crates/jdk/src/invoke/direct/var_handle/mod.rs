//! `VarHandle` accesses to fields and array elements.
//!
//! A site links to a generated method that has an intrinsic (`access`). The intrinsic does the access itself when the
//! handle is one of the JDK's plain ones and the arguments need no conversion. Otherwise it declines, and the method's
//! bytecode repeats the call, which is only then linked the general way. So the JDK throws every exception.

mod access;
mod handle_class;

pub(super) use access::leaf;
use access::{Operation, Site};
use minijvm_classfile::{Access, Kind, MemberRef, descriptor};
use minijvm_interpreter::{Linked, Result, Thread};
use minijvm_loader::Class;

use super::assembler::op;
use super::class_writer::{ClassWriter, entry_of};
use super::resolve_descriptor;
use crate::access_mode::Mode;

pub(super) const CLASS: &str = "java/lang/invoke/VarHandle";
pub(super) const ACCESS: &str = "<access>";

pub(super) fn link<'t>(thread: &'t Thread, caller: Class, call: MemberRef) -> Result<Option<Linked<'t>>> {
    let Some(mut site) = describe(call) else { return Ok(None) };
    resolve_descriptor(thread, caller, call.descriptor)?;
    let result = descriptor::return_type(call.descriptor);
    if Kind::of(result) == Kind::Reference && result != Kind::Reference.descriptor() {
        site.result = Some(caller.load_descriptor(thread, result)?.ty());
    }

    let parameters: Vec<_> = descriptor::parameters(call.descriptor).collect();
    let mut class = ClassWriter::beside(caller, "$$VarHandle");
    class.method(Access::STATIC, ACCESS, &format!("(L{CLASS};{}[J){result}", parameters.concat()), |code| {
        (0..=parameters.len()).for_each(|argument| code.load(argument));
        code.call(op::INVOKEVIRTUAL, CLASS, call.name, call.descriptor);
        code.return_result();
    });
    Ok(entry_of(class.define(thread, caller)?, Some(site.store(thread)?)))
}

/// What the call does, if its types could be exactly those of a field's or an array's handle.
fn describe(call: MemberRef) -> Option<Site> {
    let (name, mode) = Mode::split(call.name);
    let operation = operation(name)?;
    let parameters: Vec<Kind> = descriptor::parameters(call.descriptor).map(Kind::of).collect();
    let result = Kind::of(descriptor::return_type(call.descriptor));
    let (coordinates, values) = parameters.split_at(parameters.len().checked_sub(operation.value_count())?);
    let kind = values.first().copied().unwrap_or(result);
    let result_fits = match operation {
        Operation::Set => result == Kind::Void,
        Operation::CompareAndSet => result == Kind::Boolean,
        Operation::Get | Operation::Exchange | Operation::CompareAndExchange => result == kind || result == Kind::Void,
        _ => matches!(kind, Kind::Int | Kind::Long) && (result == kind || result == Kind::Void),
    };
    let is_plain = result_fits
        && kind != Kind::Void
        && values.iter().all(|&value| value == kind)
        && matches!(coordinates, [] | [Kind::Reference] | [Kind::Reference, Kind::Int]);
    is_plain.then(|| Site::new(operation, mode, kind, coordinates.len()))
}

fn operation(name: &str) -> Option<Operation> {
    Some(match name {
        "get" => Operation::Get,
        "set" => Operation::Set,
        "compareAndSet" | "weakCompareAndSet" => Operation::CompareAndSet,
        "compareAndExchange" => Operation::CompareAndExchange,
        "getAndSet" => Operation::Exchange,
        "getAndAdd" => Operation::Add,
        "getAndBitwiseOr" => Operation::Or,
        "getAndBitwiseAnd" => Operation::And,
        "getAndBitwiseXor" => Operation::Xor,
        _ => return None,
    })
}
