//! Where fields go: instance fields in the object, and statics in the class's mirror.

use std::sync::atomic::Ordering::Relaxed;

use fixedbitset::FixedBitSet;
use minijvm_classfile::{Access, ClassFile, Kind};
use minijvm_heap::{HEADER_SIZE, Layout, REFERENCE_SIZE, Strength};
use smallvec::SmallVec;

use super::contended::Contention;
use crate::Class;
use crate::model::FieldData;

/// Eight classes' worth of the most fields that a class file can hold. It keeps offsets far from overflowing.
pub(super) const MAX_INSTANCE_SIZE: usize = 4 << 20;

/// What stands on each side of contended fields: two cache lines, since processors fetch them in pairs.
const PADDING: u32 = 128;

/// Whether a new class's instance fields keep it within the limit, padding aside.
pub(super) fn has_room(superclass: Option<Class>, file: &ClassFile) -> bool {
    let room = MAX_INSTANCE_SIZE.saturating_sub(superclass.map_or(0, Class::instance_size));
    let own = file.fields().iter().filter(|field| !field.access.contains(Access::STATIC));
    let sizes = own.map(|field| size_of_kind(Kind::of(file.member_descriptor(field))));
    file.fields().len() * size_of::<u64>() <= room || sizes.sum::<usize>() <= room
}

/// The part of an instance's layout that subclasses build on.
#[derive(Clone)]
pub(crate) struct InstanceLayout {
    /// Where its last field ends. A subclass's fields start there, in what would be padding.
    end: u32,
    /// The offsets of its references.
    references: Box<[u32]>,
    /// Set for a `SoftReference`, `WeakReference`, `FinalReference` or `PhantomReference`.
    strength: Option<Strength>,
}

impl Default for InstanceLayout {
    fn default() -> Self {
        Self { end: HEADER_SIZE as u32, references: Box::default(), strength: None }
    }
}

impl InstanceLayout {
    /// Places a new class's instance fields after its superclass's. `jdk_name` is its name if it is the JDK's.
    pub(super) fn of_instances(
        superclass: Option<Class>,
        jdk_name: Option<&str>,
        fields: &[FieldData],
        contention: &Contention,
    ) -> Self {
        let root = Self::default();
        let inherited = superclass.map_or(&root, |superclass| &superclass.data().layout);
        // A mirror keeps its second shape right after the header.
        let reserved = if jdk_name == Some("java/lang/Class") { size_of::<u32>() as u32 } else { 0 };
        let padding = if contention.is_whole_class { PADDING } else { 0 };
        let contended: FixedBitSet = contention.groups.iter().flatten().copied().collect();
        let plain = fields.iter().enumerate().filter(|&(slot, field)| !is_static(field) && !contended.contains(slot));
        let mut layout = inherited.extended(inherited.end + reserved + padding, plain.map(|(_, field)| field));
        for group in &contention.groups {
            layout = layout.extended(layout.end + PADDING, group.iter().map(|&slot| &fields[slot]));
        }
        if contention.is_whole_class || !contention.groups.is_empty() {
            layout.end += PADDING;
        }
        layout.strength = jdk_name.and_then(strength_of).or(inherited.strength);
        layout
    }

    /// Places a class's static fields after the instance fields of `java.lang.Class`, whose layout this is.
    pub(super) fn with_statics(&self, fields: &[FieldData]) -> Self {
        self.extended(self.end, fields.iter().filter(|field| is_static(field)))
    }

    /// Takes the largest field that is aligned where the last one ended, so that padding is rare.
    fn extended<'f>(&self, mut end: u32, wanted: impl Iterator<Item = &'f FieldData> + Clone) -> Self {
        let mut references = SmallVec::<[u32; 32]>::from_slice(&self.references);
        let mut left = wanted.clone().count();
        let mut queues = [8, 4, 2, 1]
            .map(|size| (size, wanted.clone().filter(move |field| size_of_kind(field.kind) as u32 == size)));
        while left > 0 {
            let mut aligned = queues.iter_mut().filter(|(size, _)| end.is_multiple_of(*size));
            let Some(field) = aligned.find_map(|(_, queue)| queue.next()) else {
                end += 1;
                continue;
            };
            field.offset.store(end, Relaxed);
            if field.kind == Kind::Reference {
                references.push(end);
            }
            end += size_of_kind(field.kind) as u32;
            left -= 1;
        }
        Self { end, references: references.as_slice().into(), strength: None }
    }

    pub(crate) fn size(&self) -> usize {
        (self.end as usize).next_multiple_of(8)
    }

    /// The same, as the collector needs it. `superclass` leads to the fields of `java.lang.ref.Reference`.
    pub(super) fn for_heap(&self, superclass: Option<Class>) -> Layout {
        let (size, references) = (self.size(), self.references.iter().map(|&offset| offset as usize).collect());
        let Some(strength) = self.strength else { return Layout::Instance { size, references } };
        let base =
            superclass.and_then(|class| class.ancestry().find(|class| class.name() == "java/lang/ref/Reference"));
        let offset = |name| base.and_then(|base| base.declared_field(name)).expect("a field of Reference").offset();
        let [referent, discovered, next] = ["referent", "discovered", "next"].map(offset);
        Layout::Reference { size, references, strength, referent, discovered, next }
    }
}

/// The bytes that a field or an array element of this kind takes.
#[inline]
pub fn size_of_kind(kind: Kind) -> usize {
    match kind {
        Kind::Boolean | Kind::Byte | Kind::Void => 1,
        Kind::Char | Kind::Short => 2,
        Kind::Int | Kind::Float => 4,
        Kind::Long | Kind::Double => 8,
        Kind::Reference => REFERENCE_SIZE,
    }
}

fn is_static(field: &FieldData) -> bool {
    field.access.contains(Access::STATIC)
}

fn strength_of(name: &str) -> Option<Strength> {
    match name.strip_prefix("java/lang/ref/")? {
        "SoftReference" => Some(Strength::Soft),
        "WeakReference" => Some(Strength::Weak),
        "FinalReference" => Some(Strength::Final),
        "PhantomReference" => Some(Strength::Phantom),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
