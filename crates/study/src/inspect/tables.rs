//! What virtual and interface calls on a class's instances run.

use minijvm_explain::terminal::{FAINT, PLAIN, Table};
use minijvm_linker::selection;
use minijvm_loader::{Class, Dispatch, Method};

use super::section;

pub(super) fn sections(class: Class) -> Vec<String> {
    if class.is_interface() {
        let own = rows(interface_entries(class).map(|(index, method)| (index, method, Some(method))));
        return Vec::from_iter(own.map(|table| section("itable layout in the classes that implement it", &table)));
    }
    let vtable = rows(virtual_entries(class)).map(|table| section("vtable", &table));
    let itables = class.all_interfaces().iter().filter_map(|&interface| {
        let entries = interface_entries(interface).map(|(index, method)| (index, method, selection(class, method)));
        Some(section(&format!("itable for {interface}"), &rows(entries)?))
    });
    vtable.into_iter().chain(itables).collect()
}

/// An index, the method that calls resolve to, and the one that they run.
type Entry = (u16, Method, Option<Method>);

fn virtual_entries(class: Class) -> impl Iterator<Item = Entry> {
    let declared = class.ancestry().flat_map(Class::methods).filter_map(|method| match method.dispatch() {
        Dispatch::Virtual(index) => Some((index, method)),
        _ => None,
    });
    let by_index: std::collections::BTreeMap<_, _> = declared.collect();
    by_index.into_iter().map(move |(index, method)| {
        (index, method, class.ty().virtual_method(index).or_else(|| selection(class, method)))
    })
}

fn interface_entries(interface: Class) -> impl Iterator<Item = (u16, Method)> {
    interface.methods().filter_map(|method| match method.dispatch() {
        Dispatch::Interface(index) => Some((index, method)),
        _ => None,
    })
}

fn rows(entries: impl Iterator<Item = Entry>) -> Option<Table> {
    let mut entries = entries.peekable();
    entries.peek()?;
    let mut table = Table::default();
    table.row(["index", "declared in", "method"].map(|heading| (FAINT, heading)));
    for (index, resolved, selected) in entries {
        let remark = match selected {
            Some(method) if method.is_abstract() => "abstract ",
            Some(method) if method.class().is_interface() => "default ",
            Some(_) => "",
            None => "unimplemented ",
        };
        let method = selected.unwrap_or(resolved);
        let signature = format!("{remark}{}", method.signature().in_java(None));
        table.row([format!("{index:>5}"), method.class().java_name(), signature].map(|cell| (PLAIN, cell)));
    }
    Some(table)
}
