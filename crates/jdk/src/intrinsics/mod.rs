//! Faster ways to run the JDK methods that HotSpot also treats specially.
//!
//! An intrinsic handles the plain case with no frame. For anything else, such as an index out of range, it declines
//! before it has had any effect and the JDK's own code runs, so exceptions and stack traces stay the JDK's.

mod arrays;
mod boxes;
mod builders;
mod coding;
mod math;
mod objects;
mod strings;
mod unsafe_access;

use std::ops::Range;

use minijvm_heap::Ref;
use minijvm_interpreter::{Intrinsic, LeafFn, Slots};
use minijvm_loader::Method;

/// Name, descriptor and code. A row for a method that this JDK lacks is never used.
type Leaves = &'static [(&'static str, &'static str, LeafFn)];

/// The result of a `void` method.
const DONE: Option<u64> = Some(0);

/// The initializer only loads libjimage, for a native method that the VM supplies.
const IMAGE_BUFFER: Leaves = &[("<clinit>", "()V", |_, _| DONE)];

pub(crate) fn find(method: Method) -> Option<Intrinsic> {
    let class = Some(method.class()).filter(|class| class.is_trusted() && !class.is_hidden())?;
    let leaves = match class.name() {
        "java/lang/Math" | "java/lang/StrictMath" if method.name() == "sqrt" => return Some(Intrinsic::SquareRoot),
        "jdk/internal/misc/Unsafe" => return unsafe_access::find(method).map(Intrinsic::Leaf),
        "java/lang/Integer" | "java/lang/Long" if method.name() == "valueOf" => boxes::BOXES,
        "java/lang/Math" => math::MATH,
        "java/lang/Integer" | "java/lang/Long" | "java/lang/Float" | "java/lang/Double" => math::BITS,
        "java/lang/Object" => objects::OBJECT,
        "java/lang/Class" => objects::CLASS,
        "java/lang/Thread" => objects::THREAD,
        "java/lang/ref/Reference" => objects::REFERENCE,
        "java/lang/System" => objects::SYSTEM,
        "java/util/Objects" | "jdk/internal/util/Preconditions" => objects::CHECKS,
        "java/util/Arrays" => arrays::ARRAYS,
        "java/lang/reflect/Array" => arrays::REFLECTION,
        "jdk/internal/util/ArraysSupport" => arrays::SUPPORT,
        "java/lang/String" => strings::STRING,
        "java/lang/StringBuilder" => builders::BUILDER,
        "java/lang/StringLatin1" => coding::LATIN1,
        "java/lang/StringUTF16" => coding::UTF16,
        "java/lang/StringCoding" => coding::CODING,
        "jdk/internal/jimage/NativeImageBuffer" => IMAGE_BUFFER,
        _ => return None,
    };
    let found =
        leaves.iter().find(|&&(name, descriptor, _)| name == method.name() && descriptor == method.descriptor());
    found.map(|&(_, _, leaf)| Intrinsic::Leaf(leaf))
}

/// An int, or anything narrower, as a result.
#[inline(always)]
fn int(value: impl Into<i32>) -> Option<u64> {
    Some((value.into() as u32).into())
}

#[inline(always)]
fn reference(object: Option<Ref>) -> Option<u64> {
    Some(object.map_or(0, Ref::bits))
}

/// A position as a result, or -1.
#[inline(always)]
fn position(found: Option<usize>) -> Option<u64> {
    int(found.map_or(-1, |found| found as i32))
}

/// The elements of a primitive array. Nothing moves while an intrinsic runs.
#[inline(always)]
fn elements<'leaf, T: Copy>(array: Option<Ref>) -> Option<&'leaf mut [T]> {
    // SAFETY: an intrinsic reaches no safepoint, and its slices end with it.
    array.map(|array| unsafe { array.elements() })
}

/// The range whose start and length are the arguments at those indexes.
#[inline(always)]
fn span(arguments: Slots, start: usize, length: usize) -> Option<Range<usize>> {
    let start = usize::try_from(arguments.int(start)).ok()?;
    Some(start..start + usize::try_from(arguments.int(length)).ok()?)
}

/// The hash that strings, arrays and lists share: times 31, plus the next value.
#[inline(always)]
fn polynomial_hash<T: Copy + Into<i32>>(initial: i32, values: &[T]) -> i32 {
    values.iter().fold(initial, |hash, &value| hash.wrapping_mul(31).wrapping_add(value.into()))
}
