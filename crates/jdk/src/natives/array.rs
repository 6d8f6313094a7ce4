//! `java.lang.reflect.Array`.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Thrown, Value};
use minijvm_loader::{Class, errors};

use crate::boxing::{boxed, unbox, widen};
use crate::typed_natives::{Natives, Primitive, natives};

pub(super) const NATIVES: Natives = natives! {
    static "getLength" "(Ljava/lang/Object;)I" => length,
    static "newArray" "(Ljava/lang/Class;I)Ljava/lang/Object;" => new_array,
    static "multiNewArray" "(Ljava/lang/Class;[I)Ljava/lang/Object;" => multi_new_array,
    static "get" "(Ljava/lang/Object;I)Ljava/lang/Object;" => get_boxed,
    static "getBoolean" "(Ljava/lang/Object;I)Z" => get::<bool>,
    static "getByte" "(Ljava/lang/Object;I)B" => get::<i8>,
    static "getChar" "(Ljava/lang/Object;I)C" => get::<u16>,
    static "getShort" "(Ljava/lang/Object;I)S" => get::<i16>,
    static "getInt" "(Ljava/lang/Object;I)I" => get::<i32>,
    static "getLong" "(Ljava/lang/Object;I)J" => get::<i64>,
    static "getFloat" "(Ljava/lang/Object;I)F" => get::<f32>,
    static "getDouble" "(Ljava/lang/Object;I)D" => get::<f64>,
    static "set" "(Ljava/lang/Object;ILjava/lang/Object;)V" => set_boxed,
    static "setBoolean" "(Ljava/lang/Object;IZ)V" => set::<bool>,
    static "setByte" "(Ljava/lang/Object;IB)V" => set::<i8>,
    static "setChar" "(Ljava/lang/Object;IC)V" => set::<u16>,
    static "setShort" "(Ljava/lang/Object;IS)V" => set::<i16>,
    static "setInt" "(Ljava/lang/Object;II)V" => set::<i32>,
    static "setLong" "(Ljava/lang/Object;IJ)V" => set::<i64>,
    static "setFloat" "(Ljava/lang/Object;IF)V" => set::<f32>,
    static "setDouble" "(Ljava/lang/Object;ID)V" => set::<f64>,
};

/// JVMS 4.4.1.
const MAX_DIMENSIONS: usize = 255;

fn illegal(thread: &Thread, message: &str) -> Thrown {
    thread.throw(errors::ILLEGAL_ARGUMENT, message)
}

fn component_of(thread: &Thread, array: Handle) -> Result<Class> {
    Class::of_handle(array).component().ok_or_else(|| illegal(thread, "Argument is not an array"))
}

fn primitive_kind_of(thread: &Thread, array: Handle) -> Result<Kind> {
    match component_of(thread, array)? {
        component if component.is_primitive() => Ok(component.kind()),
        _ => Err(illegal(thread, "Argument is not an array of primitive type")),
    }
}

fn checked_index(thread: &Thread, array: Handle, index: i32) -> Result<usize> {
    match usize::try_from(index) {
        Ok(index) if index < array.length() => Ok(index),
        _ => Err(thread.throw("java/lang/ArrayIndexOutOfBoundsException", "")),
    }
}

fn convert<'t>(thread: &'t Thread, value: Value<'t>, from: Kind, to: Kind) -> Result<Value<'t>> {
    widen(value, from, to).ok_or_else(|| illegal(thread, "argument type mismatch"))
}

fn length(thread: &Thread, array: Handle) -> Result<i32> {
    component_of(thread, array).map(|_| array.length() as i32)
}

fn get<P: Primitive>(thread: &Thread, array: Handle, index: i32) -> Result<P> {
    let kind = primitive_kind_of(thread, array)?;
    let value = thread.get_element(array, checked_index(thread, array, index)?);
    Ok(P::from_bits(convert(thread, value, kind, P::KIND)?.bits()))
}

fn get_boxed<'t>(thread: &'t Thread, array: Handle<'t>, index: i32) -> Result<Option<Handle<'t>>> {
    let kind = component_of(thread, array)?.kind();
    let value = thread.get_element(array, checked_index(thread, array, index)?);
    boxed(thread, kind, value)
}

fn set<P: Primitive>(thread: &Thread, array: Handle, index: i32, given: P) -> Result<()> {
    let kind = primitive_kind_of(thread, array)?;
    let index = checked_index(thread, array, index)?;
    thread.store_element(array, index, convert(thread, given.value(), P::KIND, kind)?);
    Ok(())
}

fn set_boxed(thread: &Thread, array: Handle, index: i32, object: Option<Handle>) -> Result<()> {
    let component = component_of(thread, array)?;
    let kind = component.kind();
    let (given, value) = match object {
        _ if kind == Kind::Reference => (Kind::Reference, object.into()),
        Some(object) => unbox(thread, object).unwrap_or((Kind::Reference, object.into())),
        None => return Err(illegal(thread, "")),
    };
    let index = checked_index(thread, array, index)?;
    if kind == Kind::Reference && object.is_some_and(|object| !Class::of_handle(object).is_subtype_of(component)) {
        return Err(illegal(thread, "array element type mismatch"));
    }
    thread.store_element(array, index, convert(thread, value, given, kind)?);
    Ok(())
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

fn new_array(thread: &Thread, component: Class, length: i32) -> Result<Handle<'_>> {
    thread.new_array(array_class(thread, component, &[length])?, length)
}

fn multi_new_array<'t>(thread: &'t Thread, component: Class, lengths: Handle<'t>) -> Result<Handle<'t>> {
    // A copy, since another thread may change the array once it has been checked.
    let lengths: Vec<i32> = lengths.to_vec();
    if !(1..=MAX_DIMENSIONS).contains(&lengths.len()) {
        return Err(illegal(thread, ""));
    }
    thread.new_multi_array(array_class(thread, component, &lengths)?, &lengths)
}
