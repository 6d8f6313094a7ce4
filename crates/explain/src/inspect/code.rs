//! A method's bytecode, beside the register form that the interpreter runs.

use std::collections::BTreeMap;

use minijvm_classfile::bytecode::{self, Instruction};
use minijvm_classfile::{Code, Pool};
use minijvm_heap::Mutator;
use minijvm_loader::Method;

use super::pool;
use super::summary::modifiers;
use crate::terminal::{FAINT, PLAIN, Table};

const WIDE: u8 = 0xc4;

/// Only verified code is translated.
pub(super) fn section(mutator: &Mutator, method: Method, is_verified: bool) -> String {
    let title = format!("{}{}", modifiers(method.access()), method.signature().in_java(None));
    let mut table = Table::default();
    if let Some(code) = method.code() {
        let mut registers = BTreeMap::<usize, Vec<String>>::new();
        match is_verified.then(|| minijvm_interpreter::listing(mutator, method)) {
            Some(Ok(lines)) => {
                lines.into_iter().for_each(|(bci, line)| registers.entry(bci.into()).or_default().push(line))
            }
            Some(Err(reason)) => table.row([(FAINT, format!("no register form: {reason}"))]),
            None => {}
        }
        add_rows(&mut table, method.file().pool(), &code, registers);
    }
    super::section(&title, &table)
}

fn add_rows(table: &mut Table, pool: Pool<'_>, code: &Code<'_>, mut registers: BTreeMap<usize, Vec<String>>) {
    table.row([(FAINT, format!("stack {}, locals {}", code.max_stack, code.max_locals))]);
    table.row(["line", "offset", "bytecode", "register form"].map(|heading| (FAINT, heading)));
    let mut previous_line = None;
    for (bci, instruction) in bytecode::instructions(code.bytecode) {
        let line = code.line_at(bci);
        let new_line = line.filter(|_| std::mem::replace(&mut previous_line, line) != line);
        let mut translated = registers.remove(&bci).unwrap_or_default().into_iter();
        table.row([
            (FAINT, new_line.map(|line| format!("{line:>4}")).unwrap_or_default()),
            (PLAIN, format!("{bci:>6}")),
            (PLAIN, spell(pool, &code.bytecode[bci..], instruction)),
            (PLAIN, translated.next().unwrap_or_default()),
        ]);
        translated.for_each(|more| table.row(["", "", "", &more].map(|cell| (PLAIN, cell))));
    }
    for handler in code.handlers() {
        let caught = if handler.catch_type == 0 { "anything".into() } else { pool::entry(pool, handler.catch_type) };
        let range = format!("{} to {}", handler.start, handler.end);
        table.row([(FAINT, format!("catch {caught} from {range} at {}", handler.target))]);
    }
}

/// The mnemonic and operands of the instruction that `bytes` start with.
fn spell(pool: Pool<'_>, bytes: &[u8], instruction: Instruction<'_>) -> String {
    use Instruction::*;
    let mnemonic = bytecode::mnemonic(if bytes[0] == WIDE { bytes[1] } else { bytes[0] });
    let operands = match instruction {
        // `iconst_1` and `aload_0` have their operand in their name.
        Int(_) | Load(..) | Store(..) if mnemonic.contains('_') => return mnemonic.into(),
        Int(value) => value.to_string(),
        Load(_, local) | Store(_, local) | Ret(local) => local.to_string(),
        Increment(local, step) => format!("{local}, {step}"),
        NewArray(kind) => kind.name().into(),
        NewMultiArray(class, dimensions) => format!("{}, {dimensions}", pool::entry(pool, class)),
        Ldc(index)
        | Ldc2(index)
        | GetStatic(index)
        | PutStatic(index)
        | GetField(index)
        | PutField(index)
        | Invoke(_, index)
        | InvokeDynamic(index)
        | New(index)
        | NewReferenceArray(index)
        | CheckCast(index)
        | InstanceOf(index) => format!("#{index} {}", brief(pool, index)),
        TableSwitch(switch) | LookupSwitch(switch) => {
            let cases: String = switch.cases().map(|(key, target)| format!("{key}: {target}, ")).collect();
            format!("{cases}default: {}", switch.default())
        }
        _ => instruction.targets().map(|target| target.to_string()).collect(),
    };
    format!("{mnemonic} {operands}").trim_end().into()
}

/// Enough to recognize an entry by. The constant pool above has the rest.
fn brief(pool: Pool<'_>, index: u16) -> String {
    match (pool.member(index), pool.dynamic(index)) {
        (Some(member), _) => format!("{}.{}", member.class.rsplit('/').next().unwrap_or_default(), member.name),
        (_, Some(dynamic)) => dynamic.name.into(),
        _ => pool::entry(pool, index),
    }
}
