//! `Method`, `Constructor`, `Field`, `Parameter` and `RecordComponent` objects. The first three lead back to the
//! VM's member through `clazz` and `slot`.

use minijvm_classfile::{Constant, RecordComponent, descriptor};
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_loader::{Class, Field, Method, Revision, errors};

use super::{annotations, array_of, is_record, mirror_array, optional_string};
use crate::fields::{JdkClass, JdkField, Object, classes, fields, methods};

/// What `Method` and `Constructor` each declare for themselves.
struct Executable {
    class: JdkClass,
    declaring_class: JdkField<Object>,
    slot: JdkField<i32>,
    modifiers: JdkField<i32>,
    parameter_types: JdkField<Object>,
    exception_types: JdkField<Object>,
    signature: JdkField<Object>,
    annotations: JdkField<Object>,
    parameter_annotations: JdkField<Object>,
}

const fn executable(class: &'static str) -> Executable {
    Executable {
        class: JdkClass::new(class),
        declaring_class: JdkField::new(class, "clazz"),
        slot: JdkField::new(class, "slot"),
        modifiers: JdkField::new(class, "modifiers"),
        parameter_types: JdkField::new(class, "parameterTypes"),
        exception_types: JdkField::new(class, "exceptionTypes"),
        signature: JdkField::new(class, "signature"),
        annotations: JdkField::new(class, "annotations"),
        parameter_annotations: JdkField::new(class, "parameterAnnotations"),
    }
}

static METHOD: Executable = executable("java/lang/reflect/Method");
static CONSTRUCTOR: Executable = executable("java/lang/reflect/Constructor");

classes! {
    FIELD = "java/lang/reflect/Field",
    PARAMETER = "java/lang/reflect/Parameter",
    COMPONENT = "java/lang/reflect/RecordComponent",
}

fields! {
    "java/lang/reflect/Method" {
        METHOD_NAME: Object = "name",
        RETURN_TYPE: Object = "returnType",
        ANNOTATION_DEFAULT: Object = "annotationDefault",
    }
    "java/lang/reflect/Field" {
        FIELD_CLASS: Object = "clazz",
        FIELD_SLOT: i32 = "slot",
        FIELD_NAME: Object = "name",
        FIELD_TYPE: Object = "type",
        FIELD_MODIFIERS: i32 = "modifiers",
        FIELD_TRUSTED_FINAL: u8 = "trustedFinal",
        FIELD_SIGNATURE: Object = "signature",
        FIELD_ANNOTATIONS: Object = "annotations",
    }
    "java/lang/reflect/RecordComponent" {
        COMPONENT_CLASS: Object = "clazz",
        COMPONENT_NAME: Object = "name",
        COMPONENT_TYPE: Object = "type",
        COMPONENT_ACCESSOR: Object = "accessor",
        COMPONENT_SIGNATURE: Object = "signature",
        COMPONENT_ANNOTATIONS: Object = "annotations",
        COMPONENT_TYPE_ANNOTATIONS: Object = "typeAnnotations",
    }
}

methods! {
    "java/lang/reflect/Parameter" { NEW_PARAMETER = "<init>" "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V" }
}

/// A new `Method`, or `Constructor` for `<init>`.
pub(crate) fn method_object(thread: &Thread, method: Method) -> Result<Handle<'_>> {
    let declaration = method.declaration();
    let (class, file, member) = (method.class(), declaration.file(), declaration.member());
    let load = |descriptor| class.load_descriptor(thread, descriptor);
    let attribute = |name| annotations::bytes(thread, declaration.revision, &file.member_attributes(member), name);
    let layout = if method.is_constructor() { &CONSTRUCTOR } else { &METHOD };

    let parameters = descriptor::parameters(method.descriptor()).map(load).collect::<Result<Vec<_>>>()?;
    let return_type = load(descriptor::return_type(method.descriptor()))?;
    let exceptions = file.exceptions(member).filter_map(|index| file.pool().class_name(index));
    let exceptions = exceptions.map(|name| class.load_named(thread, name)).collect::<Result<Vec<_>>>()?;

    let object = layout.class.allocate(thread)?;
    layout.declaring_class.set_object(object, class.mirror(thread.mutator()));
    layout.slot.set(object, method.slot() as i32);
    layout.modifiers.set(object, i32::from(method.access().bits()));
    layout.parameter_types.set_object(object, mirror_array(thread, parameters)?);
    layout.exception_types.set_object(object, mirror_array(thread, exceptions)?);
    layout.signature.set_object(object, optional_string(thread, file.member_signature(member))?);
    layout.annotations.set_object(object, attribute(annotations::DECLARED)?);
    layout.parameter_annotations.set_object(object, attribute(annotations::OF_PARAMETERS)?);
    if !method.is_constructor() {
        METHOD_NAME.set_object(object, thread.intern_str(method.name())?);
        RETURN_TYPE.set_object(object, return_type.mirror(thread.mutator()));
        ANNOTATION_DEFAULT.set_object(object, attribute(annotations::DEFAULT_VALUE)?);
    }
    Ok(object)
}

fn layout_of(executable: Handle) -> &'static Executable {
    if Class::of_handle(executable).name() == "java/lang/reflect/Method" { &METHOD } else { &CONSTRUCTOR }
}

