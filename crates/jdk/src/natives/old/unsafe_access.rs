//! `Unsafe` in JDK 8 and 11, which say `Object` for `Reference`. In JDK 8 the natives check their own arguments.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, sync};
use minijvm_loader::{Class, errors};
use minijvm_sys::limits;

use super::anonymous_class;
use crate::natives::unsafe_access;
use crate::natives::unsafe_memory::{self as memory, Offset};
use crate::typed_natives::{Natives, Primitive, Rest, Trusted, natives, no, yes};

pub(super) const NATIVES: Natives = natives! {
    instance "getObject" "(Ljava/lang/Object;J)Ljava/lang/Object;" => memory::get_reference,
    instance "putObject" "(Ljava/lang/Object;JLjava/lang/Object;)V" => memory::put_reference,
    instance "getObjectVolatile" "(Ljava/lang/Object;J)Ljava/lang/Object;" => memory::get_reference_volatile,
    instance "putObjectVolatile" "(Ljava/lang/Object;JLjava/lang/Object;)V" => memory::put_reference_volatile,
    instance "compareAndSetObject" "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z"
        => memory::compare_and_set_reference,
    instance "compareAndExchangeObject" "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"
        => memory::compare_and_exchange_reference,
    instance "addressSize0" "()I" => address_size,
    instance "pageSize" "()I" => |_: Rest| limits::page_size() as i32,
    instance "isBigEndian0" "()Z" => no,
    instance "unalignedAccess0" "()Z" => yes,
    instance "defineAnonymousClass0" "(Ljava/lang/Class;[B[Ljava/lang/Object;)Ljava/lang/Class;"
        => anonymous_class::define,

    // JDK 8 only.
    instance "compareAndSwapInt" "(Ljava/lang/Object;JII)Z" => memory::compare_and_set::<i32>,
    instance "compareAndSwapLong" "(Ljava/lang/Object;JJJ)Z" => memory::compare_and_set::<i64>,
    instance "compareAndSwapObject" "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z"
        => memory::compare_and_set_reference,
    instance "putOrderedInt" "(Ljava/lang/Object;JI)V" => memory::put_volatile::<i32>,
    instance "putOrderedLong" "(Ljava/lang/Object;JJ)V" => memory::put_volatile::<i64>,
    instance "putOrderedObject" "(Ljava/lang/Object;JLjava/lang/Object;)V" => memory::put_reference_volatile,
    instance "getByte" "(J)B" => get::<i8>,
    instance "getChar" "(J)C" => get::<u16>,
    instance "getShort" "(J)S" => get::<i16>,
    instance "getInt" "(J)I" => get::<i32>,
    instance "getLong" "(J)J" => get::<i64>,
    instance "getAddress" "(J)J" => get::<i64>,
    instance "getFloat" "(J)F" => get::<f32>,
    instance "getDouble" "(J)D" => get::<f64>,
    instance "putByte" "(JB)V" => put::<i8>,
    instance "putChar" "(JC)V" => put::<u16>,
    instance "putShort" "(JS)V" => put::<i16>,
    instance "putInt" "(JI)V" => put::<i32>,
    instance "putLong" "(JJ)V" => put::<i64>,
    instance "putAddress" "(JJ)V" => put::<i64>,
    instance "putFloat" "(JF)V" => put::<f32>,
    instance "putDouble" "(JD)V" => put::<f64>,
    instance "allocateMemory" "(J)J" => allocate,
    instance "reallocateMemory" "(JJ)J" => reallocate,
    instance "freeMemory" "(J)V" => memory::free,
    instance "setMemory" "(Ljava/lang/Object;JJB)V" => fill,
    instance "copyMemory" "(Ljava/lang/Object;JLjava/lang/Object;JJ)V" => copy,
    static "copySwapMemory0" "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V" => memory::copy_and_swap_statically,
    instance "objectFieldOffset" "(Ljava/lang/reflect/Field;)J" => unsafe_access::instance_field_offset,
    instance "staticFieldOffset" "(Ljava/lang/reflect/Field;)J" => unsafe_access::static_field_offset,
    instance "staticFieldBase" "(Ljava/lang/reflect/Field;)Ljava/lang/Object;" => unsafe_access::static_field_base,
    instance "arrayBaseOffset" "(Ljava/lang/Class;)I" => unsafe_access::array_base_offset,
    instance "arrayIndexScale" "(Ljava/lang/Class;)I" => unsafe_access::array_index_scale,
    instance "addressSize" "()I" => address_size,
    instance "ensureClassInitialized" "(Ljava/lang/Class;)V" => unsafe_access::ensure_initialized,
    instance "shouldBeInitialized" "(Ljava/lang/Class;)Z" => |_this: Handle, class: Class| !class.is_initialized(),
    instance "defineClass"
        "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;"
        => unsafe_access::define_class,
    instance "defineAnonymousClass" "(Ljava/lang/Class;[B[Ljava/lang/Object;)Ljava/lang/Class;"
        => anonymous_class::define,
    instance "getLoadAverage" "([DI)I" => unsafe_access::load_average,
    instance "monitorEnter" "(Ljava/lang/Object;)V"
        => |thread: &Thread, _: Handle, object: Handle| sync::lock(thread, object),
    instance "monitorExit" "(Ljava/lang/Object;)V"
        => |thread: &Thread, _: Handle, object: Handle| sync::unlock(thread, object),
};

fn address_size(_: Rest) -> i32 {
    size_of::<usize>() as i32
}

fn get<P: Primitive>(thread: &Thread, this: Handle, address: Offset) -> Result<P> {
    memory::get(thread, this, None, address)
}

fn put<P: Primitive>(thread: &Thread, this: Handle, address: Offset, new: P) -> Result<()> {
    memory::put(thread, this, None, address, new)
}

fn check_size(thread: &Thread, size: i64) -> Result<()> {
    if size < 0 { Err(thread.throw(errors::ILLEGAL_ARGUMENT, "")) } else { Ok(()) }
}

/// A size of zero gets no memory, and the address 0.
fn obtain(thread: &Thread, size: i64, get_block: impl FnOnce() -> i64) -> Result<i64> {
    check_size(thread, size)?;
    if size == 0 {
        return Ok(0);
    }
    match get_block() {
        0 => Err(thread.throw("java/lang/OutOfMemoryError", "")),
        block => Ok(block),
    }
}

fn allocate(thread: &Thread, this: Handle, size: i64) -> Result<i64> {
    obtain(thread, size, || memory::allocate(this, size))
}

fn reallocate(thread: &Thread, this: Handle, block: Trusted<i64>, size: i64) -> Result<i64> {
    if size == 0 {
        memory::free(this, block);
    }
    obtain(thread, size, || memory::reallocate(this, block, size))
}

fn fill(thread: &Thread, this: Handle, base: Option<Handle>, offset: Offset, size: i64, byte: i8) -> Result<()> {
    check_size(thread, size)?;
    memory::fill(thread, this, base, offset, size, byte)
}

/// The collector would not hear of references that were copied.
fn copy(
    thread: &Thread,
    this: Handle,
    source: Option<Handle>,
    source_offset: Offset,
    target: Option<Handle>,
    target_offset: Offset,
    size: i64,
) -> Result<()> {
    check_size(thread, size)?;
    let holds_numbers = |target| Class::of_handle(target).component().is_some_and(Class::is_primitive);
    if size != 0 && !target.is_none_or(holds_numbers) {
        return Err(thread.throw(errors::ILLEGAL_ARGUMENT, ""));
    }
    memory::copy(thread, this, source, source_offset, target, target_offset, size)
}
