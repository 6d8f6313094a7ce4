//! The instances and arrays in a dump.

use std::io;
use std::ops::Range;

use minijvm_classfile::Kind;
use minijvm_heap::{Owner, Primitive, Ref};
use minijvm_loader::Class;

use super::classes::{Classes, constants_id, dumped_as_class};
use super::format::{ID_SIZE, Item, NO_TRACE, Put, type_code};
use super::segments::{LARGEST_ARRAY, Segments};
use crate::snapshot::Snapshot;

/// Returns a warning for each array that is too long for the format.
pub(super) fn write<'a>(out: &mut Segments, heap: Snapshot<'a>, classes: &Classes<'a>) -> io::Result<Vec<String>> {
    let mut writer = Writer { out, heap, classes, warnings: Vec::new() };
    for object in heap.objects().filter(|&object| dumped_as_class(object).is_none()) {
        let (class, owner) = (Class::of(object), object.shape().owner());
        match class.component() {
            Some(component) => writer.array(object, class, component.kind())?,
            // A loader's anchor: a bare object through which it keeps its metadata alive.
            None if owner != class.owner() => writer.metadata(object.bits(), owner)?,
            None => writer.instance(object, class)?,
        }
    }
    for entry in &classes.entries {
        if let Some(id) = constants_id(entry) {
            writer.metadata(id, entry.class.owner())?;
        }
    }
    Ok(writer.warnings)
}

struct Writer<'w, 'f, 'a> {
    out: &'w mut Segments<'f>,
    heap: Snapshot<'a>,
    classes: &'w Classes<'a>,
    warnings: Vec<String>,
}

impl Writer<'_, '_, '_> {
    fn instance(&mut self, object: Ref, class: Class) -> io::Result<()> {
        let (out, entry) = (self.out.next()?, self.classes.get(class));
        out.item(Item::Instance).object(object).u32(NO_TRACE).object(entry.mirror).u32(entry.instance_size);
        for &field in class.ancestry().flat_map(|class| &self.classes.get(class).fields) {
            out.field(object, field);
        }
        Ok(())
    }

    fn array(&mut self, array: Ref, class: Class, kind: Kind) -> io::Result<()> {
        let size = if kind == Kind::Reference { ID_SIZE } else { array.shape().element_size() };
        let whole = array.array_length().expect("its class is an array's");
        let length = whole.min(LARGEST_ARRAY / size);
        if length < whole {
            let name = class.java_name();
            let name = name.escape_debug();
            self.warnings.push(format!("HPROF has room for only {length} of the {whole} elements of an array {name}"));
        }
        if kind == Kind::Reference {
            return self.object_array(array.bits(), class, length, |index| array.element(index).flatten());
        }
        let put_header = |out: &mut Vec<u8>| {
            out.item(Item::PrimitiveArray).object(array).u32(NO_TRACE).u32(length as u32).u8(type_code(kind));
        };
        self.out.array(length, size, put_header, |out, part| match size {
            1 => put_numbers(out, array, part, u8::to_be_bytes),
            2 => put_numbers(out, array, part, u16::to_be_bytes),
            4 => put_numbers(out, array, part, u32::to_be_bytes),
            _ => put_numbers(out, array, part, u64::to_be_bytes),
        })
    }

    /// Shows what the metadata of `owner` holds as an `Object[]`.
    fn metadata(&mut self, id: u64, owner: Owner) -> io::Result<()> {
        let held = self.classes.held_by(owner, self.heap);
        let class = self.heap.viewer().registry().well_known().object_array;
        self.object_array(id, class, held.len(), |index| Some(held[index]))
    }

    fn object_array<'e>(
        &mut self,
        id: u64,
        class: Class,
        length: usize,
        element: impl Fn(usize) -> Option<Ref<'e>>,
    ) -> io::Result<()> {
        let mirror = self.classes.get(class).mirror;
        let put_header = |out: &mut Vec<u8>| {
            out.item(Item::ObjectArray).u64(id).u32(NO_TRACE).u32(length as u32).object(mirror);
        };
        self.out.array(length, ID_SIZE, put_header, |out, part| part.for_each(|index| _ = out.object(element(index))))
    }
}

fn put_numbers<T: Primitive, const SIZE: usize>(
    out: &mut Vec<u8>,
    array: Ref,
    part: Range<usize>,
    to_bytes: impl Fn(T) -> [u8; SIZE],
) {
    let numbers = array.elements().and_then(|all| all.part(part)).expect("a part of a primitive array");
    out.extend(numbers.values().flat_map(to_bytes));
}
