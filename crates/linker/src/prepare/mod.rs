//! Preparation (JVMS 5.4.2): a class's static values and its vtable.
//!
//! Fields got their offsets when the class was defined, since its mirror holds the statics and starts out zeroed.

pub(crate) mod constraints;
mod vtable;

use minijvm_classfile::{Constant, Kind};
use minijvm_heap::{Mutator, Primitive, Ref, Still};
use minijvm_loader::{Class, Field};
use smallvec::SmallVec;

pub(crate) use self::vtable::overridden_by;

/// Prepares `class` and its superclasses unless that is done. It loads nothing, allocates no object and can't fail,
/// so it may come before verification.
pub fn prepare(mutator: &Mutator, class: Class) {
    if class.constants_stored().get().is_some() {
        return;
    }
    build_vtables(class);
    for ancestor in missing_in(class, |class| class.constants_stored().get().is_none()) {
        ancestor.constants_stored().get_or_init(|| mutator.hold_still(|still| store_constants(still, ancestor)));
    }
}

/// The part of preparation that needs no mirror, and so can be done for a draft.
pub fn build_vtables(class: Class) {
    for ancestor in missing_in(class, |class| class.vtable().is_none()) {
        // SAFETY: `build` follows JVMS 5.4.5.
        unsafe { ancestor.prepare_once(|| vtable::build(ancestor)) };
    }
}

/// `class` and its superclasses, as far up as they lack something, the highest first.
fn missing_in(class: Class, lacks: fn(&Class) -> bool) -> impl Iterator<Item = Class> {
    class.ancestry().take_while(lacks).collect::<SmallVec<[Class; 8]>>().into_iter().rev()
}

/// Gives static fields their `ConstantValue` (JVMS 4.7.2). Strings need allocating, so initialization stores those.
fn store_constants(still: Still, class: Class) {
    let Some(mirror) = still.root(class.mirror_root()) else { return };
    for field in class.fields().filter(|field| field.is_static() && field.kind() != Kind::Reference) {
        match (field.kind(), field.constant_value()) {
            (Kind::Boolean, Some(Constant::Integer(value))) => store(mirror, field, value as u8 & 1),
            (Kind::Byte, Some(Constant::Integer(value))) => store(mirror, field, value as i8),
            (Kind::Char | Kind::Short, Some(Constant::Integer(value))) => store(mirror, field, value as i16),
            (Kind::Int, Some(Constant::Integer(value))) => store(mirror, field, value),
            (Kind::Long, Some(Constant::Long(value))) => store(mirror, field, value),
            (Kind::Float, Some(Constant::Float(value))) => store(mirror, field, value),
            (Kind::Double, Some(Constant::Double(value))) => store(mirror, field, value),
            _ => {}
        }
    }
}

fn store<T: Primitive>(mirror: Ref, field: Field, value: T) {
    field.of_numbers().expect("the value has the field's size").set(mirror, value);
}
