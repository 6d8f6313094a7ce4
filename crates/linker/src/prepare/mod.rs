//! Preparation (JVMS 5.4.2): a class's static values and its vtable.
//!
//! Fields got their offsets when the class was defined, since its mirror holds the statics and starts out zeroed.

pub(crate) mod constraints;
mod vtable;

use minijvm_classfile::{Constant, Kind};
use minijvm_loader::Class;
use smallvec::SmallVec;

pub(crate) use self::vtable::overridden_by;

/// Prepares `class` and its superclasses unless that is done. It loads nothing, allocates no object and can't fail,
/// so it may come before verification.
pub fn prepare(class: Class) {
    let unprepared: SmallVec<[Class; 8]> = class.ancestry().take_while(|class| class.vtable().is_none()).collect();
    for class in unprepared.into_iter().rev() {
        class.prepare_once(|| {
            store_constants(class);
            vtable::build(class)
        });
    }
}

/// Gives static fields their `ConstantValue` (JVMS 4.7.2). Strings need allocating, so initialization stores those.
fn store_constants(class: Class) {
    let (Some(file), Some(mirror)) = (class.file(), class.mirror_root().get()) else { return };
    for field in class.fields().filter(|field| field.is_static() && field.kind() != Kind::Reference) {
        let offset = field.offset();
        match (field.kind(), file.constant_value(field.member())) {
            (Kind::Boolean, Some(Constant::Integer(value))) => mirror.set(offset, value as u8 & 1),
            (Kind::Byte, Some(Constant::Integer(value))) => mirror.set(offset, value as i8),
            (Kind::Char | Kind::Short, Some(Constant::Integer(value))) => mirror.set(offset, value as i16),
            (Kind::Int, Some(Constant::Integer(value))) => mirror.set(offset, value),
            (Kind::Long, Some(Constant::Long(value))) => mirror.set(offset, value),
            (Kind::Float, Some(Constant::Float(value))) => mirror.set(offset, value),
            (Kind::Double, Some(Constant::Double(value))) => mirror.set(offset, value),
            _ => {}
        }
    }
}
