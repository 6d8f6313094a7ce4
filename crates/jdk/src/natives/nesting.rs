//! The natives of `Class` that relate it to others by attribute: inner classes, nests and sealing.

use minijvm_classfile::{ClassFile, InnerClass};
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_linker::resolve_class;
use minijvm_loader::{Class, errors};

use crate::reflection::{OBJECT, mirror_array, optional_string};
use crate::throwables;

fn inner_classes(class: &Class) -> impl Iterator<Item = InnerClass<'_>> {
    class.file().into_iter().flat_map(ClassFile::inner_classes)
}

/// Whether entry `index` of the pool of `from` is `class`. The name is compared first, so nothing else is loaded.
fn refers_to(thread: &Thread, from: Class, index: u16, class: Class) -> Result<bool> {
    // A hidden class knows itself by the name in its file.
    let name = from.file().and_then(|file| file.pool().class_name(index));
    let is_own_entry = from == class && from.file().is_some_and(|file| file.this_index() == index);
    Ok(is_own_entry || name == Some(class.name()) && resolve_class(thread, from, index)? == class)
}

/// The entry that the `InnerClasses` of `from` has for `class`.
fn entry_for<'c>(thread: &Thread, from: &'c Class, class: Class) -> Result<Option<InnerClass<'c>>> {
    for entry in inner_classes(from) {
        if refers_to(thread, *from, entry.inner, class)? {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

/// Throws unless `outer` lists `inner` too, and as its own member if `inner` says that it is one.
fn check_agreement(thread: &Thread, outer: Class, inner: Class, is_member: bool) -> Result<()> {
    let agrees = match entry_for(thread, &outer, inner)? {
        Some(InnerClass { outer: Some(index), .. }) if is_member => refers_to(thread, outer, index, outer)?,
        entry => entry.is_some() && !is_member,
    };
    if agrees {
        return Ok(());
    }
    let message = format!("{} and {} disagree on InnerClasses attribute", outer.java_name(), inner.java_name());
    Err(thread.throw(errors::INCOMPATIBLE_CHANGE, &message))
}

pub(super) fn declared_classes(thread: &Thread, class: Class) -> Result<Handle<'_>> {
    let mut members = Vec::new();
    for entry in inner_classes(&class) {
        if entry.outer.map_or(Ok(false), |outer| refers_to(thread, class, outer, class))? {
            members.push(resolve_class(thread, class, entry.inner)?);
        }
    }
    mirror_array(thread, members)
}

pub(super) fn declaring_class(thread: &Thread, class: Class) -> Result<Option<Class>> {
    let Some(entry) = entry_for(thread, &class, class)? else { return Ok(None) };
    let enclosing = entry.outer.or_else(|| Some(class.file()?.enclosing_method()?.class));
    let Some(outer) = enclosing.map(|index| resolve_class(thread, class, index)).transpose()? else {
        return Ok(None);
    };
    check_agreement(thread, outer, class, entry.outer.is_some())?;
    Ok(entry.outer.and(Some(outer)))
}

pub(super) fn simple_name(thread: &Thread, class: Class) -> Result<Option<Handle<'_>>> {
    optional_string(thread, entry_for(thread, &class, class)?.and_then(|entry| entry.name))
}

/// The enclosing class, and the enclosing method's name and descriptor.
pub(super) fn enclosing_method(thread: &Thread, class: Class) -> Result<Option<Handle<'_>>> {
    let Some(enclosing) = class.file().and_then(ClassFile::enclosing_method) else { return Ok(None) };
    let outer = resolve_class(thread, class, enclosing.class)?.mirror(thread.mutator());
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
    for member in resolvable(thread, host, host.file().into_iter().flat_map(ClassFile::nest_members))? {
        if minijvm_linker::nest_host(thread, member)? == host {
            members.push(member);
        }
    }
    mirror_array(thread, members)
}

pub(super) fn permitted_subclasses(thread: &Thread, class: Class) -> Result<Option<Handle<'_>>> {
    let Some(permitted) = class.file().and_then(ClassFile::permitted_subclasses) else { return Ok(None) };
    mirror_array(thread, resolvable(thread, class, permitted)?).map(Some)
}

/// The classes at these pool indexes, less those that cannot be resolved.
fn resolvable(thread: &Thread, from: Class, indexes: impl Iterator<Item = u16>) -> Result<Vec<Class>> {
    let mut classes = Vec::new();
    for index in indexes {
        match resolve_class(thread, from, index) {
            Ok(class) => classes.extend(class.file().map(|_| class)),
            Err(thrown) if throwables::is_pending(thread, "java/lang/VirtualMachineError") => return Err(thrown),
            Err(_) => _ = thread.take_exception(),
        }
    }
    Ok(classes)
}
