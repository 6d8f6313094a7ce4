//! Reading, searching, comparing and hashing strings. Most serve only Latin-1, which nearly all strings are.

use minijvm_heap::Ref;
use minijvm_interpreter::{Leaf, Text};

use super::results::{polynomial_hash, position};
use super::typed::{Intrinsics, JavaString, Latin1, Nullable, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/String" {
        instance "length" "()I" => Text::length,
        instance "charAt" "(I)C" => Text::unit,
        instance "hashCode" "()I" => hash,
        instance "equals" "(Ljava/lang/Object;)Z" => equals,
        instance "compareTo" "(Ljava/lang/String;)I" => compare,
        instance "startsWith" "(Ljava/lang/String;)Z" => |text: Latin1, start: Latin1| text.0.starts_with(start.0),
        instance "endsWith" "(Ljava/lang/String;)Z" => |text: Latin1, end: Latin1| text.0.ends_with(end.0),
        instance "indexOf" "(I)I" => |text: Latin1, character: i32| find_character(text, character, 0),
        instance "indexOf" "(II)I" => find_character,
        instance "indexOf" "(Ljava/lang/String;)I" => |text: Latin1, part: Latin1| find_text(text, part, 0),
        instance "indexOf" "(Ljava/lang/String;I)I" => find_text,
        instance "lastIndexOf" "(I)I" => find_last_character,
    }
};

#[inline(always)]
fn hash(leaf: Leaf, string: Ref) -> Option<i32> {
    // The JDK notes a hash of zero in a field of its own.
    leaf.string_hash(string, |text| Some(polynomial_hash(0, text.latin1()?.iter().copied())).filter(|&hash| hash != 0))
}

#[inline(always)]
fn equals<'a>(string: JavaString<'a>, Nullable(other): Nullable<Ref<'a>>) -> Option<bool> {
    if other == Some(string.object()) {
        return Some(true);
    }
    let Some(other) = other.and_then(|other| string.like(other)) else { return Some(false) };
    Some(string.text()? == other.text()?)
}

fn compare(Latin1(first): Latin1, Latin1(second): Latin1) -> i32 {
    match first.iter().zip(second).find(|(first, second)| first != second) {
        Some((&first, &second)) => i32::from(first) - i32::from(second),
        None => first.len() as i32 - second.len() as i32,
    }
}

fn find_character(Latin1(text): Latin1, character: i32, from: usize) -> Option<i32> {
    let found = memchr::memchr(character.try_into().ok()?, text.get(from..)?);
    Some(position(found.map(|found| from + found)))
}

fn find_last_character(Latin1(text): Latin1, character: i32) -> Option<i32> {
    Some(position(memchr::memrchr(character.try_into().ok()?, text)))
}

fn find_text(Latin1(text): Latin1, Latin1(part): Latin1, from: usize) -> Option<i32> {
    let found = memchr::memmem::find(text.get(from..)?, part);
    Some(position(found.map(|found| from + found)))
}
