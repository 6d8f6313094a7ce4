//! The classes in a trace, and the values that their statics were last seen to have.

use std::collections::BTreeMap;

use minijvm_heap::Weak;
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::{Class, Field};

use super::model::Static;
use super::objects::Objects;
use crate::bytecode::short_type;

/// By id. A class leaves before it is unloaded.
#[derive(Default)]
pub(super) struct Classes(BTreeMap<u64, Followed>);

struct Followed {
    number: usize,
    is_in_initializer: bool,
    /// In the order of their slots.
    statics: Vec<Watched>,
}

struct Watched {
    field: Field,
    seen: Seen,
    description: String,
    /// Whether anything has been stored in it, and whether the trace has said so.
    is_set: bool,
    is_shown_set: bool,
}

enum Seen {
    /// A number, or null.
    Bits(u64),
    Object(Weak),
}

pub(super) struct Change {
    pub class: usize,
    pub slot: usize,
    pub field: String,
    pub value: String,
    pub previous: String,
}

impl Classes {
    pub(super) fn number(&mut self, class: Class, new_number: impl FnOnce() -> usize) -> usize {
        let new = || Followed { number: new_number(), is_in_initializer: false, statics: Vec::new() };
        self.0.entry(class.id()).or_insert_with(new).number
    }

    pub(super) fn forget(&mut self, class: Class) {
        self.0.remove(&class.id());
    }

    /// Gives what it was before.
    pub(super) fn set_in_initializer(&mut self, class: Class, is_in: bool) -> bool {
        self.0.get_mut(&class.id()).is_some_and(|class| std::mem::replace(&mut class.is_in_initializer, is_in))
    }

    /// Gives the values that they have now.
    pub(super) fn watch_statics(&mut self, thread: &Thread, class: Class, objects: &mut Objects) -> Vec<Static> {
        let Some(followed) = self.0.get_mut(&class.id()) else { return Vec::new() };
        let watch = |field: Field| {
            let value = read(thread, field);
            let (description, is_set) = (objects.of_field(thread, field, value), field.constant_value().is_some());
            Watched { field, seen: Seen::of(value), description, is_set, is_shown_set: false }
        };
        followed.statics = class.fields().filter(|field| field.is_static()).map(watch).collect();
        let shown = |Watched { field, description, .. }: &Watched| Static {
            name: field.name().to_owned(),
            type_name: short_type(field.descriptor()),
            value: description.clone(),
        };
        followed.statics.iter().map(shown).collect()
    }

    /// Its class's number, its own, and what is known of it.
    fn find(&mut self, field: Field) -> Option<(usize, usize, &mut Watched)> {
        let class = self.0.get_mut(&field.class().id())?;
        let slot = class.statics.binary_search_by_key(&field.slot(), |it| it.field.slot()).ok()?;
        Some((class.number, slot, &mut class.statics[slot]))
    }

    pub(super) fn place_if_unset(&mut self, field: Field) -> Option<(usize, usize)> {
        self.find(field).filter(|(.., watched)| !watched.is_set).map(|(class, slot, _)| (class, slot))
    }

    pub(super) fn mark_set(&mut self, field: Field) {
        if let Some((.., watched)) = self.find(field) {
            watched.is_set = true;
        }
    }

    /// A first store counts even if it stores zero.
    pub(super) fn after_store(&mut self, thread: &Thread, field: Field, objects: &mut Objects) -> Option<Change> {
        let (class, slot, watched) = self.find(field)?;
        (watched.has_changed(thread) || !watched.is_shown_set).then(|| watched.update(thread, objects, class, slot))
    }

    pub(super) fn changes(
        &mut self,
        thread: &Thread,
        objects: &mut Objects,
        skips: impl Fn(Field) -> bool,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        for class in self.0.values_mut() {
            let thread = &*thread.scope();
            for (slot, watched) in class.statics.iter_mut().enumerate() {
                if watched.has_changed(thread) && !skips(watched.field) {
                    changes.push(watched.update(thread, objects, class.number, slot));
                }
            }
        }
        changes
    }
}

impl Watched {
    fn has_changed(&self, thread: &Thread) -> bool {
        match (&self.seen, read(thread, self.field)) {
            (Seen::Object(seen), Value::Ref(Some(object))) => !seen.refers_to(object),
            (Seen::Object(_), _) => true,
            (Seen::Bits(seen), value) => *seen != value.bits(),
        }
    }

    fn update(&mut self, thread: &Thread, objects: &mut Objects, class: usize, slot: usize) -> Change {
        let value = read(thread, self.field);
        (self.seen, self.is_set, self.is_shown_set) = (Seen::of(value), true, true);
        let previous = std::mem::replace(&mut self.description, objects.of_field(thread, self.field, value));
        Change { class, slot, field: self.field.name().to_owned(), value: self.description.clone(), previous }
    }
}

impl Seen {
    fn of(value: Value) -> Seen {
        if let Value::Ref(Some(object)) = value { Seen::Object(Weak::new(object)) } else { Seen::Bits(value.bits()) }
    }
}

/// Unlike `Thread::get_static`, it doesn't tell the observer.
fn read(thread: &Thread, field: Field) -> Value<'_> {
    thread.get_field(field.class().mirror(thread.mutator()), field)
}
