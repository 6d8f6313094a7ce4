//! Reading, comparing, hashing and cutting strings.

use minijvm_heap::Ref;
use minijvm_interpreter::{Leaf, Text};

use super::results::polynomial_hash;
use super::typed::{Intrinsics, JavaString, Latin1, Nullable, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/String" {
        instance "length" "()I" => Text::length,
        instance "charAt" "(I)C" => Text::unit,
        instance "hashCode" "()I" => hash,
        instance "equals" "(Ljava/lang/Object;)Z" => equals,
        instance "compareTo" "(Ljava/lang/String;)I" => compare,
        instance "startsWith" "(Ljava/lang/String;)Z" => |text: Latin1, start: Latin1| text.0.starts_with(start.0),
        instance "startsWith" "(Ljava/lang/String;I)Z" => starts_with,
        instance "endsWith" "(Ljava/lang/String;)Z" => |text: Latin1, end: Latin1| text.0.ends_with(end.0),
        instance "substring" "(II)Ljava/lang/String;" => substring,
    }
};

fn wide_units(text: Text) -> impl Iterator<Item = u16> {
    text.bytes.as_chunks().0.iter().copied().map(u16::from_ne_bytes)
}

#[inline(always)]
fn hash(leaf: Leaf, string: Ref) -> Option<i32> {
    leaf.string_hash(string, |text| {
        let hash = match text.latin1() {
            Some(bytes) => polynomial_hash(0, bytes.iter().copied()),
            None => polynomial_hash(0, wide_units(text)),
        };
        // The JDK notes a hash of zero in a field of its own.
        (hash != 0).then_some(hash)
    })
}

#[inline(always)]
fn equals<'a>(string: JavaString<'a>, Nullable(other): Nullable<Ref<'a>>) -> Option<bool> {
    if other == Some(string.object()) {
        return Some(true);
    }
    let Some(other) = other.and_then(|other| string.like(other)) else { return Some(false) };
    Some(string.text()? == other.text()?)
}

fn compare(first: Text, second: Text) -> i32 {
    let differ = |&(first, second): &(u16, u16)| first != second;
    let difference = match (first.latin1(), second.latin1()) {
        (Some(first), Some(second)) => first.iter().zip(second).map(|(&a, &b)| (a.into(), b.into())).find(differ),
        _ => (0..).map_while(|index| first.unit(index).zip(second.unit(index))).find(differ),
    };
    match difference {
        Some((first, second)) => i32::from(first) - i32::from(second),
        None => first.length() as i32 - second.length() as i32,
    }
}

fn starts_with(text: Text, start: Text, from: usize) -> Option<bool> {
    let rest = text.bytes.get(from << u8::from(text.is_wide)..)?;
    (text.is_wide == start.is_wide).then(|| rest.starts_with(start.bytes))
}

/// The JDK shares the empty string and the whole one.
fn substring<'a>(leaf: Leaf<'a>, Latin1(text): Latin1, start: usize, end: usize) -> Option<Ref<'a>> {
    let part = text.get(start..end).filter(|part| (1..text.len()).contains(&part.len()))?;
    leaf.try_new_string(false, part.len(), |bytes| {
        bytes.copy_from_slice(part);
        Some(())
    })
}
