//! `java.lang.reflect.Array`.

use minijvm_classfile::Kind::{self, Boolean, Byte, Char, Double, Float, Int, Long, Reference, Short};
use minijvm_heap::{ELEMENTS_OFFSET, Handle};
use minijvm_interpreter::{Args, Result, Thread, Thrown, Value};
use minijvm_loader::{Class, errors, size_of_kind};

use super::Natives;
use crate::boxing::{boxed, unbox, widen};
use crate::reflection::class_argument;

pub(super) const NATIVES: Natives = &[
    ("getLength", "(Ljava/lang/Object;)I", |t, a| Ok(Value::Int(array_argument(t, a)?.0.length() as i32))),
    ("newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", new_array),
    ("multiNewArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;", multi_new_array),
    ("get", "(Ljava/lang/Object;I)Ljava/lang/Object;", get_boxed),
    ("getBoolean", "(Ljava/lang/Object;I)Z", |t, a| get(t, a, Boolean)),
    ("getByte", "(Ljava/lang/Object;I)B", |t, a| get(t, a, Byte)),
    ("getChar", "(Ljava/lang/Object;I)C", |t, a| get(t, a, Char)),
    ("getShort", "(Ljava/lang/Object;I)S", |t, a| get(t, a, Short)),
    ("getInt", "(Ljava/lang/Object;I)I", |t, a| get(t, a, Int)),
    ("getLong", "(Ljava/lang/Object;I)J", |t, a| get(t, a, Long)),
    ("getFloat", "(Ljava/lang/Object;I)F", |t, a| get(t, a, Float)),
    ("getDouble", "(Ljava/lang/Object;I)D", |t, a| get(t, a, Double)),
    ("set", "(Ljava/lang/Object;ILjava/lang/Object;)V", set_boxed),
    ("setBoolean", "(Ljava/lang/Object;IZ)V", |t, a| set(t, a, Boolean)),
    ("setByte", "(Ljava/lang/Object;IB)V", |t, a| set(t, a, Byte)),
    ("setChar", "(Ljava/lang/Object;IC)V", |t, a| set(t, a, Char)),
    ("setShort", "(Ljava/lang/Object;IS)V", |t, a| set(t, a, Short)),
    ("setInt", "(Ljava/lang/Object;II)V", |t, a| set(t, a, Int)),
    ("setLong", "(Ljava/lang/Object;IJ)V", |t, a| set(t, a, Long)),
    ("setFloat", "(Ljava/lang/Object;IF)V", |t, a| set(t, a, Float)),
    ("setDouble", "(Ljava/lang/Object;ID)V", |t, a| set(t, a, Double)),
];

/// JVMS 4.4.1.
const MAX_DIMENSIONS: usize = 255;

fn illegal(thread: &Thread, message: &str) -> Thrown {
    thread.throw(errors::ILLEGAL_ARGUMENT, message)
}

/// The first argument, and its component type.
fn array_argument(thread: &Thread, args: Args) -> Result<(Handle, Class)> {
    let array = thread.non_null(args.object(0))?;
    let component = Class::of_handle(array).component().ok_or_else(|| illegal(thread, "Argument is not an array"))?;
    Ok((array, component))
}

fn primitive_array_argument(thread: &Thread, args: Args) -> Result<(Handle, Kind)> {
    match array_argument(thread, args)? {
        (array, component) if component.is_primitive() => Ok((array, component.kind())),
        _ => Err(illegal(thread, "Argument is not an array of primitive type")),
    }
}

/// The offset of the element that the second argument names.
fn element_offset(thread: &Thread, args: Args, array: Handle, kind: Kind) -> Result<usize> {
    match usize::try_from(args.int(1)) {
        Ok(index) if index < array.length() => Ok(ELEMENTS_OFFSET + index * size_of_kind(kind)),
        _ => Err(thread.throw("java/lang/ArrayIndexOutOfBoundsException", "")),
    }
}

fn convert(thread: &Thread, value: Value, from: Kind, to: Kind) -> Result<Value> {
    widen(value, from, to).ok_or_else(|| illegal(thread, "argument type mismatch"))
}

fn get(thread: &Thread, args: Args, wanted: Kind) -> Result<Value> {
    let (array, kind) = primitive_array_argument(thread, args)?;
    let value = thread.load(array, element_offset(thread, args, array, kind)?, kind);
    convert(thread, value, kind, wanted)
}

fn get_boxed(thread: &Thread, args: Args) -> Result<Value> {
    let (array, component) = array_argument(thread, args)?;
    let kind = component.kind();
    let value = thread.load(array, element_offset(thread, args, array, kind)?, kind);
    Ok(boxed(thread, kind, value)?.into())
}

fn set(thread: &Thread, args: Args, given: Kind) -> Result<Value> {
    let (array, kind) = primitive_array_argument(thread, args)?;
    let offset = element_offset(thread, args, array, kind)?;
    thread.store(array, offset, kind, convert(thread, args.value(2, given), given, kind)?);
    Ok(Value::Void)
}

fn set_boxed(thread: &Thread, args: Args) -> Result<Value> {
    let (array, component) = array_argument(thread, args)?;
    let (kind, object) = (component.kind(), args.object(2));
    let (given, value) = match object {
        _ if kind == Reference => (Reference, object.into()),
        Some(object) => unbox(thread, object).unwrap_or((Reference, object.into())),
        None => return Err(illegal(thread, "")),
    };
    let offset = element_offset(thread, args, array, kind)?;
    if kind == Reference && object.is_some_and(|object| !Class::of_handle(object).is_subtype_of(component)) {
        return Err(illegal(thread, "array element type mismatch"));
    }
    thread.store(array, offset, kind, convert(thread, value, given, kind)?);
    Ok(Value::Void)
}

/// The class that has as many more dimensions than `component` as there are lengths.
fn array_class(thread: &Thread, component: Class, lengths: &[i32]) -> Result<Class> {
    if let Some(negative) = lengths.iter().find(|&&length| length < 0) {
        return Err(thread.throw("java/lang/NegativeArraySizeException", &negative.to_string()));
    }
    let dimensions = component.name().bytes().take_while(|&byte| byte == b'[').count() + lengths.len();
    if component.kind() == Kind::Void || dimensions > MAX_DIMENSIONS {
        return Err(illegal(thread, ""));
    }
    lengths.iter().try_fold(component, |class, _| class.array_class(thread))
}

fn new_array(thread: &Thread, args: Args) -> Result<Value> {
    let class = array_class(thread, class_argument(thread, args.object(0))?, &[args.int(1)])?;
    Ok(thread.new_array(class, args.int(1))?.into())
}

fn multi_new_array(thread: &Thread, args: Args) -> Result<Value> {
    let component = class_argument(thread, args.object(0))?;
    let lengths: Vec<i32> = thread.non_null(args.object(1))?.to_vec();
    if !(1..=MAX_DIMENSIONS).contains(&lengths.len()) {
        return Err(illegal(thread, ""));
    }
    Ok(thread.new_multi_array(array_class(thread, component, &lengths)?, &lengths)?.into())
}
