//! The classes in a dump. A class's id is the address of its mirror, the `java.lang.Class` object.

use hashbrown::{HashMap, HashSet};
use minijvm_classfile::Kind;
use minijvm_heap::{Owner, Ref};
use minijvm_loader::{Class, Field};

use super::format::{ID_SIZE, Item, NO_TRACE, Put, Record, type_code, value_size};
use super::names::Names;
use crate::snapshot::Snapshot;

pub(super) struct Entry<'a> {
    pub(super) class: Class,
    pub(super) mirror: Ref<'a>,
    /// Its number in stack traces.
    pub(super) serial: u32,
    /// The instance fields that it declares itself.
    pub(super) fields: Vec<Field>,
    /// The bytes that the values of an instance take, inherited ones too.
    pub(super) instance_size: u32,
}

pub(super) struct Classes<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    indexes: HashMap<Class, usize>,
    /// The objects in static fields, each with the owner of the field's class.
    in_statics: HashSet<(Owner, Ref<'a>)>,
}

/// The class that `object` is dumped as. To HPROF, the mirror of a primitive type is an instance like any other.
pub(super) fn dumped_as_class(object: Ref) -> Option<Class> {
    Class::mirrored_by(object).filter(|class| !class.is_primitive())
}

/// The id of the array that shows what a hidden class has resolved, if it can be unloaded apart from its loader. No
/// such array exists, so it borrows an address inside the mirror.
pub(super) fn constants_id(entry: &Entry) -> Option<u64> {
    let class = entry.class;
    (class.owner() != class.loader().owner() && !class.is_array()).then(|| entry.mirror.bits() + 8)
}

/// A field that the VM has added matters only if it keeps an object alive.
fn instance_fields(class: Class) -> impl Iterator<Item = Field> {
    class.all_fields().filter(|field| !field.is_static() && (!field.is_injected() || field.kind() == Kind::Reference))
}

impl<'a> Classes<'a> {
    /// It goes by the mirrors in the heap, so that it also finds a class that a thread is just defining.
    pub(super) fn find(heap: Snapshot<'a>) -> Classes<'a> {
        let mut found: Vec<_> = heap.objects().filter_map(|object| Some((dumped_as_class(object)?, object))).collect();
        found.sort_by_key(|(class, _)| class.id());
        let indexes = found.iter().enumerate().map(|(index, &(class, _))| (class, index)).collect();
        let in_statics = found.iter().flat_map(|&(class, mirror)| {
            let fields = class.fields().filter(|field| field.is_static());
            fields.filter_map(move |field| Some((class.owner(), field.of_objects()?.read(mirror)?)))
        });
        let in_statics = in_statics.collect();
        let entries = (1..).zip(found).map(|(serial, (class, mirror))| {
            let instance_size = class.ancestry().flat_map(instance_fields).map(value_size).sum::<usize>() as u32;
            Entry { class, mirror, serial, fields: instance_fields(class).collect(), instance_size }
        });
        Classes { entries: entries.collect(), indexes, in_statics }
    }

    pub(super) fn get(&self, class: Class) -> &Entry<'a> {
        &self.entries[self.indexes[&class]]
    }

    /// What the metadata of `owner` holds: its classes, and the constants that they have resolved. Code also keeps the
    /// value of a `static final` field there. That is left out, so that a reader names the field as what holds it.
    pub(super) fn held_by(&self, owner: Owner, heap: Snapshot<'a>) -> Vec<Ref<'a>> {
        let mut held = heap.still().roots_of(owner);
        held.retain(|&object| dumped_as_class(object).is_some() || !self.in_statics.contains(&(owner, object)));
        held
    }

    /// The records that give the classes their names.
    pub(super) fn records(&self, names: &mut Names) -> Vec<u8> {
        let mut out = Vec::new();
        for entry in &self.entries {
            out.record(Record::LoadedClass, 8 + 2 * ID_SIZE);
            out.u32(entry.serial).object(entry.mirror).u32(NO_TRACE).u64(names.id(entry.class.name()));
        }
        out
    }

    /// The item that describes a class, with its static fields.
    pub(super) fn item(&self, entry: &Entry, heap: Snapshot, names: &mut Names) -> Vec<u8> {
        let mut out = Vec::new();
        let superclass = entry.class.superclass().map(|parent| self.get(parent).mirror);
        let loader = entry.class.loader().object(heap.viewer().scope().mutator()).map_or(0, |loader| loader.bits());
        out.item(Item::Class).object(entry.mirror).u32(NO_TRACE).object(superclass).u64(loader);
        // The signers and the protection domain are among the statics. Two ids are reserved, and no constant is listed.
        out.slice(&[0; 4 * ID_SIZE]).u32(entry.instance_size).u16(0);

        let statics = statics(entry, names);
        let count = statics.len().min(u16::MAX.into());
        out.u16(count as u16).slice(&statics[..count].concat());
        out.u16(entry.fields.len() as u16);
        for field in &entry.fields {
            out.u64(names.id(field.name())).u8(type_code(field.kind()));
        }
        out
    }
}

/// HPROF has no place for what the mirror itself holds, so that is shown as statics with names in angle brackets.
/// Otherwise those objects would seem to be garbage.
fn statics(entry: &Entry, names: &mut Names) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    let mut start = |name: &str, kind| {
        let mut out = Vec::new();
        out.u64(names.id(name)).u8(type_code(kind));
        out
    };
    for field in entry.class.fields().filter(|field| field.is_static()) {
        all.push_mut(start(field.name(), field.kind())).field(entry.mirror, field);
    }
    for field in instance_fields(Class::of(entry.mirror)).filter(|field| field.name() != "classLoader") {
        if let Some(held) = field.of_objects().and_then(|field| field.read(entry.mirror)) {
            all.push_mut(start(&format!("<{}>", field.name()), Kind::Reference)).object(held);
        }
    }
    if let Some(id) = constants_id(entry) {
        all.push_mut(start("<resolved_references>", Kind::Reference)).u64(id);
    }
    all
}
