//! The natives of `Class` that relate it to others by attribute: inner classes, nests and sealing.

use minijvm_classfile::InnerClass;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_linker::resolve_class;
use minijvm_loader::{Class, Revision, errors};

use crate::fields::fields;
use crate::reflection::{OBJECT, mirror_array, optional_string};
use crate::throwables;

fields! {
    // Null until it is asked for, and the mirror itself if there is none.
    "java/lang/Class" { DECLARING_CLASS: Object = "vmDeclaringClass" }
}

/// Whether entry `index` of the pool of `from` is `class`. The name is compared first, so nothing else is loaded.
fn refers_to(thread: &Thread, from: Revision, index: u16, class: Class) -> Result<bool> {
    // A hidden class knows itself by the name in its file.
    let is_own_entry = from.class() == class && from.file().this_index() == index;
    let is_namesake = from.pool().class_name(index) == Some(class.name());
    Ok(is_own_entry || is_namesake && resolve_class(thread, from, index)? == class)
}

/// The entry that the `InnerClasses` of `from` has for `class`.
fn entry_for<'r>(thread: &Thread, from: &'r Revision, class: Class) -> Result<Option<InnerClass<'r>>> {
    for entry in from.file().inner_classes() {
        if refers_to(thread, *from, entry.inner, class)? {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

/// Whether `outer` lists `inner` too, and as its own member if `inner` says that it is one.
fn agrees(thread: &Thread, outer: Class, inner: Class, is_member: bool) -> Result<bool> {
    let Some(from) = outer.revision() else { return Ok(false) };
    match entry_for(thread, &from, inner)? {
        Some(InnerClass { outer: Some(index), .. }) if is_member => refers_to(thread, from, index, outer),
        entry => Ok(entry.is_some() && !is_member),
    }
}

pub(super) fn declared_classes(thread: &Thread, class: Class) -> Result<Handle<'_>> {
    let mut members = Vec::new();
    if let Some(from) = class.revision() {
        for entry in from.file().inner_classes() {
            if entry.outer.map_or(Ok(false), |outer| refers_to(thread, from, outer, class))? {
                members.push(resolve_class(thread, from, entry.inner)?);
            }
        }
    }
    mirror_array(thread, members)
}

/// Finding it takes a search of two tables, so the mirror keeps the answer for the class's first file.
pub(super) fn declaring_class<'t>(thread: &'t Thread, mirror: Handle<'t>) -> Result<Option<Handle<'t>>> {
    let class = Class::from_mirror(mirror);
    let Some(from) = class.revision() else { return Ok(None) };
    if let Some(known) = DECLARING_CLASS.object(thread, mirror).filter(|_| from.is_first()) {
        return Ok(Some(known).filter(|known| !known.same(mirror)));
    }
    let found = find_declaring_class(thread, from, class)?.map(|outer| outer.mirror(thread.mutator()));
    if from.is_first() && found.is_none_or(|found| !found.same(mirror)) {
        DECLARING_CLASS.set_object(mirror, found.unwrap_or(mirror));
    }
    Ok(found)
}

fn find_declaring_class(thread: &Thread, from: Revision, class: Class) -> Result<Option<Class>> {
    let Some(entry) = entry_for(thread, &from, class)? else { return Ok(None) };
    let enclosing = entry.outer.or_else(|| Some(from.file().enclosing_method()?.class));
    let Some(outer) = enclosing.map(|index| resolve_class(thread, from, index)).transpose()? else {
        return Ok(None);
    };
    if !agrees(thread, outer, class, entry.outer.is_some())? {
        let message = format!("{outer} and {class} disagree on InnerClasses attribute");
        return Err(thread.throw(errors::INCOMPATIBLE_CHANGE, &message));
    }
    Ok(entry.outer.and(Some(outer)))
}

pub(super) fn simple_name(thread: &Thread, class: Class) -> Result<Option<Handle<'_>>> {
    let Some(from) = class.revision() else { return Ok(None) };
    optional_string(thread, entry_for(thread, &from, class)?.and_then(|entry| entry.name))
}

/// The enclosing class, and the enclosing method's name and descriptor.
pub(super) fn enclosing_method(thread: &Thread, class: Class) -> Result<Option<Handle<'_>>> {
    let Some(from) = class.revision() else { return Ok(None) };
    let Some(enclosing) = from.file().enclosing_method() else { return Ok(None) };
    let outer = resolve_class(thread, from, enclosing.class)?.mirror(thread.mutator());
    let (name, descriptor) = enclosing.method.unzip();
    let parts = [Some(outer), optional_string(thread, name)?, optional_string(thread, descriptor)?];
    thread.new_object_array(OBJECT.get(thread)?, &parts).map(Some)
}

pub(super) fn nest_host(thread: &Thread, class: Class) -> Result<Class> {
    minijvm_linker::nest_host(thread, class)
}

pub(super) fn nest_members(thread: &Thread, class: Class) -> Result<Handle<'_>> {
    let host = minijvm_linker::nest_host(thread, class)?;
    let mut members = vec![host];
    let listed = host.revision().map(|from| resolvable(thread, from, from.file().nest_members())).transpose()?;
    for member in listed.unwrap_or_default() {
        if minijvm_linker::nest_host(thread, member)? == host {
            members.push(member);
        }
    }
    mirror_array(thread, members)
}

pub(super) fn permitted_subclasses(thread: &Thread, class: Class) -> Result<Option<Handle<'_>>> {
    let Some(from) = class.revision() else { return Ok(None) };
    let Some(permitted) = from.file().permitted_subclasses() else { return Ok(None) };
    mirror_array(thread, resolvable(thread, from, permitted)?).map(Some)
}

/// The classes at these pool indexes, less those that cannot be resolved.
fn resolvable(thread: &Thread, from: Revision, indexes: impl Iterator<Item = u16>) -> Result<Vec<Class>> {
    let mut classes = Vec::new();
    for index in indexes {
        match resolve_class(thread, from, index) {
            Ok(class) if class.file().is_some() => classes.push(class),
            Ok(_) => {}
            Err(thrown) if throwables::is_pending(thread, "java/lang/VirtualMachineError") => return Err(thrown),
            Err(_) => _ = thread.take_exception(),
        }
    }
    Ok(classes)
}
