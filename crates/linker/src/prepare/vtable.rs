//! Vtables. Only methods of classes have entries: a call that resolves to an interface's method goes through an itable.

use minijvm_classfile::Access;
use minijvm_loader::{Class, Dispatch, Method};
use smallvec::SmallVec;

/// The index of every method that a full table has no room for. No table reaches it, so such calls are searched for.
const OVERFLOW: u16 = u16::MAX;

/// Before this class file version (Java 7), a method that cannot override another also misses what that one overrode.
const TRANSITIVE_OVERRIDING: u16 = 51;

/// Extends the superclass's table, and gives the class's methods their indexes.
pub(super) fn build(class: Class) -> Box<[Option<Method>]> {
    if class.is_interface() {
        return Box::default();
    }
    let superclass = class.superclass();
    let inherited = superclass.as_ref().and_then(Class::vtable).unwrap_or_default();
    let mut table = SmallVec::<[Option<Method>; 128]>::from_slice(inherited);
    for method in class.methods().filter(|method| method.is_inheritable()) {
        let entry = (!method.is_abstract()).then_some(method);
        let mut shared = None;
        for overridden in overridden_by(method) {
            if let Dispatch::Virtual(index) = overridden.dispatch()
                && index != OVERFLOW
            {
                table[usize::from(index)] = entry;
                shared.get_or_insert(index);
            }
        }
        if method.is_final() || class.is_final() {
            continue;
        }
        // What overrides an inherited method from another package doesn't override a package-private one.
        let is_open_to_all = method.access().intersects(Access::PUBLIC | Access::PROTECTED);
        let index = match shared {
            Some(index) if is_open_to_all => index,
            _ if table.len() == usize::from(OVERFLOW) => OVERFLOW,
            _ => {
                table.push(entry);
                (table.len() - 1) as u16
            }
        };
        // SAFETY: the entry is this method, and subclasses copy the table.
        unsafe { method.set_vtable_index(index) };
    }
    table.as_slice().into()
}

/// The methods of superclasses that `method` overrides, nearest first, directly or through another (JVMS 5.4.5).
pub(crate) fn overridden_by(method: Method) -> SmallVec<[Method; 4]> {
    let is_old = method.file().version().major < TRANSITIVE_OVERRIDING;
    let (mut found, mut out_of_reach) = (SmallVec::<[Method; 4]>::new(), SmallVec::<[Method; 4]>::new());
    for candidate in method.class().ancestry().skip(1).filter_map(|class| class.method_like(method)) {
        let is_overridden_by_any = |nearer: &[Method]| nearer.iter().any(|via| via.can_override_directly(candidate));
        let is_replaced = is_old && is_overridden_by_any(&out_of_reach);
        if method.can_override_directly(candidate) && !is_replaced || is_overridden_by_any(&found) {
            found.push(candidate);
        } else if candidate.is_inheritable() {
            out_of_reach.push(candidate);
        }
    }
    found
}
