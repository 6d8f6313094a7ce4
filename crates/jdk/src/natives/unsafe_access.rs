//! `jdk.internal.misc.Unsafe`. Reading and writing memory is in `unsafe_memory`.

use std::time::Duration;

use minijvm_heap::{ELEMENTS_OFFSET, Handle};
use minijvm_interpreter::{Result, Thread, Trigger, sync};
use minijvm_loader::{Class, Field, errors, size_of_kind};
use minijvm_sys::limits;

use super::class_loader::define_from_array;
use super::{system, unsafe_memory};
use crate::reflection::field_of;
use crate::threads;
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    instance "getBoolean" "(Ljava/lang/Object;J)Z" => unsafe_memory::get::<bool>,
    instance "getByte" "(Ljava/lang/Object;J)B" => unsafe_memory::get::<i8>,
    instance "getChar" "(Ljava/lang/Object;J)C" => unsafe_memory::get::<u16>,
    instance "getShort" "(Ljava/lang/Object;J)S" => unsafe_memory::get::<i16>,
    instance "getInt" "(Ljava/lang/Object;J)I" => unsafe_memory::get::<i32>,
    instance "getLong" "(Ljava/lang/Object;J)J" => unsafe_memory::get::<i64>,
    instance "getFloat" "(Ljava/lang/Object;J)F" => unsafe_memory::get::<f32>,
    instance "getDouble" "(Ljava/lang/Object;J)D" => unsafe_memory::get::<f64>,
    instance "getReference" "(Ljava/lang/Object;J)Ljava/lang/Object;" => unsafe_memory::get_reference,
    instance "getBooleanVolatile" "(Ljava/lang/Object;J)Z" => unsafe_memory::get_volatile::<bool>,
    instance "getByteVolatile" "(Ljava/lang/Object;J)B" => unsafe_memory::get_volatile::<i8>,
    instance "getCharVolatile" "(Ljava/lang/Object;J)C" => unsafe_memory::get_volatile::<u16>,
    instance "getShortVolatile" "(Ljava/lang/Object;J)S" => unsafe_memory::get_volatile::<i16>,
    instance "getIntVolatile" "(Ljava/lang/Object;J)I" => unsafe_memory::get_volatile::<i32>,
    instance "getLongVolatile" "(Ljava/lang/Object;J)J" => unsafe_memory::get_volatile::<i64>,
    instance "getFloatVolatile" "(Ljava/lang/Object;J)F" => unsafe_memory::get_volatile::<f32>,
    instance "getDoubleVolatile" "(Ljava/lang/Object;J)D" => unsafe_memory::get_volatile::<f64>,
    instance "getReferenceVolatile" "(Ljava/lang/Object;J)Ljava/lang/Object;" => unsafe_memory::get_reference_volatile,
    instance "putBoolean" "(Ljava/lang/Object;JZ)V" => unsafe_memory::put::<bool>,
    instance "putByte" "(Ljava/lang/Object;JB)V" => unsafe_memory::put::<i8>,
    instance "putChar" "(Ljava/lang/Object;JC)V" => unsafe_memory::put::<u16>,
    instance "putShort" "(Ljava/lang/Object;JS)V" => unsafe_memory::put::<i16>,
    instance "putInt" "(Ljava/lang/Object;JI)V" => unsafe_memory::put::<i32>,
    instance "putLong" "(Ljava/lang/Object;JJ)V" => unsafe_memory::put::<i64>,
    instance "putFloat" "(Ljava/lang/Object;JF)V" => unsafe_memory::put::<f32>,
    instance "putDouble" "(Ljava/lang/Object;JD)V" => unsafe_memory::put::<f64>,
    instance "putReference" "(Ljava/lang/Object;JLjava/lang/Object;)V" => unsafe_memory::put_reference,
    instance "putBooleanVolatile" "(Ljava/lang/Object;JZ)V" => unsafe_memory::put_volatile::<bool>,
    instance "putByteVolatile" "(Ljava/lang/Object;JB)V" => unsafe_memory::put_volatile::<i8>,
    instance "putCharVolatile" "(Ljava/lang/Object;JC)V" => unsafe_memory::put_volatile::<u16>,
    instance "putShortVolatile" "(Ljava/lang/Object;JS)V" => unsafe_memory::put_volatile::<i16>,
    instance "putIntVolatile" "(Ljava/lang/Object;JI)V" => unsafe_memory::put_volatile::<i32>,
    instance "putLongVolatile" "(Ljava/lang/Object;JJ)V" => unsafe_memory::put_volatile::<i64>,
    instance "putFloatVolatile" "(Ljava/lang/Object;JF)V" => unsafe_memory::put_volatile::<f32>,
    instance "putDoubleVolatile" "(Ljava/lang/Object;JD)V" => unsafe_memory::put_volatile::<f64>,
    instance "putReferenceVolatile" "(Ljava/lang/Object;JLjava/lang/Object;)V" => unsafe_memory::put_reference_volatile,
    instance "compareAndSetInt" "(Ljava/lang/Object;JII)Z" => unsafe_memory::compare_and_set::<i32>,
    instance "compareAndSetLong" "(Ljava/lang/Object;JJJ)Z" => unsafe_memory::compare_and_set::<i64>,
    instance "compareAndSetReference" "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z"
        => unsafe_memory::compare_and_set_reference,
    instance "compareAndExchangeInt" "(Ljava/lang/Object;JII)I" => unsafe_memory::compare_and_exchange::<i32>,
    instance "compareAndExchangeLong" "(Ljava/lang/Object;JJJ)J" => unsafe_memory::compare_and_exchange::<i64>,
    instance "compareAndExchangeReference" "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"
        => unsafe_memory::compare_and_exchange_reference,
    instance "loadFence" "()V" => unsafe_memory::full_fence,
    instance "storeFence" "()V" => unsafe_memory::full_fence,
    instance "fullFence" "()V" => unsafe_memory::full_fence,
    instance "allocateMemory0" "(J)J" => unsafe_memory::allocate,
    instance "reallocateMemory0" "(JJ)J" => unsafe_memory::reallocate,
    instance "freeMemory0" "(J)V" => unsafe_memory::free,
    instance "setMemory0" "(Ljava/lang/Object;JJB)V" => unsafe_memory::fill,
    instance "copyMemory0" "(Ljava/lang/Object;JLjava/lang/Object;JJ)V" => unsafe_memory::copy,
    instance "copySwapMemory0" "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V" => unsafe_memory::copy_and_swap,
    instance "objectFieldOffset0" "(Ljava/lang/reflect/Field;)J" => instance_field_offset,
    instance "objectFieldOffset1" "(Ljava/lang/Class;Ljava/lang/String;)J" => named_field_offset,
    instance "staticFieldOffset0" "(Ljava/lang/reflect/Field;)J" => static_field_offset,
    instance "staticFieldBase0" "(Ljava/lang/reflect/Field;)Ljava/lang/Object;" => static_field_base,
    instance "arrayBaseOffset0" "(Ljava/lang/Class;)I" => array_base_offset,
    instance "arrayIndexScale0" "(Ljava/lang/Class;)I" => array_index_scale,
    instance "ensureClassInitialized0" "(Ljava/lang/Class;)V" => ensure_initialized,
    instance "shouldBeInitialized0" "(Ljava/lang/Class;)Z" => |_this: Handle, class: Class| !class.is_initialized(),
    instance "allocateInstance" "(Ljava/lang/Class;)Ljava/lang/Object;" => allocate_instance,
    instance "defineClass0"
        "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;"
        => define_class,
    instance "throwException" "(Ljava/lang/Throwable;)V" => throw,
    instance "park" "(ZJ)V" => park,
    instance "unpark" "(Ljava/lang/Object;)V" => unpark,
    instance "getLoadAverage0" "([DI)I" => load_average,
};

