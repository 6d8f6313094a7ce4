//! `jdk.internal.misc.Unsafe`. Reading and writing memory is in `unsafe_memory`.

use std::time::Duration;

use minijvm_classfile::Kind::{Boolean, Byte, Char, Double, Float, Int, Long, Reference, Short};
use minijvm_heap::ELEMENTS_OFFSET;
use minijvm_interpreter::{Args, Result, Thread, Trigger, Value, sync};
use minijvm_loader::{Class, Field, errors, size_of_kind};

use super::class_loader::DEFINE_CLASS;
use super::unsafe_memory::{self as memory, compare_and_exchange, compare_and_set, get, put, put_volatile};
use super::{Natives, system};
use crate::reflection::{class_argument, field_of, instantiate};
use crate::threads;

pub(super) const NATIVES: Natives = &[
    ("getBoolean", "(Ljava/lang/Object;J)Z", |t, a| get(t, a, Boolean)),
    ("getByte", "(Ljava/lang/Object;J)B", |t, a| get(t, a, Byte)),
    ("getChar", "(Ljava/lang/Object;J)C", |t, a| get(t, a, Char)),
    ("getShort", "(Ljava/lang/Object;J)S", |t, a| get(t, a, Short)),
    ("getInt", "(Ljava/lang/Object;J)I", |t, a| get(t, a, Int)),
    ("getLong", "(Ljava/lang/Object;J)J", |t, a| get(t, a, Long)),
    ("getFloat", "(Ljava/lang/Object;J)F", |t, a| get(t, a, Float)),
    ("getDouble", "(Ljava/lang/Object;J)D", |t, a| get(t, a, Double)),
    ("getReference", "(Ljava/lang/Object;J)Ljava/lang/Object;", |t, a| get(t, a, Reference)),
    ("getBooleanVolatile", "(Ljava/lang/Object;J)Z", |t, a| get(t, a, Boolean)),
    ("getByteVolatile", "(Ljava/lang/Object;J)B", |t, a| get(t, a, Byte)),
    ("getCharVolatile", "(Ljava/lang/Object;J)C", |t, a| get(t, a, Char)),
    ("getShortVolatile", "(Ljava/lang/Object;J)S", |t, a| get(t, a, Short)),
    ("getIntVolatile", "(Ljava/lang/Object;J)I", |t, a| get(t, a, Int)),
    ("getLongVolatile", "(Ljava/lang/Object;J)J", |t, a| get(t, a, Long)),
    ("getFloatVolatile", "(Ljava/lang/Object;J)F", |t, a| get(t, a, Float)),
    ("getDoubleVolatile", "(Ljava/lang/Object;J)D", |t, a| get(t, a, Double)),
    ("getReferenceVolatile", "(Ljava/lang/Object;J)Ljava/lang/Object;", |t, a| get(t, a, Reference)),
    ("putBoolean", "(Ljava/lang/Object;JZ)V", |t, a| put(t, a, Boolean)),
    ("putByte", "(Ljava/lang/Object;JB)V", |t, a| put(t, a, Byte)),
    ("putChar", "(Ljava/lang/Object;JC)V", |t, a| put(t, a, Char)),
    ("putShort", "(Ljava/lang/Object;JS)V", |t, a| put(t, a, Short)),
    ("putInt", "(Ljava/lang/Object;JI)V", |t, a| put(t, a, Int)),
    ("putLong", "(Ljava/lang/Object;JJ)V", |t, a| put(t, a, Long)),
    ("putFloat", "(Ljava/lang/Object;JF)V", |t, a| put(t, a, Float)),
    ("putDouble", "(Ljava/lang/Object;JD)V", |t, a| put(t, a, Double)),
    ("putReference", "(Ljava/lang/Object;JLjava/lang/Object;)V", |t, a| put(t, a, Reference)),
    ("putBooleanVolatile", "(Ljava/lang/Object;JZ)V", |t, a| put_volatile(t, a, Boolean)),
    ("putByteVolatile", "(Ljava/lang/Object;JB)V", |t, a| put_volatile(t, a, Byte)),
    ("putCharVolatile", "(Ljava/lang/Object;JC)V", |t, a| put_volatile(t, a, Char)),
    ("putShortVolatile", "(Ljava/lang/Object;JS)V", |t, a| put_volatile(t, a, Short)),
    ("putIntVolatile", "(Ljava/lang/Object;JI)V", |t, a| put_volatile(t, a, Int)),
    ("putLongVolatile", "(Ljava/lang/Object;JJ)V", |t, a| put_volatile(t, a, Long)),
    ("putFloatVolatile", "(Ljava/lang/Object;JF)V", |t, a| put_volatile(t, a, Float)),
    ("putDoubleVolatile", "(Ljava/lang/Object;JD)V", |t, a| put_volatile(t, a, Double)),
    ("putReferenceVolatile", "(Ljava/lang/Object;JLjava/lang/Object;)V", |t, a| put_volatile(t, a, Reference)),
    ("compareAndSetInt", "(Ljava/lang/Object;JII)Z", |t, a| compare_and_set(t, a, Int)),
    ("compareAndSetLong", "(Ljava/lang/Object;JJJ)Z", |t, a| compare_and_set(t, a, Long)),
    ("compareAndSetReference", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z", |t, a| {
        compare_and_set(t, a, Reference)
    }),
    ("compareAndExchangeInt", "(Ljava/lang/Object;JII)I", |t, a| compare_and_exchange(t, a, Int)),
    ("compareAndExchangeLong", "(Ljava/lang/Object;JJJ)J", |t, a| compare_and_exchange(t, a, Long)),
    (
        "compareAndExchangeReference",
        "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
        |t, a| compare_and_exchange(t, a, Reference),
    ),
    ("loadFence", "()V", memory::fence),
    ("storeFence", "()V", memory::fence),
    ("fullFence", "()V", memory::fence),
    ("allocateMemory0", "(J)J", |_, a| Ok(memory::reallocate(0, a.long(1)))),
    ("reallocateMemory0", "(JJ)J", |_, a| Ok(memory::reallocate(a.long(1), a.long(2)))),
    ("freeMemory0", "(J)V", memory::free),
    ("setMemory0", "(Ljava/lang/Object;JJB)V", memory::fill),
    ("copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", |t, a| memory::copy(t, a, 1)),
    ("copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", |t, a| memory::copy(t, a, a.long(6) as usize)),
    ("objectFieldOffset0", "(Ljava/lang/reflect/Field;)J", |t, a| Ok(offset(field_argument(t, a, false)?))),
    ("objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J", named_field_offset),
    ("staticFieldOffset0", "(Ljava/lang/reflect/Field;)J", |t, a| Ok(offset(field_argument(t, a, true)?))),
    ("staticFieldBase0", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;", |t, a| {
        Ok(field_argument(t, a, true)?.class().mirror(t.mutator()).into())
    }),
    ("arrayBaseOffset0", "(Ljava/lang/Class;)I", |t, a| component(t, a).map(|_| Value::Int(ELEMENTS_OFFSET as i32))),
    ("arrayIndexScale0", "(Ljava/lang/Class;)I", |t, a| Ok(Value::Int(size_of_kind(component(t, a)?.kind()) as i32))),
    ("ensureClassInitialized0", "(Ljava/lang/Class;)V", ensure_initialized),
    ("shouldBeInitialized0", "(Ljava/lang/Class;)Z", |t, a| {
        Ok((!class_argument(t, a.object(1))?.is_initialized()).into())
    }),
    ("allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;", |t, a| {
        Ok(instantiate(t, class_argument(t, a.object(1))?, trigger(t))?.into())
    }),
    (
        "defineClass0",
        "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;",
        define_class,
    ),
    ("throwException", "(Ljava/lang/Throwable;)V", |t, a| Err(t.throw_object(t.non_null(a.object(1))?))),
    ("park", "(ZJ)V", park),
    ("unpark", "(Ljava/lang/Object;)V", |_, a| {
        a.object(1).into_iter().for_each(threads::unpark);
        Ok(().into())
    }),
    ("getLoadAverage0", "([DI)I", load_average),
];

