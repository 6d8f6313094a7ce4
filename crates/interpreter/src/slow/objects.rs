//! The slow paths of allocation, type tests and array accesses.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::Instruction as Bytecode;
use minijvm_loader::{Class, Type, errors};

use super::Site;
use crate::code::{Operation, Rewrite};
use crate::execute::{Exit, Start};
use crate::probing::Activity;
use crate::{Result, Thrown, Trigger};

/// The class of what the instruction makes or tests for.
fn operand_class(site: Site) -> Result<Class> {
    use Bytecode::*;
    let resolve = |index| minijvm_linker::resolve_class(site.thread, site.revision(), index);
    match site.bytecode() {
        New(index) => minijvm_linker::new_operand(site.thread, site.revision(), index),
        NewMultiArray(index, _) | CheckCast(index) | InstanceOf(index) => resolve(index),
        NewReferenceArray(index) => resolve(index)?.array_class(site.thread),
        NewArray(kind) => Ok(site.thread.registry().primitive_array(kind)),
        _ => Err(site.thread.throw(errors::VERIFY, "an instruction names no class")),
    }
}

pub(super) fn resolve_new(site: Site) -> Result<Start> {
    let class = operand_class(site)?;
    if class == site.thread.registry().well_known().class {
        // A mirror's layout depends on the class that it stands for.
        return Err(site.thread.throw(errors::ILLEGAL_ACCESS, &class.java_name()));
    }
    site.thread.initialize(class, Trigger::New)?;
    let rewrite = Rewrite::to(site.opcode()).x(class.ty().bits()).y(class.shape().size() as u32);
    Ok(if class.is_initialized() { site.resolved(rewrite) } else { site.resolved_for_initializer(class, rewrite) })
}

pub(super) fn resolve_type(site: Site) -> Result<Start> {
    Ok(site.resolved(Rewrite::to(site.opcode()).x(operand_class(site)?.ty().bits())))
}

/// Testing null resolves nothing, so the class need not even exist.
pub(super) fn resolve_type_test(site: Site, index: u16) -> Result<Start> {
    if site.object(1).is_some() || minijvm_linker::peek_class(site.revision(), index).is_some() {
        return resolve_type(site);
    }
    // A test for `void` settles only null. The first object will come to `check_type`.
    let void = site.thread.registry().primitive(Kind::Void);
    Ok(site.resolved(Rewrite::to(site.opcode()).x(void.ty().bits())))
}

pub(super) fn allocate(site: Site) -> Result<Start> {
    // SAFETY: the instruction is resolved, so `x` is a type that lives as long as the code.
    let class = unsafe { Type::from_bits(site.ip().x()) }.class();
    let object = match site.operation() {
        Operation::New => site.thread.new_object(class)?,
        _ => site.thread.new_array(class, site.input(1) as i32)?,
    };
    // A collection belongs to this instruction, and the next may be of another method.
    site.thread.probe(Activity::SlowPath(Exit::Allocate));
    Ok(site.complete(object))
}

pub(super) fn allocate_nested(site: Site) -> Result<Start> {
    let class = operand_class(site)?;
    let lengths: Vec<i32> = site.arguments().map(|bits| bits as i32).collect();
    Ok(site.complete(site.thread.new_multi_array(class, &lengths)?))
}

/// A cast that fails, or a test for a class that is not resolved yet.
pub(super) fn check_type(site: Site) -> Result<Start> {
    // SAFETY: the instruction is resolved, so `x` is a type that lives as long as the code.
    let (thread, wanted) = (site.thread, unsafe { Type::from_bits(site.ip().cell().revised_x()) }.class());
    let actual = Class::of_handle(site.non_null(1)?);
    if wanted.is_primitive() {
        site.revise(Rewrite::to(site.opcode()).x(operand_class(site)?.ty().bits()));
    } else if site.operation() == Operation::CheckCast && !actual.is_subtype_of(wanted) {
        return Err(thread.throw("java/lang/ClassCastException", &minijvm_linker::cast_failure(thread, actual, wanted)));
    }
    Ok(site.retry())
}

pub(super) fn wrong_element(site: Site) -> Result<Start> {
    Err(site.thread.throw("java/lang/ArrayStoreException", &Class::of_handle(site.non_null(2)?).java_name()))
}

pub(super) fn out_of_bounds(site: Site) -> Thrown {
    let index = site.input(if site.is_store() { 0 } else { 2 }) as i32;
    let length = site.object(1).map_or(0, |array| array.length());
    let message = format!("Index {index} out of bounds for length {length}");
    site.thread.throw("java/lang/ArrayIndexOutOfBoundsException", &message)
}
