//! Constant pool entries, with their cross-references spelled out.

use minijvm_classfile::{Constant, Pool};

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

/// What entry `index` says. Unverified code may name one that isn't there.
pub fn entry(pool: Pool<'_>, index: u16) -> String {
    match pool.get(index) {
        Some(Constant::Utf8) => pool.utf8(index).unwrap_or_default().into(),
        Some(constant) => value(pool, constant),
        None => format!("#{index}?"),
    }
}

/// The format check has seen to it that entries refer to simpler ones only, so this ends.
pub fn value(pool: Pool<'_>, constant: Constant) -> String {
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
