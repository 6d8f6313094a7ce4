//! What a trace keeps of a method, which may be unloaded before the trace is printed.

use minijvm_classfile::{Code, Pool, bytecode};
use minijvm_loader::Declaration;

use super::model::{Bytecode, TracedMethod, Variable, variable_name};
use crate::bytecode::{call_name, meaning, mnemonic, spell};

/// `class` is its class's number in the trace.
pub(super) fn describe(declaration: Declaration, class: usize) -> TracedMethod {
    let (method, file) = (declaration.method, declaration.file());
    let code = declaration.code().expect("it has made a step");
    let variables = variables(&code, file.pool());
    let describe = |(offset, instruction): (usize, _)| {
        let bytes = &code.bytecode[offset..];
        let next = bytecode::decode(code.bytecode, offset).map_or(offset, |(_, next)| next);
        // A variable's scope starts after the store that gives it a value.
        let name = |local| [offset, next].into_iter().find_map(|at| variable_name(&variables, local, at as u16));
        let local = |local: u16| {
            format!("local {local}{}", name(local.into()).map(|it| format!(" ({it})")).unwrap_or_default())
        };
        Bytecode {
            offset: offset as u16,
            line: code.line_at(offset),
            mnemonic: mnemonic(bytes),
            text: spell(file, bytes, instruction),
            meaning: meaning(file, instruction, local),
        }
    };
    TracedMethod {
        class,
        name: method.name().to_owned(),
        descriptor: method.descriptor().to_owned(),
        title: call_name(method.class().name(), method.name(), method.descriptor()),
        file: file.source_file().map(str::to_owned),
        code: bytecode::instructions(code.bytecode).map(describe).collect(),
        variables,
    }
}

/// JVMS 4.7.13.
fn variables(code: &Code, pool: Pool) -> Vec<Variable> {
    let table = code.attributes().get("LocalVariableTable").and_then(|table| table.get(2..)).unwrap_or_default();
    let variable = |row: &[[u8; 2]; 5]| {
        let [start, length, name, _descriptor, local] = row.map(u16::from_be_bytes);
        let (start, end) = (u32::from(start), u32::from(start) + u32::from(length));
        Some(Variable { local, name: pool.utf8(name)?.to_owned(), start, end })
    };
    table.as_chunks().0.as_chunks().0.iter().filter_map(variable).collect()
}
