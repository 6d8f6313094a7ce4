//! Finds the members that a method of the bootstrap loader names, before it runs. Resolution then checks the hint.

use minijvm_classfile::{Constant, bytecode};
use minijvm_loader::{Declaration, Registry, Resolved, Revision, text};

const GET_STATIC: u8 = 178;
const INVOKE_INTERFACE: u8 = 185;

/// It loads nothing, and any thread may do it.
pub(super) fn hint_at_members(registry: &Registry, from: Declaration) {
    let revision = from.revision;
    let Some(code) = from.code().map(|code| code.bytecode) else { return };
    let mut bci = 0;
    while let Ok(next) = bytecode::skip(code, bci) {
        if let [GET_STATIC..=INVOKE_INTERFACE, high, low, ..] = code[bci..]
            && let index = u16::from_be_bytes([high, low])
            && revision.hint(index).or(revision.resolved(index)).is_none()
            && let Some(member) = declared_member(registry, revision, index)
        {
            // SAFETY: its class is that of `from`, or else the bootstrap loader's or a draft, which stay.
            unsafe { revision.record_hint(index, member) };
        }
        bci = next;
    }
}

fn declared_member(registry: &Registry, from: Revision, index: u16) -> Option<Resolved> {
    use Constant::{Field, InterfaceMethod, Method, NameAndType};
    let (pool, entry) = (from.pool(), from.pool().get(index)?);
    let (Field { class, name_and_type } | Method { class, name_and_type } | InterfaceMethod { class, name_and_type }) =
        entry
    else {
        return None;
    };
    let is_own = class == from.file().this_index();
    let class = if is_own { from.class() } else { registry.loaded_or_drafted(pool.class_name(class)?)? };
    let NameAndType { name, descriptor } = pool.get(name_and_type)? else { return None };
    let (name, descriptor) = (text(pool, name), text(pool, descriptor));
    match entry {
        Field { .. } => class.find_typed_field(name, descriptor).filter(|it| it.class() == class).map(Resolved::Field),
        _ if class.is_interface() != matches!(entry, InterfaceMethod { .. }) => None,
        _ => class.declared_method(name, descriptor).map(Resolved::Method),
    }
}
