//! Reading, searching, comparing and hashing strings. Most serve only Latin-1, which nearly all strings are.

use minijvm_heap::Ref;
use minijvm_interpreter::{Slots, Thread};

use super::{Leaves, elements, int, polynomial_hash, position};
use crate::fields::fields;

pub(super) const STRING: Leaves = &[
    ("length", "()I", |_, a| Some((bytes(a.object(0)?)?.len() >> u8::from(is_wide(a.object(0)?))) as u64)),
    ("charAt", "(I)C", char_at),
    ("hashCode", "()I", hash),
    ("equals", "(Ljava/lang/Object;)Z", equals),
    ("compareTo", "(Ljava/lang/String;)I", compare),
    ("startsWith", "(Ljava/lang/String;)Z", |_, a| int(text(a, 0)?.starts_with(text(a, 1)?))),
    ("endsWith", "(Ljava/lang/String;)Z", |_, a| int(text(a, 0)?.ends_with(text(a, 1)?))),
    ("indexOf", "(I)I", |_, a| find_character(a, 0)),
    ("indexOf", "(II)I", |_, a| find_character(a, a.int(2).try_into().ok()?)),
    ("indexOf", "(Ljava/lang/String;)I", |_, a| find_text(a, 0)),
    ("indexOf", "(Ljava/lang/String;I)I", |_, a| find_text(a, a.int(2).try_into().ok()?)),
    ("lastIndexOf", "(I)I", |_, a| position(memchr::memrchr(a.int(1).try_into().ok()?, text(a, 0)?))),
];

fields! {
    "java/lang/String" { VALUE = "value", CODER = "coder", HASH = "hash" }
}

fn is_wide(string: Ref) -> bool {
    string.get::<u8>(CODER.offset()) != 0
}

fn bytes<'leaf>(string: Ref) -> Option<&'leaf [u8]> {
    elements(string.get_ref(VALUE.offset())).map(|bytes| &*bytes)
}

/// The characters of the string argument at `index`, if it is Latin-1.
#[inline]
pub(super) fn text<'leaf>(arguments: Slots, index: usize) -> Option<&'leaf [u8]> {
    bytes(arguments.object(index).filter(|&string| !is_wide(string))?)
}

fn char_at(_: &Thread, arguments: Slots) -> Option<u64> {
    let (string, index) = (arguments.object(0)?, arguments.int(1) as u32 as usize);
    match is_wide(string) {
        false => int(*bytes(string)?.get(index)?),
        true => int(u16::from_ne_bytes(*bytes(string)?.as_chunks().0.get(index)?)),
    }
}

fn hash(_: &Thread, arguments: Slots) -> Option<u64> {
    let string = arguments.object(0)?;
    let known: i32 = string.get(HASH.offset());
    if known != 0 {
        return int(known);
    }
    // The JDK notes a hash of zero in a field of its own.
    let hash = Some(polynomial_hash(0, text(arguments, 0)?)).filter(|&hash| hash != 0)?;
    string.set(HASH.offset(), hash);
    int(hash)
}

fn equals(_: &Thread, arguments: Slots) -> Option<u64> {
    let string = arguments.object(0)?;
    int(match arguments.object(1) {
        Some(other) if other == string => true,
        Some(other) if other.shape() == string.shape() => {
            is_wide(string) == is_wide(other) && bytes(string)? == bytes(other)?
        }
        _ => false,
    })
}

fn compare(_: &Thread, arguments: Slots) -> Option<u64> {
    let (first, second) = (text(arguments, 0)?, text(arguments, 1)?);
    int(match first.iter().zip(second).find(|(first, second)| first != second) {
        Some((&first, &second)) => i32::from(first) - i32::from(second),
        None => first.len() as i32 - second.len() as i32,
    })
}

fn find_character(arguments: Slots, from: usize) -> Option<u64> {
    let found = memchr::memchr(arguments.int(1).try_into().ok()?, text(arguments, 0)?.get(from..)?);
    position(found.map(|found| from + found))
}

fn find_text(arguments: Slots, from: usize) -> Option<u64> {
    let found = memchr::memmem::find(text(arguments, 0)?.get(from..)?, text(arguments, 1)?);
    position(found.map(|found| from + found))
}
