//! The members that a class declares, and the natives of `Executable` and `Field`.

use minijvm_classfile::{Access, ClassFile};
use minijvm_interpreter::{Args, Result, Thread, Value};

use super::Natives;
use super::class::this;
use crate::fields::{JdkClass, classes};
use crate::reflection::{
    array_of, field_object, field_of, method_object, method_of, parameter_objects, record_component_object,
    type_annotations,
};

pub(super) const EXECUTABLE: Natives = &[
    ("getParameters0", "()[Ljava/lang/reflect/Parameter;", |t, a| Ok(parameter_objects(t, a.this())?.into())),
    ("getTypeAnnotationBytes0", "()[B", |t, a| {
        let method = method_of(t, a.this())?;
        Ok(type_annotations(t, Some(method.file().member_attributes(method.member())))?.into())
    }),
];

pub(super) const FIELD: Natives = &[("getTypeAnnotationBytes0", "()[B", |t, a| {
    let field = field_of(t, a.this())?;
    Ok(type_annotations(t, field.class().file().map(|file| file.member_attributes(field.member())))?.into())
})];

classes! {
    FIELD_CLASS = "java/lang/reflect/Field",
    METHOD_CLASS = "java/lang/reflect/Method",
    CONSTRUCTOR_CLASS = "java/lang/reflect/Constructor",
    COMPONENT_CLASS = "java/lang/reflect/RecordComponent",
}

/// Links the class, as HotSpot does before it shows members, and gives the flags that the caller asked for.
fn required_access(thread: &Thread, args: Args) -> Result<Access> {
    if this(args).file().is_some() {
        minijvm_linker::link(thread, this(args))?;
    }
    Ok(if args.boolean(1) { Access::PUBLIC } else { Access::empty() })
}

pub(super) fn fields(thread: &Thread, args: Args) -> Result<Value> {
    let required = required_access(thread, args)?;
    let fields = this(args).fields().filter(|field| field.access().contains(required));
    Ok(array_of(thread, FIELD_CLASS.get(thread)?, fields, |field| field_object(thread, field))?.into())
}

pub(super) fn methods(thread: &Thread, args: Args) -> Result<Value> {
    executables(thread, args, &METHOD_CLASS, |name| !name.starts_with('<'))
}

pub(super) fn constructors(thread: &Thread, args: Args) -> Result<Value> {
    executables(thread, args, &CONSTRUCTOR_CLASS, |name| name == "<init>")
}

fn executables(thread: &Thread, args: Args, element: &JdkClass, wanted: fn(&str) -> bool) -> Result<Value> {
    let required = required_access(thread, args)?;
    let methods = this(args).methods().filter(|method| method.access().contains(required) && wanted(method.name()));
    Ok(array_of(thread, element.get(thread)?, methods, |method| method_object(thread, method))?.into())
}

pub(super) fn record_components(thread: &Thread, args: Args) -> Result<Value> {
    let class = this(args);
    let Some(components) = class.file().and_then(ClassFile::record_components) else { return Ok(Value::Ref(None)) };
    let make = |component| record_component_object(thread, class, component);
    Ok(array_of(thread, COMPONENT_CLASS.get(thread)?, components, make)?.into())
}
