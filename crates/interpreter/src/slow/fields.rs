//! Resolves the instructions that name a field or a constant.

use minijvm_loader::Field;

use super::Site;
use crate::code::{Mode, Operation::*, Premise, Rewrite};
use crate::constants::{constant_root, loadable_constant};
use crate::execute::Start;
use crate::translate::is_constant;
use crate::{Result, Trigger, Value};

fn resolve_field(site: Site, index: u16, is_static: bool) -> Result<Field> {
    minijvm_linker::field_operand(site.thread, site.declaration(), index, is_static, site.is_store())
}

/// The instruction's operation, or its twin for a volatile field.
fn access(site: Site, field: Field) -> Rewrite {
    let operation = site.operation();
    site.rewrite_to(if field.is_volatile() { operation.volatile() } else { operation })
}

pub(super) fn resolve_instance(site: Site, index: u16) -> Result<Start> {
    let field = resolve_field(site, index, false)?;
    if !site.thread.is_watching_instances(field, site.is_store()) {
        return Ok(site.resolved(access(site, field).x(field.offset() as u32)));
    }
    let (thread, object) = (site.thread, site.non_null(1)?);
    let stored = site.is_store().then(|| site.value(field.kind(), site.input(2)));
    thread.runtime().observer.instance_accessed(thread, object, field, stored);
    let Some(value) = stored else { return Ok(site.complete(thread.get_field(object, field))) };
    thread.set_field(object, field, value);
    Ok(site.proceed())
}

pub(super) fn resolve_static(site: Site, index: u16) -> Result<Start> {
    let (thread, is_store) = (site.thread, site.is_store());
    let field = resolve_field(site, index, true)?;
    let class = field.class();
    thread.initialize(class, if is_store { Trigger::PutStatic } else { Trigger::GetStatic })?;
    if thread.is_watching(class) {
        if is_store {
            thread.set_static(field, site.value(field.kind(), site.input(1)));
            return Ok(site.proceed());
        }
        // Once a final field is set, no read of it is early, and no store to it can be lost.
        let value = thread.get_static(field);
        if !(field.is_final() && value.bits() != 0 && site.is_in_static_method_of(class)) {
            return Ok(site.complete(value));
        }
    }
    if !is_store && is_constant(field) && !site.was_resolved_for_initializer() {
        return Ok(site.resolved_assuming(Premise::Constants(class), load(site, index, thread.get_static(field))));
    }
    let rewrite = access(site, field).x(class.mirror_root().bits()).y(field.offset() as u32);
    Ok(if class.is_initialized() { site.resolved(rewrite) } else { site.resolved_for_initializer(class, rewrite) })
}

pub(super) fn resolve_constant(site: Site, index: u16) -> Result<Start> {
    Ok(site.resolved(load(site, index, loadable_constant(site.thread, site.revision(), index)?)))
}

/// An instruction that gives `value`, which the pool entry at `index` stands for.
fn load(site: Site, index: u16, value: Value) -> Rewrite {
    match value {
        Value::Ref(object) => Rewrite::to(LoadRoot.opcode()).x(constant_root(site.revision(), index, object).bits()),
        Value::Double(_) => Rewrite::to(MoveDouble.with(Mode::CONSTANT)).xy(value.bits()),
        _ => Rewrite::to(Move.with(Mode::CONSTANT)).xy(value.bits()),
    }
}
