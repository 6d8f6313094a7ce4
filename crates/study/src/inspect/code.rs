//! A method's bytecode, beside the register form that the interpreter runs.

use std::collections::BTreeMap;

use minijvm_classfile::{ClassFile, Code, bytecode};
use minijvm_explain::terminal::{FAINT, PLAIN, Table};
use minijvm_interpreter::{Thread, plain_translation};
use minijvm_loader::Method;

use super::summary::modifiers;
use crate::bytecode::{constants, spell};
use crate::registers;

/// Only verified code is translated.
pub(super) fn section(thread: &Thread, method: Method, is_verified: bool) -> String {
    let title = format!("{}{}", modifiers(method.access()), method.signature().in_java(None));
    let mut table = Table::default();
    if let Some(code) = method.code() {
        let mut registers = BTreeMap::<usize, Vec<String>>::new();
        if is_verified {
            match plain_translation(thread.mutator(), method) {
                Ok(translation) => {
                    for index in translation.instructions() {
                        let (_, bci) = translation.position(index);
                        registers.entry(bci.into()).or_default().push(registers::line(thread, &translation, index));
                    }
                }
                Err(reason) => table.row([(FAINT, format!("no register form: {reason}"))]),
            }
        }
        add_rows(&mut table, method.file(), &code, registers);
    }
    super::section(&title, &table)
}

fn add_rows(table: &mut Table, file: &ClassFile, code: &Code<'_>, mut registers: BTreeMap<usize, Vec<String>>) {
    table.row([(FAINT, format!("stack {}, locals {}", code.max_stack, code.max_locals))]);
    table.row(["line", "offset", "bytecode", "register form"].map(|heading| (FAINT, heading)));
    let mut previous_line = None;
    for (bci, instruction) in bytecode::instructions(code.bytecode) {
        let line = code.line_at(bci);
        let new_line = if line == previous_line { None } else { line };
        previous_line = line.or(previous_line);
        let mut translated = registers.remove(&bci).unwrap_or_default().into_iter();
        table.row([
            (FAINT, new_line.map(|line| format!("{line:>4}")).unwrap_or_default()),
            (PLAIN, format!("{bci:>6}")),
            (PLAIN, spell(file, &code.bytecode[bci..], instruction)),
            (PLAIN, translated.next().unwrap_or_default()),
        ]);
        for more in translated {
            table.row(["", "", "", &more].map(|cell| (PLAIN, cell)));
        }
    }
    for handler in code.handlers() {
        let caught =
            if handler.catch_type == 0 { "anything".into() } else { constants::entry(file.pool(), handler.catch_type) };
        let range = format!("{} to {}", handler.start, handler.end);
        table.row([(FAINT, format!("catch {caught} from {range} at {}", handler.target))]);
    }
}
