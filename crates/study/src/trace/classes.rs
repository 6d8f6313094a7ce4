//! The classes in a trace, and the values that their statics were last seen to have.

use std::collections::BTreeMap;

use minijvm_classfile::Kind;
use minijvm_heap::Weak;
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::{Class, Field};

use super::model::{Static, What};
use super::objects::Objects;
use crate::bytecode::short_type;

/// By id. A class leaves before it is unloaded.
#[derive(Default)]
pub(super) struct Classes(BTreeMap<u64, Followed>);

struct Followed {
    number: usize,
    is_in_initializer: bool,
    /// Set once its final fields have been seen for the last time.
    is_settled: bool,
    /// In the order of their slots.
    statics: Vec<Watched>,
}

struct Watched {
    field: Field,
    seen: Seen,
    description: String,
    /// Whether anything has been stored in it.
    is_set: bool,
}

/// A value that keeps nothing alive.
pub(super) enum Seen {
    /// A number, or null.
    Bits(u64),
    Object(Weak),
}

impl Classes {
    pub(super) fn number(&mut self, class: Class, new_number: impl FnOnce() -> usize) -> usize {
        let new =
            || Followed { number: new_number(), is_in_initializer: false, is_settled: false, statics: Vec::new() };
        self.0.entry(class.id()).or_insert_with(new).number
    }

    pub(super) fn forget(&mut self, class: Class) {
        self.0.remove(&class.id());
    }

    pub(super) fn settle(&mut self, class: Class) {
        if let Some(followed) = self.0.get_mut(&class.id()) {
            followed.is_settled = true;
        }
    }

    /// Gives what it was before.
    pub(super) fn set_in_initializer(&mut self, class: Class, is_in: bool) -> bool {
        let Some(followed) = self.0.get_mut(&class.id()) else { return false };
        std::mem::replace(&mut followed.is_in_initializer, is_in)
    }

    /// Gives the values that they have now.
    pub(super) fn watch_statics(&mut self, thread: &Thread, class: Class, objects: &mut Objects) -> Vec<Static> {
        let Some(followed) = self.0.get_mut(&class.id()) else { return Vec::new() };
        let watch = |field: Field| {
            let value = read(thread, field);
            let (description, is_set) = (objects.of_field(thread, field, value), field.constant_value().is_some());
            Watched { field, seen: Seen::of(value), description, is_set }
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

    /// The field is not read again, since another thread may have stored there by now.
    pub(super) fn after_store(
        &mut self,
        thread: &Thread,
        field: Field,
        stored: &Seen,
        objects: &mut Objects,
    ) -> Option<What> {
        let (class, slot, watched) = self.find(field)?;
        Some(watched.update(thread, objects, stored.stored_as(thread, field.kind())?, (class, slot)))
    }

    pub(super) fn changes(
        &mut self,
        thread: &Thread,
        objects: &mut Objects,
        skips: impl Fn(Field) -> bool,
    ) -> Vec<What> {
        let mut changes = Vec::new();
        for class in self.0.values_mut() {
            let thread = &*thread.scope();
            for (slot, watched) in class.statics.iter_mut().enumerate() {
                let is_constant = class.is_settled && watched.field.is_final();
                if !is_constant && watched.has_changed(thread) && !skips(watched.field) {
                    changes.push(watched.update(thread, objects, read(thread, watched.field), (class.number, slot)));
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

    fn update(&mut self, thread: &Thread, objects: &mut Objects, value: Value, (class, slot): (usize, usize)) -> What {
        self.seen = Seen::of(value);
        self.is_set = true;
        let previous = std::mem::replace(&mut self.description, objects.of_field(thread, self.field, value));
        What::Static { class, slot, field: self.field.name().to_owned(), value: self.description.clone(), previous }
    }
}

impl Seen {
    /// As a field of this kind holds it. `None` if it has been collected.
    fn stored_as<'t>(&self, thread: &'t Thread, kind: Kind) -> Option<Value<'t>> {
        Some(match (self, kind) {
            (Seen::Object(object), _) => object.upgrade(thread.mutator())?.into(),
            (_, Kind::Reference) => Value::Ref(None),
            (&Seen::Bits(bits), Kind::Boolean) => Value::Int(bits as i32 & 1),
            (&Seen::Bits(bits), Kind::Byte) => Value::Int((bits as i8).into()),
            (&Seen::Bits(bits), Kind::Char) => Value::Int((bits as u16).into()),
            (&Seen::Bits(bits), Kind::Short) => Value::Int((bits as i16).into()),
            (&Seen::Bits(bits), _) => Value::number(kind, bits),
        })
    }

    pub(super) fn of(value: Value) -> Seen {
        if let Value::Ref(Some(object)) = value { Seen::Object(Weak::new(object)) } else { Seen::Bits(value.bits()) }
    }
}

/// Unlike `Thread::get_static`, it doesn't tell the observer.
fn read(thread: &Thread, field: Field) -> Value<'_> {
    thread.get_field(field.class().mirror(thread.mutator()), field)
}
