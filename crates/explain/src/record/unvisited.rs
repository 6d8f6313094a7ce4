//! Early reads on the paths that a run did not take, such as that of a logger in a `catch` block. They are remarks.

use std::collections::{HashMap, HashSet};

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::{Instruction, instructions};
use minijvm_loader::{Class, Declaration, Field, Resolved, Revision};

use crate::flow::null_use::{self, NullUse};
use crate::report::{Facts, Hazard, Note};
use crate::vm::frames::{self, place};

/// How many methods are searched for one class.
const METHODS_SEARCHED: usize = 200;

/// The statics of a class that code called by its `<clinit>` could read before `<clinit>` sets them. `revision` is the
/// one whose `<clinit>` ran.
pub(super) fn remarks(revision: Revision, was_read_early: impl Fn(Field) -> bool) -> Vec<Hazard> {
    let class = revision.class();
    let initializer = class.declared_method("<clinit>", "()V").and_then(|method| revision.declaration(method));
    let Some(initializer) = initializer else { return Vec::new() };
    let Some(code) = initializer.code() else { return Vec::new() };
    let mut unset = first_stores(initializer);
    unset.retain(|&slot, _| class.fields().nth(slot).is_some_and(|field| !was_read_early(field)));

    let (mut remarks, mut searched) = (Vec::new(), HashSet::new());
    for (call, instruction) in instructions(code.bytecode) {
        let mut pending = Vec::from_iter(callee(initializer, instruction, revision));
        if !pending.is_empty() {
            unset.retain(|_, &mut store| store > call);
        }
        while let Some(method) = pending.pop().filter(|_| !unset.is_empty() && searched.len() < METHODS_SEARCHED) {
            let Some(body) = method.code() else { continue };
            if !searched.insert(method.method) {
                continue;
            }
            for (offset, instruction) in instructions(body.bytecode) {
                pending.extend(callee(method, instruction, revision));
                let Instruction::GetStatic(index) = instruction else { continue };
                let Some(field) = static_of(class, method, index) else { continue };
                let is_tested = || null_use::of(&body, method.file().pool(), offset) == NullUse::Tested;
                if unset.contains_key(&field.slot())
                    && !(field.kind() == Kind::Reference && is_tested())
                    && let Some(store) = unset.remove(&field.slot())
                {
                    remarks.push(remark(field, (method, offset), initializer, call, store));
                }
            }
        }
    }
    remarks
}

/// By slot, the offset of the first store to each static that only `initializer` sets, and not to its default value.
fn first_stores(initializer: Declaration) -> HashMap<usize, usize> {
    let class = initializer.method.class();
    let (mut first, mut excluded) = (HashMap::new(), HashSet::new());
    for method in class.methods_ever().filter_map(|method| initializer.revision.declaration(method)) {
        let Some(code) = method.code() else { continue };
        let mut previous = Instruction::Nop;
        for (offset, instruction) in instructions(code.bytecode) {
            if let Instruction::PutStatic(index) = instruction
                && let Some(field) = static_of(class, method, index)
            {
                let is_default = matches!(previous, Instruction::Null | Instruction::Int(0) | Instruction::Long(0));
                if method != initializer || is_default || field.name().starts_with('$') {
                    excluded.insert(field.slot());
                }
                first.entry(field.slot()).or_insert(offset);
            }
            previous = instruction;
        }
    }
    first.retain(|slot, _| !excluded.contains(slot));
    first
}

/// The static of `class` that `method` names at a pool index.
fn static_of(class: Class, method: Declaration, index: u16) -> Option<Field> {
    let named = method.file().pool().member(index).filter(|named| named.class == class.name())?;
    class.find_typed_field(named.name, named.descriptor).filter(|field| field.class() == class)
}

/// The user's method that `instruction` calls, if that is known without loading anything. One of the class that is
/// being searched is given as its revision `own` has it.
fn callee(caller: Declaration, instruction: Instruction, own: Revision) -> Option<Declaration> {
    let Instruction::Invoke(_, index) = instruction else { return None };
    let (class, named) = (caller.method.class(), caller.file().pool().member(index)?);
    let method = match caller.revision.resolved(index) {
        Some(Resolved::Method(method)) => Some(method).filter(|method| frames::is_users(method.class()))?,
        _ => class.declared_method(named.name, named.descriptor).filter(|_| named.class == class.name())?,
    };
    if method.class() == own.class() { own.declaration(method) } else { Some(method.declaration()) }
}

fn remark(
    field: Field,
    (reader, read): (Declaration, usize),
    initializer: Declaration,
    call: usize,
    store: usize,
) -> Hazard {
    let at = |method: Declaration, offset: usize| Some(place(method, Some(offset as u16)));
    let (read_at, call_at, set_at) = (at(reader, read), at(initializer, call), at(initializer, store));
    let value = match field.kind() {
        Kind::Reference => "null",
        Kind::Boolean => "false",
        _ => "0",
    };
    let notes = vec![
        Note::by(format!("could be read as {value}"), &read_at),
        Note::by("  called".to_owned(), &call_at),
        Note::by("set".to_owned(), &set_at),
    ];
    let class = field.class().java_name();
    let summary = format!("{class}.{} could be read before it is set", field.name());
    let facts = Facts::EarlyRead { read: value.to_owned(), set: "its value".to_owned(), set_at };
    Hazard {
        field: Some(field.name().to_owned()),
        at: read_at,
        notes,
        origin: call_at,
        doubt: Some("this run did not take that path".to_owned()),
        ..Hazard::new(&class, summary, facts)
    }
}
