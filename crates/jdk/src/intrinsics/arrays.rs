//! Copying, filling, comparing and hashing arrays.

use std::ops::Range;

use minijvm_classfile::Kind;
use minijvm_heap::{ELEMENTS_OFFSET, Ref, copy_references};
use minijvm_interpreter::{Slots, Thread};
use minijvm_loader::Class;

use super::objects::mirrored;
use super::{DONE, Leaves, elements, int, polynomial_hash, position, span};

pub(super) const ARRAYS: Leaves = &[
    ("fill", "([ZZ)V", |_, a| fill(a, a.int(1) as u8)),
    ("fill", "([BB)V", |_, a| fill(a, a.int(1) as u8)),
    ("fill", "([CC)V", |_, a| fill(a, a.int(1) as u16)),
    ("fill", "([SS)V", |_, a| fill(a, a.int(1) as u16)),
    ("fill", "([II)V", |_, a| fill(a, a.int(1))),
    ("fill", "([FF)V", |_, a| fill(a, a.int(1))),
    ("fill", "([JJ)V", |_, a| fill(a, a.long(1))),
    ("fill", "([DD)V", |_, a| fill(a, a.long(1))),
    ("fill", "([BIIB)V", |_, a| fill_range(a, a.int(3) as u8)),
    ("fill", "([CIIC)V", |_, a| fill_range(a, a.int(3) as u16)),
    ("fill", "([IIII)V", |_, a| fill_range(a, a.int(3))),
    ("fill", "([JIIJ)V", |_, a| fill_range(a, a.long(3))),
    ("equals", "([B[B)Z", equals::<u8>),
    ("equals", "([C[C)Z", equals::<u16>),
    ("equals", "([I[I)Z", equals::<i32>),
    ("equals", "([J[J)Z", equals::<i64>),
    ("hashCode", "([B)I", hash::<i8>),
    ("hashCode", "([C)I", hash::<u16>),
    ("hashCode", "([I)I", hash::<i32>),
    ("copyOf", "([BI)[B", copy_of),
    ("copyOf", "([CI)[C", copy_of),
    ("copyOf", "([II)[I", copy_of),
    ("copyOf", "([JI)[J", copy_of),
    ("copyOf", "([Ljava/lang/Object;I)[Ljava/lang/Object;", copy_of),
    ("copyOfRange", "([BII)[B", copy_of_range),
    ("copyOfRange", "([CII)[C", copy_of_range),
    ("copyOfRange", "([III)[I", copy_of_range),
    ("copyOfRange", "([Ljava/lang/Object;II)[Ljava/lang/Object;", copy_of_range),
];

pub(super) const REFLECTION: Leaves = &[
    ("getLength", "(Ljava/lang/Object;)I", |_, a| Some(array(a, 0)?.length() as u64)),
    ("newInstance", "(Ljava/lang/Class;I)Ljava/lang/Object;", |t, a| {
        let shape = mirrored(a, 0)?.existing_array_class()?.shape();
        t.mutator().try_allocate_array(shape, a.int(1) as u32).map(Ref::bits)
    }),
];

pub(super) const SUPPORT: Leaves = &[
    ("mismatch", "([BI[BII)I", mismatch::<u8>),
    ("mismatch", "([CI[CII)I", mismatch::<u16>),
    ("mismatch", "([II[III)I", mismatch::<i32>),
    ("mismatch", "([JI[JII)I", mismatch::<i64>),
];

fn array(arguments: Slots, index: usize) -> Option<Ref> {
    arguments.object(index).filter(|object| object.shape().element_size() != 0)
}

/// The range between the arguments at `from` and after it.
fn between(arguments: Slots, from: usize) -> Option<Range<usize>> {
    Some(arguments.int(from).try_into().ok()?..arguments.int(from + 1).try_into().ok()?)
}

fn fill<T: Copy>(arguments: Slots, value: T) -> Option<u64> {
    elements(arguments.object(0))?.fill(value);
    DONE
}

fn fill_range<T: Copy>(arguments: Slots, value: T) -> Option<u64> {
    elements(arguments.object(0))?.get_mut(between(arguments, 1)?)?.fill(value);
    DONE
}

fn equals<T: Copy + Eq>(_: &Thread, arguments: Slots) -> Option<u64> {
    int(elements::<T>(arguments.object(0))? == elements::<T>(arguments.object(1))?)
}

fn hash<T: Copy + Into<i32>>(_: &Thread, arguments: Slots) -> Option<u64> {
    int(polynomial_hash(1, elements::<T>(arguments.object(0))?))
}

fn mismatch<T: Copy + Eq>(_: &Thread, arguments: Slots) -> Option<u64> {
    let first = elements::<T>(arguments.object(0))?.get(span(arguments, 1, 4)?)?;
    let second = elements::<T>(arguments.object(2))?.get(span(arguments, 3, 4)?)?;
    position(first.iter().zip(second).position(|(first, second)| first != second))
}

/// Copies within bounds, between arrays whose element types fit.
fn transfer(source: Ref, from: Range<usize>, target: Ref, to: usize) {
    let size = source.shape().element_size();
    if Class::of(source).component().is_some_and(|component| component.kind() == Kind::Reference) {
        return copy_references(source, from.start, target, to, from.len());
    }
    let at = |array: Ref, index: usize| array.address(ELEMENTS_OFFSET + index * size);
    // SAFETY: the callers have checked both ranges.
    unsafe { minijvm_heap::bulk::copy(at(source, from.start), at(target, to), from.len() * size) }
}

/// `System.arraycopy`, where no element needs a check of its own.
pub(super) fn copy(_: &Thread, arguments: Slots) -> Option<u64> {
    let (source, target) = (array(arguments, 0)?, array(arguments, 2)?);
    let (from, to) = (span(arguments, 1, 4)?, span(arguments, 3, 4)?);
    let types_fit = source.shape() == target.shape() || Class::of(source).is_subtype_of(Class::of(target));
    (types_fit && from.end <= source.length() && to.end <= target.length())
        .then(|| transfer(source, from, target, to.start))?;
    DONE
}

/// A new array of the same type with the elements in `range`, which may reach past the end.
fn slice_of(thread: &Thread, original: Ref, range: Range<usize>) -> Option<Ref> {
    let length = range.end.checked_sub(range.start).filter(|_| range.start <= original.length())?;
    let copy = thread.mutator().try_allocate_array(original.shape(), length as u32)?;
    transfer(original, range.start..range.end.min(original.length()), copy, 0);
    Some(copy)
}

fn copy_of(thread: &Thread, arguments: Slots) -> Option<u64> {
    slice_of(thread, arguments.object(0)?, 0..arguments.int(1).try_into().ok()?).map(Ref::bits)
}

fn copy_of_range(thread: &Thread, arguments: Slots) -> Option<u64> {
    slice_of(thread, arguments.object(0)?, between(arguments, 1)?).map(Ref::bits)
}