fn checked_field(thread: &Thread, reflected: Handle, is_static: bool) -> Result<Field> {
    let field = field_of(thread, reflected)?;
    if field.is_static() == is_static { Ok(field) } else { Err(thread.throw(errors::ILLEGAL_ARGUMENT, "")) }
}

pub(super) fn instance_field_offset(thread: &Thread, _this: Handle, field: Handle) -> Result<i64> {
    Ok(checked_field(thread, field, false)?.offset() as i64)
}

pub(super) fn static_field_offset(thread: &Thread, _this: Handle, field: Handle) -> Result<i64> {
    Ok(checked_field(thread, field, true)?.offset() as i64)
}

pub(super) fn static_field_base<'t>(thread: &'t Thread, _this: Handle<'t>, field: Handle<'t>) -> Result<Handle<'t>> {
    Ok(checked_field(thread, field, true)?.class().mirror(thread.mutator()))
}

fn named_field_offset(thread: &Thread, _this: Handle, class: Class, name: String) -> Result<i64> {
    let field = class.declared_field(&name).ok_or_else(|| thread.throw("java/lang/InternalError", &name))?;
    Ok(field.offset() as i64)
}

fn component(thread: &Thread, class: Class) -> Result<Class> {
    class.component().ok_or_else(|| thread.throw(errors::ILLEGAL_ARGUMENT, "not an array class"))
}

