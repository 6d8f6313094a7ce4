//! The members that a class declares, and the natives of `Executable` and `Field`.

use minijvm_classfile::Access;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

use crate::fields::{JdkClass, classes};
use crate::jdk;
use crate::reflection::{
    annotations, array_of, field_annotations, field_object, field_of, method_object, method_of, parameter_objects,
    record_component_object,
};
use crate::typed_natives::{Natives, natives};

pub(super) const EXECUTABLE: Natives = natives! {
    instance "getParameters0" "()[Ljava/lang/reflect/Parameter;" => parameter_objects,
    instance "getTypeAnnotationBytes0" "()[B" => method_type_annotations,
};

pub(super) const FIELD: Natives = natives! { instance "getTypeAnnotationBytes0" "()[B" => field_type_annotations };

classes! {
    FIELD_CLASS = "java/lang/reflect/Field",
    METHOD_CLASS = "java/lang/reflect/Method",
    CONSTRUCTOR_CLASS = "java/lang/reflect/Constructor",
    COMPONENT_CLASS = "java/lang/reflect/RecordComponent",
}

fn method_type_annotations<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Option<Handle<'t>>> {
    let method = method_of(thread, this)?.declaration();
    annotations::bytes(
        thread,
        method.revision,
        &method.file().member_attributes(method.member()),
        annotations::OF_TYPES,
    )
}

fn field_type_annotations<'t>(thread: &'t Thread, this: Handle<'t>) -> Result<Option<Handle<'t>>> {
    field_annotations(thread, field_of(thread, this)?, annotations::OF_TYPES)
}

/// Links the class, as HotSpot does before it shows members, and gives the flags that the caller asked for.
fn required_access(thread: &Thread, class: Class, public_only: bool) -> Result<Access> {
    if class.file().is_some() {
        minijvm_linker::link(thread, class)?;
    }
    Ok(if public_only { Access::PUBLIC } else { Access::empty() })
}

pub(super) fn fields(thread: &Thread, this: Class, public_only: bool) -> Result<Handle<'_>> {
    let required = required_access(thread, this, public_only)?;
    let hides_backtrace = this == thread.registry().well_known().throwable && !jdk().capabilities.shows_backtrace;
    let fields = this
        .fields()
        .filter(|field| field.access().contains(required) && !(hides_backtrace && field.name() == "backtrace"));
    array_of(thread, FIELD_CLASS.get(thread)?, fields, field_object)
}

pub(super) fn methods(thread: &Thread, this: Class, public_only: bool) -> Result<Handle<'_>> {
    executables(thread, this, public_only, &METHOD_CLASS, |name| !name.starts_with('<'))
}

pub(super) fn constructors(thread: &Thread, this: Class, public_only: bool) -> Result<Handle<'_>> {
    executables(thread, this, public_only, &CONSTRUCTOR_CLASS, |name| name == "<init>")
}

fn executables<'t>(
    thread: &'t Thread,
    class: Class,
    public_only: bool,
    element: &JdkClass,
    wanted: fn(&str) -> bool,
) -> Result<Handle<'t>> {
    let required = required_access(thread, class, public_only)?;
    let declared = class.methods_ever().filter(|method| !method.is_deleted());
    let methods = declared.filter(|method| method.access().contains(required) && wanted(method.name()));
    array_of(thread, element.get(thread)?, methods, method_object)
}

pub(super) fn record_components(thread: &Thread, this: Class) -> Result<Option<Handle<'_>>> {
    let Some(from) = this.revision() else { return Ok(None) };
    let Some(components) = from.file().record_components() else { return Ok(None) };
    array_of(thread, COMPONENT_CLASS.get(thread)?, components, |thread, it| record_component_object(thread, from, it))
        .map(Some)
}