/// The method behind a `Method` or `Constructor`.
pub(crate) fn method_of(thread: &Thread, executable: Handle) -> Result<Method> {
    let layout = layout_of(executable);
    member_of(thread, executable, &layout.declaring_class, &layout.slot, Class::method_at)
}

pub(crate) fn field_of(thread: &Thread, field: Handle) -> Result<Field> {
    member_of(thread, field, &FIELD_CLASS, &FIELD_SLOT, Class::field_at)
}

/// The type that a `Field` already holds.
pub(crate) fn field_type(thread: &Thread, field: Handle) -> Result<Class> {
    super::class_argument(thread, FIELD_TYPE.object(thread, field))
}

fn member_of<T>(
    thread: &Thread,
    object: Handle,
    class: &JdkField<Object>,
    slot: &JdkField<i32>,
    member_at: fn(Class, usize) -> Option<T>,
) -> Result<T> {
    let member = class
        .object(thread, object)
        .and_then(|mirror| member_at(Class::from_mirror(mirror), slot.get(object) as usize));
    member.ok_or_else(|| thread.throw("java/lang/InternalError", "the reflection object names no member"))
}

/// The `Class[]` that a `Method` or `Constructor` already holds.
pub(crate) fn parameter_types<'t>(thread: &'t Thread, executable: Handle) -> Result<Handle<'t>> {
    thread.non_null(layout_of(executable).parameter_types.object(thread, executable))
}

pub(crate) fn field_object(thread: &Thread, field: Field) -> Result<Handle<'_>> {
    let class = field.class();
    let field_type = class.load_descriptor(thread, field.descriptor())?;
    let object = FIELD.allocate(thread)?;
    FIELD_CLASS.set_object(object, class.mirror(thread.mutator()));
    FIELD_SLOT.set(object, field.slot() as i32);
    FIELD_NAME.set_object(object, thread.intern_str(field.name())?);
    FIELD_TYPE.set_object(object, field_type.mirror(thread.mutator()));
    FIELD_MODIFIERS.set(object, i32::from(field.access().bits()));
    FIELD_TRUSTED_FINAL.set(object, u8::from(is_trusted_final(field)));
    let (file, member) = field.declaration();
    FIELD_SIGNATURE.set_object(object, optional_string(thread, file.member_signature(member))?);
    FIELD_ANNOTATIONS.set_object(object, field_annotations(thread, field, annotations::DECLARED)?);
    Ok(object)
}

pub(crate) fn field_annotations<'t>(thread: &'t Thread, field: Field, name: &str) -> Result<Option<Handle<'t>>> {
    let Some(revision) = field.class().revision() else { return Ok(None) };
    let (file, member) = field.declaration();
    annotations::bytes(thread, revision, &file.member_attributes(member), name)
}

/// Whether not even `setAccessible` lets reflection write `field`.
pub(crate) fn is_trusted_final(field: Field) -> bool {
    field.is_final() && (field.is_static() || field.class().is_hidden() || is_record(field.class()))
}

/// The `Parameter[]` of a method that has a `MethodParameters` attribute.
pub(crate) fn parameter_objects<'t>(thread: &'t Thread, executable: Handle<'t>) -> Result<Option<Handle<'t>>> {
    let method = method_of(thread, executable)?;
    let pool = method.file().pool();
    let Some(parameters) = method.file().method_parameters(method.member()) else { return Ok(None) };
    let array =
        array_of(thread, PARAMETER.get(thread)?, parameters.iter().zip(0..), |thread, (parameter, position)| {
            let index = parameter.name_index;
            if index != 0 && pool.get(index) != Some(Constant::Utf8) {
                let in_bounds = usize::from(index) < pool.len();
                let problem =
                    if in_bounds { "Wrong type at constant pool index" } else { "Constant pool index out of bounds" };
                return Err(thread.throw(errors::ILLEGAL_ARGUMENT, problem));
            }
            let name = optional_string(thread, pool.utf8(index))?;
            let flags = Value::Int(parameter.flags.into());
            NEW_PARAMETER.construct(thread, &[name.into(), flags, executable.into(), Value::Int(position)])
        });
    array.map(Some)
}

pub(crate) fn record_component_object<'t>(
    thread: &'t Thread,
    revision: Revision,
    component: RecordComponent,
) -> Result<Handle<'t>> {
    let class = revision.class();
    let RecordComponent { name, descriptor, attributes } = component;
    let component_type = class.load_descriptor(thread, descriptor)?;
    let accessor = class.declared_method(name, &format!("(){descriptor}"));
    let object = COMPONENT.allocate(thread)?;
    COMPONENT_CLASS.set_object(object, class.mirror(thread.mutator()));
    COMPONENT_NAME.set_object(object, thread.intern_str(name)?);
    COMPONENT_TYPE.set_object(object, component_type.mirror(thread.mutator()));
    COMPONENT_ACCESSOR.set_object(object, accessor.map(|method| method_object(thread, method)).transpose()?);
    COMPONENT_SIGNATURE.set_object(object, optional_string(thread, attributes.signature())?);
    let attribute = |name| annotations::bytes(thread, revision, &attributes, name);
    COMPONENT_ANNOTATIONS.set_object(object, attribute(annotations::DECLARED)?);
    COMPONENT_TYPE_ANNOTATIONS.set_object(object, attribute(annotations::OF_TYPES)?);
    Ok(object)
}
