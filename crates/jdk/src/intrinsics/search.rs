//! Finding a character or a string in a string. A supplementary character or a negative start is left to the JDK.

use memchr::{memchr, memmem, memrchr};
use minijvm_heap::Elements;
use minijvm_interpreter::Text;
use smallvec::SmallVec;

use super::portions::{PIECE, PORTION, range_of};
use super::results::position;
use super::typed::{Intrinsics, Latin1, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/String" {
        instance "indexOf" "(I)I" => |text: Text, character: i32| find_character(text, character, 0),
        instance "indexOf" "(II)I" => find_character,
        instance "indexOf" "(Ljava/lang/String;)I" => |text: Text, part: Text| find_text(text, part, 0),
        instance "indexOf" "(Ljava/lang/String;I)I" => find_text,
        instance "lastIndexOf" "(I)I" => |text: Text, character: i32| find_last_character(text, character, END),
        instance "lastIndexOf" "(II)I" => find_last_character,
        instance "lastIndexOf" "(Ljava/lang/String;)I" => |text: Text, part: Text| find_last_text(text, part, END),
        instance "lastIndexOf" "(Ljava/lang/String;I)I" => find_last_text,
        static "indexOf" "([BBILjava/lang/String;I)I" => find_in_builder,
    }
};

/// Past the end of any string.
const END: usize = i32::MAX as usize;
/// How many UTF-16 units are compared at once.
const CHUNK: usize = 32;

type Unit = [u8; 2];

/// It has no early exit, so that the compiler can use vector registers.
#[inline(always)]
fn holds(units: &[Unit], wanted: u16) -> bool {
    units.iter().fold(false, |found, &unit| found | (u16::from_ne_bytes(unit) == wanted))
}

fn find_unit(units: &[Unit], wanted: u16) -> Option<usize> {
    let start = units.as_chunks::<CHUNK>().0.iter().take_while(|chunk| !holds(*chunk, wanted)).count() * CHUNK;
    units[start..].iter().position(|&unit| u16::from_ne_bytes(unit) == wanted).map(|found| start + found)
}

fn find_last_unit(units: &[Unit], wanted: u16) -> Option<usize> {
    let skipped = units.as_rchunks::<CHUNK>().1.iter().rev().take_while(|chunk| !holds(*chunk, wanted)).count() * CHUNK;
    units[..units.len() - skipped].iter().rposition(|&unit| u16::from_ne_bytes(unit) == wanted)
}

#[inline]
fn find_character(text: Text, character: i32, from: usize) -> Option<i32> {
    let wanted = u16::try_from(character).ok()?;
    let found = match (text.latin1(), u8::try_from(wanted)) {
        (Some(bytes), Ok(wanted)) => memchr(wanted, bytes.get(from..)?),
        (Some(_), Err(_)) => None,
        (None, _) => find_unit(text.bytes.as_chunks().0.get(from..)?, wanted),
    };
    Some(position(found.map(|found| from + found)))
}

#[inline]
fn find_last_character(text: Text, character: i32, from: usize) -> Option<i32> {
    let (wanted, end) = (u16::try_from(character).ok()?, text.length().min(from + 1));
    Some(position(match (text.latin1(), u8::try_from(wanted)) {
        (Some(bytes), Ok(wanted)) => memrchr(wanted, &bytes[..end]),
        (Some(_), Err(_)) => None,
        (None, _) => find_last_unit(&text.bytes.as_chunks().0[..end], wanted),
    }))
}

fn find_text(text: Text, part: Text, from: usize) -> Option<i32> {
    if part.length() == 1 {
        return find_character(text, part.unit(0)?.into(), from);
    }
    search(text, part, from..text.length(), memmem::find)
}

fn find_last_text(text: Text, part: Text, from: usize) -> Option<i32> {
    if part.length() == 1 {
        return find_last_character(text, part.unit(0)?.into(), from);
    }
    search(text, part, 0..text.length().min(from + part.length()), memmem::rfind)
}

/// Searches a range of `text` byte by byte. In UTF-16 a match may start inside a unit, and then it declines.
#[inline(always)]
fn search(
    text: Text,
    part: Text,
    range: std::ops::Range<usize>,
    find: impl Fn(&[u8], &[u8]) -> Option<usize>,
) -> Option<i32> {
    let unit_size = if text.is_wide { 2 } else { 1 };
    let bytes = text.bytes.get(range.start * unit_size..range.end * unit_size)?;
    let found = match (text.is_wide, part.is_wide) {
        (false, true) => None,
        (true, false) if part.length() > PORTION => return None,
        (true, false) => {
            let widened = part.bytes.iter().flat_map(|&byte| u16::from(byte).to_ne_bytes());
            find(bytes, &widened.collect::<SmallVec<[u8; 128]>>())
        }
        _ => find(bytes, part.bytes),
    };
    let is_whole = found.is_none_or(|offset| offset.is_multiple_of(unit_size));
    is_whole.then(|| position(found.map(|offset| range.start + offset / unit_size)))
}

/// A Latin-1 builder's bytes may change, so it searches copies of them, which overlap by the length of `part`.
fn find_in_builder(bytes: Elements<i8>, coder: i8, length: usize, Latin1(part): Latin1, from: usize) -> Option<i32> {
    const STEP: usize = PIECE / 4;
    const LONGEST: usize = 64 * PORTION;
    if coder != 0 || !(1..STEP).contains(&part.len()) || length > from + LONGEST {
        return None;
    }
    let (bytes, mut room) = (range_of(bytes, 0, length)?, [std::mem::MaybeUninit::uninit(); 2 * STEP]);
    Some(position((from..length).step_by(STEP).find_map(|start| {
        let copy = bytes.part(start..length)?.copy_into(&mut room[..STEP + part.len()]);
        memmem::find(copy, part).map(|found| start + found)
    })))
}
