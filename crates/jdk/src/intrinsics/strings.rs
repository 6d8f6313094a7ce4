//! Reading, comparing and hashing strings.

use minijvm_classfile::Kind;
use minijvm_heap::{Elements, Ref};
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
        instance "regionMatches" "(ILjava/lang/String;II)Z" => region_matches,
        instance "regionMatches" "(ZILjava/lang/String;II)Z" => region_matches_in_any_case,
        instance "equalsIgnoreCase" "(Ljava/lang/String;)Z" => |text: Latin1, other: Latin1| are_alike(text.0, other.0),
        instance "getChars" "(II[CI)V" => copy_characters,
        instance "toCharArray" "()[C" => characters,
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
        // The JDK notes a hash of zero in a field of its own, so as not to read the string again.
        (hash != 0 || text.bytes.is_empty()).then_some(hash)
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
    let offset = if text.is_wide { 2 * from } else { from };
    let rest = text.bytes.get(offset..)?;
    (text.is_wide == start.is_wide).then(|| rest.starts_with(start.bytes))
}

fn region_matches(text: Latin1, start: usize, other: Latin1, other_start: usize, length: usize) -> Option<bool> {
    region_matches_in_any_case(text, false, start, other, other_start, length)
}

#[inline(always)]
fn region_matches_in_any_case(
    Latin1(text): Latin1,
    ignores_case: bool,
    start: usize,
    Latin1(other): Latin1,
    other_start: usize,
    length: usize,
) -> Option<bool> {
    match text.get(start..start + length).zip(other.get(other_start..other_start + length)) {
        Some((first, second)) if ignores_case => are_alike(first, second),
        regions => Some(regions.is_some_and(|(first, second)| first == second)),
    }
}

/// Whether two texts differ at most in case. It declines if that depends on a letter outside ASCII.
fn are_alike(first: &[u8], second: &[u8]) -> Option<bool> {
    if first.len() != second.len() {
        return Some(false);
    }
    match first.iter().zip(second).find(|(first, second)| !first.eq_ignore_ascii_case(second)) {
        Some((first, second)) => (first.is_ascii() || second.is_ascii()).then_some(false),
        None => Some(true),
    }
}

fn copy_characters(text: Text, start: usize, end: usize, target: Elements<u16>, to: usize) -> Option<()> {
    let target = target.part(to..to + end.checked_sub(start)?)?;
    let Some(bytes) = text.latin1() else { return target.view().write(0, text.bytes.get(2 * start..2 * end)?) };
    let (chunks, rest) = bytes.get(start..end)?.as_chunks::<16>();
    for (index, chunk) in chunks.iter().enumerate() {
        target.set_chunk::<16>(16 * index, std::array::from_fn(|index| chunk[index].into()))?;
    }
    rest.iter().zip(16 * chunks.len()..).try_for_each(|(&byte, index)| target.set(index, byte.into()))
}

fn characters<'a>(leaf: Leaf<'a>, text: Text) -> Option<Ref<'a>> {
    let array = leaf.still().new_array(leaf.registry().primitive_array(Kind::Char).shape(), text.length())?;
    copy_characters(text, 0, text.length(), array.elements()?, 0).map(|()| array)
}