fn offset(field: Field) -> Value {
    Value::Long(field.offset() as i64)
}

fn field_argument(thread: &Thread, args: Args, is_static: bool) -> Result<Field> {
    let field = field_of(thread, thread.non_null(args.object(1))?)?;
    if field.is_static() == is_static { Ok(field) } else { Err(thread.throw(errors::ILLEGAL_ARGUMENT, "")) }
}

fn named_field_offset(thread: &Thread, args: Args) -> Result<Value> {
    let name = thread.string(thread.non_null(args.object(2))?);
    let field = class_argument(thread, args.object(1))?.declared_field(&name);
    field.map(offset).ok_or_else(|| thread.throw("java/lang/InternalError", &name))
}

fn component(thread: &Thread, args: Args) -> Result<Class> {
    let class = class_argument(thread, args.object(1))?;
    class.component().ok_or_else(|| thread.throw(errors::ILLEGAL_ARGUMENT, "not an array class"))
}

/// Reflection and method handles both initialize classes through `Unsafe`; the nearest caller tells which it is.
fn trigger(thread: &Thread) -> Trigger {
    let mut packages = thread.frames().map(|frame| frame.method().class().package());
    match packages.find(|&package| package != "jdk/internal/misc") {
        Some("java/lang/invoke") => Trigger::MethodHandle,
        _ => Trigger::Reflection,
    }
}

fn ensure_initialized(thread: &Thread, args: Args) -> Result<Value> {
    thread.initialize(class_argument(thread, args.object(1))?, trigger(thread)).map(Value::from)
}

fn define_class(thread: &Thread, args: Args) -> Result<Value> {
    let [name, bytes, loader, domain] = [1, 2, 5, 6].map(|index| Value::from(args.object(index)));
    DEFINE_CLASS.call(thread, &[loader, name, bytes, args.int(3).into(), args.int(4).into(), domain, Value::Ref(None)])
}

/// The time is a deadline in milliseconds of the epoch, or a wait in nanoseconds, of which 0 means no limit.
fn park(thread: &Thread, args: Args) -> Result<Value> {
    let (is_absolute, time) = (args.boolean(1), args.long(2));
    let timeout = match u64::try_from(time) {
        Ok(deadline) if is_absolute => Some(Duration::from_millis(deadline).saturating_sub(system::since_epoch())),
        Ok(0) => None,
        nanoseconds => Some(Duration::from_nanos(nanoseconds.unwrap_or(0))),
    };
    sync::park(thread, timeout);
    Ok(Value::Void)
}

fn load_average(thread: &Thread, args: Args) -> Result<Value> {
    let (array, mut averages) = (thread.non_null(args.object(1))?, [0.0; 3]);
    // SAFETY: it writes at most three values.
    let count = unsafe { libc::getloadavg(averages.as_mut_ptr(), args.int(2).min(3)) };
    array.write_elements(0, &averages[..array.length().min(count.max(0) as usize)]);
    Ok(count.into())
}
