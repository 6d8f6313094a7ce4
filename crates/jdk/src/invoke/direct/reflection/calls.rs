//! What the accessors' method handles would do. The first argument is the reflected member.
//!
//! A value of the wrong type is passed to the JDK's own conversion, so that it throws what the handle would have.

use minijvm_classfile::{Kind, descriptor};
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Trigger, Value};
use minijvm_loader::{Class, Field};
use smallvec::{SmallVec, smallvec};

use crate::boxing::{self, wrapper_name};
use crate::fields::methods;
use crate::reflection::{class_argument, field_of, field_type, instantiate, method_of, parameter_types};

methods! { "java/lang/Class" { CAST = "cast" "(Ljava/lang/Object;)Ljava/lang/Object;" } }

/// An accessor passes up to this many arguments one by one, and more in an array.
const SPREAD_ARGUMENTS: usize = 3;

type Values = SmallVec<[Value; 8]>;

/// Takes the method, the receiver and the arguments. The accessor has checked the receiver and the count.
pub(super) fn invoke(thread: &Thread, args: Args) -> Result<Value> {
    let method = method_of(thread, args.this())?;
    let result = if method.is_static() {
        let values = convert_arguments(thread, args, 2, Values::new())?;
        // Another thread may have made the accessor while it was initializing the class.
        thread.initialize(method.class(), Trigger::Reflection)?;
        thread.call(method, &values)?
    } else {
        thread.call_virtual(method, &convert_arguments(thread, args, 2, smallvec![args.object(1).into()])?)?
    };
    boxing::value_of(thread, Kind::of(descriptor::return_type(method.descriptor())), result)
}

/// Takes the constructor and the arguments.
pub(super) fn construct(thread: &Thread, args: Args) -> Result<Value> {
    let constructor = method_of(thread, args.this())?;
    let mut values = convert_arguments(thread, args, 1, smallvec![Value::Void])?;
    values[0] = instantiate(thread, constructor.class(), Trigger::Reflection)?.into();
    thread.call(constructor, &values)?;
    Ok(values[0])
}

/// Takes the field and, unless it is static, its holder.
pub(super) fn get(thread: &Thread, args: Args) -> Result<Value> {
    let field = field_of(thread, args.this())?;
    Ok(match holder(thread, field, args)? {
        Some(holder) => thread.get_field(holder, field),
        None => thread.get_static(field),
    })
}

/// Takes what `get` does, and then the value.
pub(super) fn set(thread: &Thread, args: Args) -> Result<Value> {
    let field = field_of(thread, args.this())?;
    let holder = holder(thread, field, args)?;
    let value = args.value(1 + usize::from(holder.is_some()), field.kind());
    if let Value::Ref(object) = value {
        cast(thread, object, field_type(thread, args.this())?)?;
    }
    match holder {
        Some(holder) => thread.set_field(holder, field, value),
        None => thread.set_static(field, value),
    }
    Ok(Value::Void)
}

fn holder(thread: &Thread, field: Field, args: Args) -> Result<Option<Handle>> {
    if field.is_static() {
        return thread.initialize(field.class(), Trigger::Reflection).map(|()| None);
    }
    cast(thread, args.object(1), field.class())?;
    thread.non_null(args.object(1)).map(Some)
}

/// Appends to `values` the arguments that begin at `first`, converted to the parameters' types.
fn convert_arguments(thread: &Thread, args: Args, first: usize, mut values: Values) -> Result<Values> {
    let types = parameter_types(thread, args.this())?;
    for index in 0..types.length() {
        let argument = match types.length() {
            ..=SPREAD_ARGUMENTS => args.object(first + index),
            _ => element(thread, args.object(first), index)?,
        };
        let parameter = class_argument(thread, types.element(thread.mutator(), index))?;
        values.push(match parameter.kind() {
            Kind::Reference => cast(thread, argument, parameter)?,
            primitive => unbox(thread, argument, primitive)?,
        });
    }
    Ok(values)
}

fn element(thread: &Thread, array: Option<Handle>, index: usize) -> Result<Option<Handle>> {
    Ok(thread.non_null(array)?.element(thread.mutator(), index))
}

fn cast(thread: &Thread, object: Option<Handle>, to: Class) -> Result<Value> {
    if object.is_none_or(|object| Class::of_handle(object).is_subtype_of(to)) {
        return Ok(object.into());
    }
    CAST.call(thread, &[to.mirror(thread.mutator()).into(), object.into()])
}

fn unbox(thread: &Thread, object: Option<Handle>, to: Kind) -> Result<Value> {
    let unboxed = object.and_then(|object| boxing::unbox(thread, object));
    if let Some(value) = unboxed.and_then(|(kind, value)| boxing::widen(value, kind, to)) {
        return Ok(value);
    }
    let (name, descriptor) =
        (wrapper_name(to).replace("java/lang/", "unbox"), format!("(Ljava/lang/Object;Z){}", to.descriptor()));
    thread.call_static("sun/invoke/util/ValueConversions", &name, &descriptor, &[object.into(), false.into()])
}
