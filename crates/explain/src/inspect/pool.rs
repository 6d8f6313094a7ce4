//! The constant pool, with its cross-references spelled out.

use minijvm_classfile::{Constant, Pool};

use crate::terminal::{FAINT, PLAIN, Table};

/// JVMS table 5.4.3.5-A, from kind 1.
const REFERENCE_KINDS: [&str; 9] = [
    "getField",
    "getStatic",
    "putField",
    "putStatic",
    "invokeVirtual",
    "invokeStatic",
    "invokeSpecial",
    "newInvokeSpecial",
    "invokeInterface",
];

pub(super) fn section(pool: Pool<'_>) -> String {
    let mut table = Table::default();
    for (index, constant) in pool.iter() {
        let number = format!("{:>6}", format!("#{index}"));
        table.row([(PLAIN, number), (FAINT, tag(constant).into()), (PLAIN, entry(pool, index))]);
    }
    super::section("constant pool", &table)
}

fn tag(constant: Constant) -> &'static str {
    match constant {
        Constant::Utf8 => "Utf8",
        Constant::Integer(_) => "Integer",
        Constant::Float(_) => "Float",
        Constant::Long(_) => "Long",
        Constant::Double(_) => "Double",
        Constant::Class(_) => "Class",
        Constant::String(_) => "String",
        Constant::Field { .. } => "Fieldref",
        Constant::Method { .. } => "Methodref",
        Constant::InterfaceMethod { .. } => "InterfaceMethodref",
        Constant::NameAndType { .. } => "NameAndType",
        Constant::MethodHandle { .. } => "MethodHandle",
        Constant::MethodType(_) => "MethodType",
        Constant::Dynamic { .. } => "Dynamic",
        Constant::InvokeDynamic { .. } => "InvokeDynamic",
        Constant::Module(_) => "Module",
        Constant::Package(_) => "Package",
    }
}

/// What entry `index` says. Unverified code may name one that isn't there.
pub(super) fn entry(pool: Pool<'_>, index: u16) -> String {
    match pool.get(index) {
        Some(Constant::Utf8) => pool.utf8(index).unwrap_or_default().into(),
        Some(constant) => value(pool, constant),
        None => format!("#{index}?"),
    }
}

/// The format check has seen to it that entries refer to simpler ones only, so this ends.
pub(super) fn value(pool: Pool<'_>, constant: Constant) -> String {
    let at = |index| entry(pool, index);
    match constant {
        Constant::Utf8 => String::new(),
        Constant::Integer(number) => number.to_string(),
        Constant::Long(number) => format!("{number}L"),
        Constant::Float(number) => format!("{number:?}f"),
        Constant::Double(number) => format!("{number:?}"),
        Constant::String(text) => format!("{:?}", at(text)),
        Constant::Class(name) | Constant::MethodType(name) | Constant::Module(name) | Constant::Package(name) => {
            at(name)
        }
        Constant::Field { class, name_and_type }
        | Constant::Method { class, name_and_type }
        | Constant::InterfaceMethod { class, name_and_type } => format!("{}.{}", at(class), at(name_and_type)),
        Constant::NameAndType { name, descriptor } => format!("{}:{}", at(name), at(descriptor)),
        Constant::MethodHandle { kind, reference } => {
            format!("{} {}", REFERENCE_KINDS.get(usize::from(kind).wrapping_sub(1)).unwrap_or(&"?"), at(reference))
        }
        Constant::Dynamic { bootstrap, name_and_type } | Constant::InvokeDynamic { bootstrap, name_and_type } => {
            format!("{} by bootstrap {bootstrap}", at(name_and_type))
        }
    }
}
