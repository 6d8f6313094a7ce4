//! Reading and writing one number in a `ByteBuffer`, on the heap or off it.
//!
//! A view of a memory segment is left to the JDK, which checks that its arena is open.

use minijvm_heap::{Elements, Primitive as Number, Ref};
use minijvm_sys::bus_error;

use super::typed::{Intrinsics, intrinsics};
use crate::fields::fields;
use crate::typed_natives::Primitive;

/// The read-only classes override each `put`.
macro_rules! accessors {
    ($($class:literal)*) => {
        intrinsics! {$($class {
            instance "get" "()B" => get_next::<i8>,
            instance "get" "(I)B" => get::<i8>,
            instance "getChar" "()C" => get_next::<u16>,
            instance "getChar" "(I)C" => get::<u16>,
            instance "getShort" "()S" => get_next::<i16>,
            instance "getShort" "(I)S" => get::<i16>,
            instance "getInt" "()I" => get_next::<i32>,
            instance "getInt" "(I)I" => get::<i32>,
            instance "getLong" "()J" => get_next::<i64>,
            instance "getLong" "(I)J" => get::<i64>,
            instance "getFloat" "()F" => get_next::<f32>,
            instance "getFloat" "(I)F" => get::<f32>,
            instance "getDouble" "()D" => get_next::<f64>,
            instance "getDouble" "(I)D" => get::<f64>,
            instance "put" "(B)Ljava/nio/ByteBuffer;" => put_next::<i8>,
            instance "put" "(IB)Ljava/nio/ByteBuffer;" => put::<i8>,
            instance "putChar" "(C)Ljava/nio/ByteBuffer;" => put_next::<u16>,
            instance "putChar" "(IC)Ljava/nio/ByteBuffer;" => put::<u16>,
            instance "putShort" "(S)Ljava/nio/ByteBuffer;" => put_next::<i16>,
            instance "putShort" "(IS)Ljava/nio/ByteBuffer;" => put::<i16>,
            instance "putInt" "(I)Ljava/nio/ByteBuffer;" => put_next::<i32>,
            instance "putInt" "(II)Ljava/nio/ByteBuffer;" => put::<i32>,
            instance "putLong" "(J)Ljava/nio/ByteBuffer;" => put_next::<i64>,
            instance "putLong" "(IJ)Ljava/nio/ByteBuffer;" => put::<i64>,
            instance "putFloat" "(F)Ljava/nio/ByteBuffer;" => put_next::<f32>,
            instance "putFloat" "(IF)Ljava/nio/ByteBuffer;" => put::<f32>,
            instance "putDouble" "(D)Ljava/nio/ByteBuffer;" => put_next::<f64>,
            instance "putDouble" "(ID)Ljava/nio/ByteBuffer;" => put::<f64>,
        })*}
    };
}

pub(super) const INTRINSICS: Intrinsics = accessors!("java/nio/HeapByteBuffer" "java/nio/DirectByteBuffer");

fields! {
    "java/nio/Buffer" {
        POSITION: i32 = "position",
        LIMIT: i32 = "limit",
        ADDRESS: u64 = "address",
        SEGMENT: Object = "segment",
    }
    "java/nio/ByteBuffer" { ARRAY: Object = "hb", ARRAY_OFFSET: u32 = "offset", IS_BIG_ENDIAN: u8 = "bigEndian" }
}

/// Lends `work` the number at the byte `index`. Declines after a bus error.
#[inline(always)]
fn access<T: Number, R>(buffer: Ref, index: usize, work: impl FnOnce(Elements<T>) -> Option<R> + Copy) -> Option<R> {
    if SEGMENT.read(buffer).is_some() || index + size_of::<T>() > LIMIT.get(buffer).try_into().ok()? {
        return None;
    }
    if let Some(array) = ARRAY.read(buffer) {
        let start = ARRAY_OFFSET.get(buffer) as usize + index;
        return work(array.elements::<u8>()?.part(start..start + size_of::<T>())?.view());
    }
    let address = ADDRESS.get(buffer) as usize + index;
    // SAFETY: no limit exceeds the capacity, and the memory is freed only once the buffer is unreachable.
    unsafe { bus_error::attempt(move || work(Elements::at(address, 1))) }?
}

/// Converts between the machine's byte order and the buffer's.
#[inline(always)]
fn in_order<T: Primitive>(buffer: Ref, number: T) -> T {
    if size_of::<T>() == 1 || IS_BIG_ENDIAN.get(buffer) == 0 {
        return number;
    }
    T::from_bits(number.bits().swap_bytes() >> (64 - 8 * size_of::<T>()))
}

#[inline(always)]
fn get<T: Number + Primitive>(buffer: Ref, index: usize) -> Option<T> {
    access(buffer, index, |place| place.get(0)).map(|number| in_order(buffer, number))
}

#[inline(always)]
fn put<T: Number + Primitive>(buffer: Ref, index: usize, number: T) -> Option<Ref> {
    let number = in_order(buffer, number);
    access(buffer, index, move |place| place.set(0, number)).map(|()| buffer)
}

/// Runs `work` at the buffer's position, and moves that past a `T`.
#[inline(always)]
fn advancing<T, R>(buffer: Ref, work: impl FnOnce(usize) -> Option<R>) -> Option<R> {
    let position = POSITION.get(buffer).try_into().ok()?;
    let result = work(position)?;
    POSITION.set(buffer, (position + size_of::<T>()) as i32);
    Some(result)
}

fn get_next<T: Number + Primitive>(buffer: Ref) -> Option<T> {
    advancing::<T, _>(buffer, |position| get(buffer, position))
}

fn put_next<T: Number + Primitive>(buffer: Ref, number: T) -> Option<Ref> {
    advancing::<T, _>(buffer, |position| put(buffer, position, number))
}
