//! Resolves the instructions that name a field or a constant.

use minijvm_classfile::Kind;
use minijvm_heap::Ref;
use minijvm_loader::Field;

use super::Site;
use crate::code::{Mode, Operation::*, Rewrite};
use crate::constants::is_constant;
use crate::execute::Start;
use crate::{Result, Trigger, Value};

impl Site<'_> {
    fn is_store(self) -> bool {
        !self.opcode().operation().roles()[0].is_output()
    }
}

fn resolve_field(site: Site, index: u16, is_static: bool) -> Result<Field> {
    minijvm_linker::field_operand(site.thread, site.code.method, index, is_static, site.is_store())
}

fn width(kind: Kind) -> u16 {
    match kind {
        Kind::Boolean => 1,
        Kind::Byte => 8,
        Kind::Char | Kind::Short => 16,
        Kind::Long | Kind::Double => 64,
        _ => 32,
    }
}

pub(super) fn resolve_instance(site: Site, index: u16) -> Result<Start> {
    let field = resolve_field(site, index, false)?;
    let rewrite = match site.opcode().operation() {
        _ if !(site.is_store() && field.is_volatile()) => Rewrite::to(site.opcode()),
        PutRef => site.rewrite_to(PutVolatileRef),
        PutDouble => site.rewrite_to(PutVolatileDouble).a(width(field.kind())),
        _ => site.rewrite_to(PutVolatile).a(width(field.kind())),
    };
    Ok(site.resolved(rewrite.x_and_y(field.offset() as u32, site.ip().y())))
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
    if !is_store && is_constant(field) {
        return Ok(site.resolved(load(site, thread.get_static(field))));
    }
    let rewrite = match site.opcode().operation() {
        PutStaticRef if field.is_volatile() => site.rewrite_to(PutStaticFencedRef),
        operation if operation == PutStaticFenced || is_store && field.is_volatile() => {
            site.rewrite_to(PutStaticFenced).a(width(field.kind()))
        }
        _ => Rewrite::to(site.opcode()),
    };
    let rewrite = rewrite.x_and_y(class.mirror_root().bits(), field.offset() as u32);
    Ok(if class.is_initialized() { site.resolved(rewrite) } else { site.resolved_for_initializer(class, rewrite) })
}

pub(super) fn resolve_constant(site: Site, index: u16) -> Result<Start> {
    Ok(site.resolved(load(site, site.thread.constant(site.class(), index)?)))
}

/// An instruction that gives `value`.
fn load(site: Site, value: Value) -> Rewrite {
    let root = |object: Option<Ref>| site.class().owner().root(object).bits().into();
    match value {
        Value::Ref(object) => Rewrite::to(LoadRoot.opcode()).xy(root(object.map(|object| object.raw()))),
        Value::Double(_) => Rewrite::to(MoveDouble.with(Mode::CONSTANT)).xy(value.bits()),
        _ => Rewrite::to(Move.with(Mode::CONSTANT)).xy(value.bits()),
    }
}
