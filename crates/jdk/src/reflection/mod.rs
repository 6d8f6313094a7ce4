//! The VM's classes and members as the objects that `java.lang.reflect` shows, and back.

pub(crate) mod annotations;
mod members;

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

pub(crate) use members::{
    field_annotations, field_object, field_of, field_type, is_trusted_final, method_object, method_of,
    parameter_objects, parameter_types, record_component_object,
};

use crate::fields::{JdkField, Object, classes, fields};
use crate::jdk;

classes! {
    CLASS = "java/lang/Class",
    pub(crate) OBJECT = "java/lang/Object",
    pub(crate) STRING = "java/lang/String",
}

fields! {
    "java/lang/Class" {
        NAME: Object = "name",
        pub(crate) CLASS_DATA: Object = "classData",
        PROTECTION_DOMAIN: Object = "protectionDomain",
        VM_PROTECTION_DOMAIN: Object = "vmProtectionDomain",
    }
}

/// The class that a `Class` argument stands for. Null throws.
pub(crate) fn class_argument(thread: &Thread, mirror: Option<Handle>) -> Result<Class> {
    thread.non_null(mirror).map(Class::from_mirror)
}

/// The class that `object` stands for, if it is a mirror.
pub(crate) fn mirrored_class(thread: &Thread, object: Handle) -> Option<Class> {
    (Class::of_handle(object) == thread.registry().well_known().class).then(|| Class::from_mirror(object))
}

/// An array of `element`, with an entry made from each item. The handles of `make` end once the entry is stored.
pub fn array_of<'t, T>(
    thread: &'t Thread,
    element: Class,
    items: impl IntoIterator<Item = T>,
    mut make: impl FnMut(&Thread, T) -> Result<Handle<'_>>,
) -> Result<Handle<'t>> {
    let items: Vec<T> = items.into_iter().collect();
    let array = thread.new_array(element.array_class(thread)?, items.len() as i32)?;
    for (index, item) in items.into_iter().enumerate() {
        let thread = &*thread.scope();
        thread.set_element(array, index, Some(make(thread, item)?));
    }
    Ok(array)
}

pub(crate) fn mirror_array(thread: &Thread, classes: impl IntoIterator<Item = Class>) -> Result<Handle<'_>> {
    array_of(thread, CLASS.get(thread)?, classes, |thread, class| Ok(class.mirror(thread.mutator())))
}

/// A `String[]`.
pub fn string_array(thread: &Thread, texts: impl IntoIterator<Item: AsRef<str>>) -> Result<Handle<'_>> {
    array_of(thread, STRING.get(thread)?, texts, |thread, text| thread.new_string(text.as_ref()))
}

pub(crate) fn optional_string<'t>(thread: &'t Thread, text: Option<&str>) -> Result<Option<Handle<'t>>> {
    text.map(|text| thread.intern_str(text)).transpose()
}

/// What `Class.getName` returns, which the mirror caches.
pub(crate) fn class_name(thread: &Thread, class: Class) -> Result<Handle<'_>> {
    let mirror = class.mirror(thread.mutator());
    if let Some(name) = NAME.object(thread, mirror) {
        return Ok(name);
    }
    let name = thread.intern_str(&class.java_name())?;
    NAME.set_object(mirror, name);
    Ok(name)
}

/// Where a mirror keeps its protection domain: in a field that the JDK declares, or else in one that the VM adds.
fn protection_domain_field() -> &'static JdkField<Object> {
    if jdk().capabilities.protection_domain_field { &PROTECTION_DOMAIN } else { &VM_PROTECTION_DOMAIN }
}

/// The `ProtectionDomain` of a class, or of an array's element.
pub fn protection_domain(thread: &Thread, class: Class) -> Option<Handle<'_>> {
    protection_domain_field().object(thread, class.element().mirror(thread.mutator()))
}

pub(crate) fn set_protection_domain(mirror: Handle, domain: Option<Handle>) {
    protection_domain_field().set_object(mirror, domain);
}

/// Whether `class` is a record (JLS 8.10).
pub(crate) fn is_record(class: Class) -> bool {
    class.is_final()
        && class.superclass().is_some_and(|superclass| superclass.name() == "java/lang/Record")
        && class.file().is_some_and(|file| file.record_components().is_some())
}