pub(super) fn array_base_offset(thread: &Thread, _this: Handle, class: Class) -> Result<i32> {
    component(thread, class).map(|_| ELEMENTS_OFFSET as i32)
}

pub(super) fn array_index_scale(thread: &Thread, _this: Handle, class: Class) -> Result<i32> {
    Ok(size_of_kind(component(thread, class)?.kind()) as i32)
}

/// Reflection and method handles both initialize classes through `Unsafe`; the nearest caller tells which it is.
fn trigger(thread: &Thread) -> Trigger {
    let mut classes = thread.frames().map(|frame| frame.method().class());
    match classes.find(|class| !["jdk/internal/misc", "sun/misc"].contains(&class.package())) {
        Some(class) if class.package() == "java/lang/invoke" => Trigger::MethodHandle,
        _ => Trigger::Reflection,
    }
}

pub(super) fn ensure_initialized(thread: &Thread, _this: Handle, class: Class) -> Result<()> {
    thread.initialize(class, trigger(thread))
}

fn allocate_instance<'t>(thread: &'t Thread, _this: Handle<'t>, class: Class) -> Result<Handle<'t>> {
    thread.instantiate(class, trigger(thread))
}

#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
pub(super) fn define_class(
    thread: &Thread,
    _this: Handle,
    name: Option<String>,
    bytes: Handle,
    offset: i32,
    length: i32,
    loader: Option<Handle>,
    domain: Option<Handle>,
) -> Result<Class> {
    define_from_array(thread, loader, name, bytes, offset, length, domain, None)
}

fn throw(thread: &Thread, _this: Handle, exception: Handle) -> Result<()> {
    Err(thread.throw_object(exception))
}

/// The time is a deadline in milliseconds of the epoch, or a wait in nanoseconds, of which 0 means no limit.
fn park(thread: &Thread, _this: Handle, is_absolute: bool, time: i64) {
    let timeout = match u64::try_from(time) {
        Ok(deadline) if is_absolute => Some(Duration::from_millis(deadline).saturating_sub(system::since_epoch())),
        Ok(0) => None,
        nanoseconds => Some(Duration::from_nanos(nanoseconds.unwrap_or(0))),
    };
    sync::park(thread, timeout);
}

fn unpark(_this: Handle, target: Option<Handle>) {
    if let Some(target) = target {
        threads::unpark(target);
    }
}

pub(super) fn load_average(_this: Handle, array: Handle, wanted: i32) -> i32 {
    let Some(averages) = limits::load_averages() else { return -1 };
    let count = (wanted.max(0) as usize).min(averages.len()).min(array.length());
    array.write_elements(0, &averages[..count]);
    count as i32
}
