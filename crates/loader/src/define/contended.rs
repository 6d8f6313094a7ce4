//! `@Contended`: fields that threads fight over, and that padding keeps on cache lines of their own.

use hashbrown::HashMap;
use minijvm_classfile::{Access, ClassFile};

use crate::Library;

const CONTENDED: &str = "Ljdk/internal/vm/annotation/Contended;";
const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";

#[derive(Default)]
pub(super) struct Contention {
    /// The class itself is annotated, so its fields are kept apart from all other objects'.
    pub(super) is_whole_class: bool,
    /// The slots of the annotated instance fields. Those whose annotations name the same group stay together.
    pub(super) groups: Vec<Vec<usize>>,
}

impl Contention {
    pub(super) fn of(file: &ClassFile, library: &dyn Library) -> Contention {
        let contended = library.spelling(CONTENDED);
        let group_name = |annotations| match *file.annotation_elements(annotations, contended)? {
            // One element: its name, the tag of a string, and that string's index.
            [_, _, b's', high, low] => file.pool().utf8_bytes(u16::from_be_bytes([high, low])),
            _ => Some(&[][..]),
        };
        let (mut groups, mut named) = (Vec::<Vec<usize>>::new(), HashMap::new());
        for (slot, field) in file.fields().iter().enumerate().filter(|(_, f)| !f.access.contains(Access::STATIC)) {
            let Some(name) = file.member_attribute(field, ANNOTATIONS).and_then(group_name) else { continue };
            let group = if name.is_empty() { groups.len() } else { *named.entry(name).or_insert(groups.len()) };
            match groups.get_mut(group) {
                Some(members) => members.push(slot),
                None => groups.push(vec![slot]),
            }
        }
        Contention { is_whole_class: file.attribute(ANNOTATIONS).and_then(group_name).is_some(), groups }
    }
}
