//! The constant pool as a table.

use minijvm_classfile::{Constant, Pool};
use minijvm_explain::terminal::{FAINT, PLAIN, Table};

use crate::bytecode::constants::entry;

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
