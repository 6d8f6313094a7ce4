//! Where a class's fields are, and what its statics hold.

use minijvm_classfile::{Constant, Kind, descriptor};
use minijvm_explain::terminal::{FAINT, PLAIN, Table};
use minijvm_heap::{ELEMENTS_OFFSET, HEADER_SIZE, LENGTH_OFFSET, SECOND_SHAPE_OFFSET};
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::{Class, Field, State};

use super::{section, source_name};
use crate::bytecode::constants;

/// Some bytes of an object.
struct Span {
    offset: usize,
    size: usize,
    /// Empty for what isn't a field.
    declaration: String,
    remark: String,
}

fn overhead(offset: usize, size: usize, remark: &str) -> Span {
    Span { offset, size, declaration: String::new(), remark: remark.into() }
}

fn declaration(field: Field) -> String {
    format!("{} {}", descriptor::java_name(field.descriptor()), field.name())
}

pub(super) fn instance(class: Class) -> Option<String> {
    if class.is_interface() {
        return None;
    }
    let mut spans = vec![overhead(0, HEADER_SIZE, "header: class and lock word")];
    if let Some(component) = class.component() {
        let size = class.shape().element_size();
        let part = |offset, size, declaration| Span { offset, size, declaration, remark: String::new() };
        spans.push(part(LENGTH_OFFSET, size_of::<i32>(), "int length".into()));
        spans.push(part(ELEMENTS_OFFSET, size, format!("{} [0]", source_name(component))));
        return Some(section(&format!("instance size: {ELEMENTS_OFFSET} + {size} * length bytes"), &draw(spans, 0)));
    }
    let is_mirror = class.name() == "java/lang/Class";
    if is_mirror {
        spans.push(overhead(SECOND_SHAPE_OFFSET, size_of::<u32>(), "the class that it stands for"));
    }
    let fields = class.ancestry().flat_map(Class::all_fields).filter(|field| !field.is_static());
    spans.extend(fields.map(|field| {
        let remark = match field.class() {
            _ if field.is_injected() => "added by the VM".into(),
            holder if holder != class => format!("from {holder}"),
            _ => String::new(),
        };
        Span { offset: field.offset(), size: field.size(), declaration: declaration(field), remark }
    }));
    let (size, more) = (class.instance_size(), if is_mirror { ", plus the statics of that class" } else { "" });
    Some(section(&format!("instance size: {size} bytes{more}"), &draw(spans, size)))
}

/// One row per span in address order, and one per gap up to `size`.
fn draw(mut spans: Vec<Span>, size: usize) -> Table {
    spans.sort_by_key(|span| span.offset);
    let starts = spans.iter().skip(1).map(|span| span.offset).chain([size]);
    let gaps = spans.iter().map(|span| span.offset + span.size).zip(starts).filter(|(end, start)| end < start);
    let gaps: Vec<_> = gaps.map(|(end, start)| overhead(end, start - end, "padding")).collect();
    spans.extend(gaps);
    spans.sort_by_key(|span| span.offset);

    let mut table = Table::default();
    table.row(["offset", "size", "field"].map(|heading| (FAINT, heading)));
    for Span { offset, size, declaration, remark } in spans {
        let place = [(PLAIN, format!("{offset:>6}")), (PLAIN, format!("{size:>4}"))];
        let content = match declaration.is_empty() {
            true => vec![(FAINT, format!("({remark})"))],
            false => vec![(PLAIN, declaration), (FAINT, remark)],
        };
        table.row(place.into_iter().chain(content));
    }
    table
}

pub(super) fn statics(thread: &Thread, class: Class) -> Option<String> {
    let mut fields: Vec<_> = class.fields().filter(|field| field.is_static()).collect();
    fields.sort_by_key(|field| field.offset());
    let file = class.first_file().filter(|_| !fields.is_empty())?;
    let mut table = Table::default();
    table.row(["offset", "field", "value"].map(|heading| (FAINT, heading)));
    for field in fields {
        let constant = field.constant_value();
        let value = match constant {
            // The string itself is made when initialization begins, before any code could see it missing.
            Some(text @ Constant::String(_)) => constants::value(file.pool(), text),
            _ => show(thread, field.kind(), thread.get_static(field)),
        };
        let remark = if constant.is_some() { "ConstantValue" } else { "" };
        let cells = [format!("{:>6}", field.offset()), declaration(field), value];
        table.row(cells.map(|cell| (PLAIN, cell)).into_iter().chain([(FAINT, remark.into())]));
    }
    let moment = if class.state() <= State::Linked { "after preparation" } else { "after initialization" };
    Some(section(&format!("statics {moment}, in the class's mirror"), &table))
}

fn show(thread: &Thread, kind: Kind, value: Value) -> String {
    match value {
        Value::Int(number) if kind == Kind::Boolean => (number != 0).to_string(),
        Value::Int(unit) if kind == Kind::Char => match char::from_u32(unit as u32) {
            Some(letter) if letter.is_alphanumeric() || letter.is_ascii_graphic() => format!("{letter:?}"),
            _ => format!("'\\u{unit:04x}'"),
        },
        Value::Int(number) => number.to_string(),
        Value::Long(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::Double(number) => format!("{number:?}"),
        Value::Ref(None) | Value::Void => "null".into(),
        Value::Ref(Some(object)) => match Class::of_handle(object) {
            class if class == thread.runtime().registry().well_known().string => format!("{:?}", thread.string(object)),
            class => format!("instance of {}", source_name(class)),
        },
    }
}
