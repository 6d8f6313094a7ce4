//! Copying, filling, comparing and hashing arrays.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::{ELEMENTS_OFFSET, Elements, Primitive, REFERENCE_SIZE, Ref};
use minijvm_interpreter::Leaf;
use minijvm_loader::{Class, Type};

use super::results::{polynomial_hash, position};
use super::typed::{Intrinsics, Nullable, intrinsics};
use crate::typed_natives;

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/System" { static "arraycopy" "(Ljava/lang/Object;ILjava/lang/Object;II)V" => copy }
    "java/util/Arrays" {
        static "fill" "([ZZ)V" => |array: Elements<u8>, value: bool| array.fill(value.into()),
        static "fill" "([BB)V" => Elements::<i8>::fill,
        static "fill" "([CC)V" => Elements::<u16>::fill,
        static "fill" "([SS)V" => Elements::<i16>::fill,
        static "fill" "([II)V" => Elements::<i32>::fill,
        static "fill" "([FF)V" => Elements::<f32>::fill,
        static "fill" "([JJ)V" => Elements::<i64>::fill,
        static "fill" "([DD)V" => Elements::<f64>::fill,
        static "fill" "([BIIB)V" => fill_range::<i8>,
        static "fill" "([CIIC)V" => fill_range::<u16>,
        static "fill" "([IIII)V" => fill_range::<i32>,
        static "fill" "([JIIJ)V" => fill_range::<i64>,
        static "equals" "([B[B)Z" => equals::<i8>,
        static "equals" "([C[C)Z" => equals::<u16>,
        static "equals" "([I[I)Z" => equals::<i32>,
        static "equals" "([J[J)Z" => equals::<i64>,
        static "hashCode" "([B)I" => hash::<i8>,
        static "hashCode" "([C)I" => hash::<u16>,
        static "hashCode" "([I)I" => hash::<i32>,
        static "copyOf" "([BI)[B" => copy_of,
        static "copyOf" "([CI)[C" => copy_of,
        static "copyOf" "([II)[I" => copy_of,
        static "copyOf" "([JI)[J" => copy_of,
        static "copyOf" "([Ljava/lang/Object;I)[Ljava/lang/Object;" => copy_of,
        static "copyOfRange" "([BII)[B" => copy_of_range,
        static "copyOfRange" "([CII)[C" => copy_of_range,
        static "copyOfRange" "([III)[I" => copy_of_range,
        static "copyOfRange" "([Ljava/lang/Object;II)[Ljava/lang/Object;" => copy_of_range,
    }
    "java/lang/reflect/Array" {
        static "getLength" "(Ljava/lang/Object;)I" => Ref::array_length,
        static "newInstance" "(Ljava/lang/Class;I)Ljava/lang/Object;" => new_array,
        static "get" "(Ljava/lang/Object;I)Ljava/lang/Object;" => get_reference,
        static "set" "(Ljava/lang/Object;ILjava/lang/Object;)V" => set_reference,
        static "getByte" "(Ljava/lang/Object;I)B" => get_number::<i8>,
        static "getInt" "(Ljava/lang/Object;I)I" => get_number::<i32>,
        static "getLong" "(Ljava/lang/Object;I)J" => get_number::<i64>,
        static "getDouble" "(Ljava/lang/Object;I)D" => get_number::<f64>,
    }
    "jdk/internal/util/ArraysSupport" {
        static "mismatch" "([BI[BII)I" => mismatch::<i8>,
        static "mismatch" "([CI[CII)I" => mismatch::<u16>,
        static "mismatch" "([II[III)I" => mismatch::<i32>,
        static "mismatch" "([JI[JII)I" => mismatch::<i64>,
    }
};

#[inline(always)]
fn copy(leaf: Leaf, source: Ref, from: usize, target: Ref, to: usize, length: usize) -> Option<()> {
    leaf.copy_elements(source, from..from + length, target, to)
        .or_else(|| copy_checking_each(source, from..from + length, target, to))
}

/// Where an array of references has this element.
#[inline(always)]
fn offset_of(index: usize) -> usize {
    ELEMENTS_OFFSET + index * REFERENCE_SIZE
}

/// Copies between two types of array, as `toArray` does. It declines at an element that doesn't fit, by when it has
/// stored only those that the native method will store again.
#[inline(never)]
fn copy_checking_each(source: Ref, from: Range<usize>, target: Ref, to: usize) -> Option<()> {
    let component = |array| Class::of(array).component().filter(|component| !component.is_primitive());
    component(source)?;
    let wanted = component(target)?.ty();
    if from.end > source.array_length()? || to + from.len() > target.array_length()? {
        return None;
    }
    let mut last_passed = wanted;
    for (from, to) in from.zip(to..) {
        // SAFETY: both are arrays of references, and that long.
        let element = unsafe { source.load_ref(offset_of(from), Relaxed) };
        if let Some(actual) = element.map(Type::of).filter(|&actual| actual != last_passed) {
            if !actual.class().is_subtype_of(wanted.class()) {
                return None;
            }
            last_passed = actual;
        }
        // SAFETY: as above, and the element fits.
        unsafe { target.store_ref(offset_of(to), element, Relaxed) };
    }
    Some(())
}

fn fill_range<T: Primitive>(array: Elements<T>, from: usize, to: usize, value: T) -> Option<()> {
    array.part(from..to)?.fill(value);
    Some(())
}

/// Like the JDK, it finds an array equal to itself even while another thread writes it.
fn equals<T: Primitive>(first: Elements<T>, second: Elements<T>) -> bool {
    first.len() == second.len() && (first.is_same(second) || first.mismatch(second).is_none())
}

fn hash<T: Primitive + Into<i32>>(array: Elements<T>) -> i32 {
    polynomial_hash(1, array.values())
}

fn mismatch<T: Primitive>(
    first: Elements<T>,
    first_start: usize,
    second: Elements<T>,
    second_start: usize,
    length: usize,
) -> Option<i32> {
    let first = first.part(first_start..first_start + length)?;
    Some(position(first.mismatch(second.part(second_start..second_start + length)?)))
}

fn copy_of<'a>(leaf: Leaf<'a>, original: Ref, length: usize) -> Option<Ref<'a>> {
    leaf.still().try_copy_of(original, 0..length)
}

fn copy_of_range<'a>(leaf: Leaf<'a>, original: Ref, from: usize, to: usize) -> Option<Ref<'a>> {
    leaf.still().try_copy_of(original, from..to)
}

fn new_array(leaf: Leaf<'_>, component: Class, length: usize) -> Option<Ref<'_>> {
    leaf.still().new_array(component.existing_array_class()?.shape(), length)
}

fn get_reference(array: Ref, index: usize) -> Option<Nullable<Ref>> {
    array.element(index).map(Nullable)
}

fn set_reference(array: Ref, index: usize, Nullable(value): Nullable<Ref>) -> Option<()> {
    array.element(index)?;
    if value.is_some_and(|value| !Class::of(value).is_subtype_of(Type::of(array).element().class())) {
        return None;
    }
    // SAFETY: it is an array of references with this element, and can hold the value.
    unsafe { array.store_ref(offset_of(index), value, Relaxed) };
    Some(())
}

/// Declines if the element would have to be widened.
fn get_number<T: Primitive + typed_natives::Primitive>(array: Ref, index: usize) -> Option<T> {
    Class::of(array).component().filter(|component| component.kind() == T::KIND)?;
    array.elements()?.get(index)
}
