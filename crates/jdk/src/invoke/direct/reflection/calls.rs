//! What the accessors' method handles would do. The first argument is the reflected member.
//! Each `unsafe fn` trusts that the others are those which the member's accessor passes.
//!
//! A value of the wrong type is passed to the JDK's own conversion, so that it throws what the handle would have.

use minijvm_classfile::{Kind, descriptor};
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Trigger, Value};
use minijvm_loader::{Class, Field};
use smallvec::{SmallVec, smallvec};

use crate::boxing::{self, wrapper_name};
use crate::fields::methods;
use crate::reflection::{class_argument, field_of, field_type, method_of, parameter_types};

methods! { "java/lang/Class" { CAST = "cast" "(Ljava/lang/Object;)Ljava/lang/Object;" } }

/// An accessor passes up to this many arguments one by one, and more in an array.
const SPREAD_ARGUMENTS: usize = 3;

type Values<'t> = SmallVec<[Value<'t>; 8]>;

/// Takes the method, the receiver and the arguments. The accessor has checked the receiver and the count.
pub(super) unsafe fn invoke<'t>(thread: &'t Thread, args: Args<'t>) -> Result<Value<'t>> {
    // SAFETY: the caller's promise.
    let (reflected, receiver) = unsafe { (thread.non_null(args.object(0))?, args.object(1)) };
    let method = method_of(thread, reflected)?;
    let mut values = if method.is_static() { Values::new() } else { smallvec![receiver.into()] };
    // SAFETY: the caller's promise.
    unsafe { convert_arguments(thread, reflected, args, 2, &mut values) }?;
    let result = if method.is_static() {
        // Another thread may have made the accessor while it was initializing the class.
        thread.initialize(method.class(), Trigger::Reflection)?;
        thread.call(method, &values)?
    } else {
        thread.call_virtual(method, &values)?
    };
    boxing::value_of(thread, Kind::of(descriptor::return_type(method.descriptor())), result)
}

/// Takes the constructor and the arguments.
pub(super) unsafe fn construct<'t>(thread: &'t Thread, args: Args<'t>) -> Result<Value<'t>> {
    // SAFETY: the caller's promise.
    let reflected = thread.non_null(unsafe { args.object(0) })?;
    let constructor = method_of(thread, reflected)?;
    let mut values = smallvec![Value::Void];
    // SAFETY: the caller's promise.
    unsafe { convert_arguments(thread, reflected, args, 1, &mut values) }?;
    values[0] = thread.instantiate(constructor.class(), Trigger::Reflection)?.into();
    thread.call(constructor, &values)?;
    Ok(values[0])
}

/// Takes the field and, unless it is static, its holder.
pub(super) unsafe fn get<'t>(thread: &'t Thread, args: Args<'t>) -> Result<Value<'t>> {
    // SAFETY: the caller's promise.
    let (field, holder) = unsafe { field_and_holder(thread, args) }?;
    Ok(match holder {
        Some(holder) => thread.get_field(holder, field),
        None => thread.get_static(field),
    })
}

/// Takes what `get` does, and then the value.
pub(super) unsafe fn set<'t>(thread: &'t Thread, args: Args<'t>) -> Result<Value<'t>> {
    // SAFETY: the caller's promise.
    let (field, holder) = unsafe { field_and_holder(thread, args) }?;
    let position = if holder.is_some() { 2 } else { 1 };
    // SAFETY: each kind of field has an accessor of its own, which passes a value of that kind.
    let (reflected, value) = unsafe { (args.object(0), args.value(position, field.kind())) };
    if let Value::Ref(object) = value {
        cast(thread, object, field_type(thread, thread.non_null(reflected)?)?)?;
    }
    match holder {
        Some(holder) => thread.set_field(holder, field, value),
        None => thread.set_static(field, value),
    }
    Ok(Value::Void)
}

unsafe fn field_and_holder<'t>(thread: &'t Thread, args: Args<'t>) -> Result<(Field, Option<Handle<'t>>)> {
    // SAFETY: the caller's promise.
    let field = field_of(thread, thread.non_null(unsafe { args.object(0) })?)?;
    if field.is_static() {
        return thread.initialize(field.class(), Trigger::Reflection).map(|()| (field, None));
    }
    // SAFETY: the caller's promise.
    let holder = unsafe { args.object(1) };
    cast(thread, holder, field.class())?;
    Ok((field, Some(thread.non_null(holder)?)))
}

/// Appends to `values` the arguments that begin at `first`, converted to the parameters' types.
///
/// Another thread may be writing the array of arguments, so each is read once, and that value is checked and passed.
unsafe fn convert_arguments<'t>(
    thread: &'t Thread,
    reflected: Handle,
    args: Args<'t>,
    first: usize,
    values: &mut Values<'t>,
) -> Result<()> {
    let types = parameter_types(thread, reflected)?;
    for index in 0..types.length() {
        // SAFETY: the caller's promise.
        let argument = unsafe {
            match types.length() {
                ..=SPREAD_ARGUMENTS => args.object(first + index),
                _ => thread.non_null(args.object(first))?.element(thread.mutator(), index),
            }
        };
        let parameter = class_argument(thread, types.element(thread.mutator(), index))?;
        values.push(match parameter.kind() {
            Kind::Reference => cast(thread, argument, parameter)?,
            primitive => unbox(thread, argument, primitive)?,
        });
    }
    Ok(())
}

fn cast<'t>(thread: &'t Thread, object: Option<Handle<'t>>, to: Class) -> Result<Value<'t>> {
    if object.is_none_or(|object| Class::of_handle(object).is_subtype_of(to)) {
        return Ok(object.into());
    }
    CAST.call(thread, &[to.mirror(thread.mutator()).into(), object.into()])
}

fn unbox<'t>(thread: &'t Thread, object: Option<Handle<'t>>, to: Kind) -> Result<Value<'t>> {
    let unboxed = object.and_then(|object| boxing::unbox(thread, object));
    if let Some(value) = unboxed.and_then(|(kind, value)| boxing::widen(value, kind, to)) {
        return Ok(value);
    }
    let name = wrapper_name(to).replace("java/lang/", "unbox");
    let descriptor = format!("(Ljava/lang/Object;Z){}", to.descriptor());
    thread.call_static("sun/invoke/util/ValueConversions", &name, &descriptor, &[object.into(), false.into()])
}
