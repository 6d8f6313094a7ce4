//! Making Latin-1 strings out of others, out of characters and out of numbers.
//!
//! As in the JDK, a string that would not change is its own result. An empty result is left to the JDK.

use minijvm_classfile::Kind;
use minijvm_heap::{Elements, Ref};
use minijvm_interpreter::Leaf;

use super::coding;
use super::typed::{Intrinsics, JavaString, Latin1, intrinsics};
use crate::fields::fields;

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/String" {
        instance "<init>" "([C)V" => |leaf: Leaf, new: Ref, all: Elements<u16>| construct(leaf, new, all, 0, all.len()),
        instance "<init>" "([CII)V" => construct,
        instance "substring" "(II)Ljava/lang/String;" => substring,
        instance "trim" "()Ljava/lang/String;" => trim,
        instance "concat" "(Ljava/lang/String;)Ljava/lang/String;" => concatenate,
        instance "replace" "(CC)Ljava/lang/String;" => replace,
        instance "toLowerCase" "(Ljava/util/Locale;)Ljava/lang/String;" => change_case::<false>,
        instance "toUpperCase" "(Ljava/util/Locale;)Ljava/lang/String;" => change_case::<true>,
    }
    "java/lang/Integer" { static "toString" "(I)Ljava/lang/String;" => decimal::<i32> }
    "java/lang/Long" { static "toString" "(J)Ljava/lang/String;" => decimal::<i64> }
};

fields! {
    "java/lang/String" { BYTES: Object = "value" }
    "java/util/Locale" { BASE_LOCALE: Object = "baseLocale" }
    "sun/util/locale/BaseLocale" { LANGUAGE: Object = "language" }
}

/// A string of `text`, which `edit` may change first.
#[inline(always)]
fn edited<'a>(leaf: Leaf<'a>, text: &[u8], edit: impl FnOnce(&mut [u8])) -> Option<Ref<'a>> {
    if text.is_empty() {
        return None;
    }
    leaf.try_new_string(false, text.len(), |bytes| {
        bytes.copy_from_slice(text);
        edit(bytes);
        Some(())
    })
}

/// The coder of a new string already says Latin-1.
fn construct(leaf: Leaf, string: Ref, characters: Elements<u16>, start: usize, length: usize) -> Option<()> {
    characters.part(start..start + length).filter(|part| !part.is_empty())?;
    let bytes = leaf.still().new_array(leaf.registry().primitive_array(Kind::Byte).shape(), length)?;
    coding::narrow::<0xff>(characters, start, bytes.elements()?, 0, length)?;
    BYTES.token().write(string, Some(bytes));
    Some(())
}

fn substring<'a>(leaf: Leaf<'a>, string: JavaString<'a>, start: usize, end: usize) -> Option<Ref<'a>> {
    let text = string.text()?.latin1()?;
    if start == 0 && end == text.len() { Some(string.object()) } else { edited(leaf, text.get(start..end)?, |_| ()) }
}

fn trim<'a>(leaf: Leaf<'a>, string: JavaString<'a>) -> Option<Ref<'a>> {
    let text = string.text()?.latin1()?;
    let (first, last) = (text.iter().position(|&byte| byte > b' ')?, text.iter().rposition(|&byte| byte > b' ')?);
    substring(leaf, string, first, last + 1)
}

fn concatenate<'a>(leaf: Leaf<'a>, Latin1(first): Latin1, Latin1(second): Latin1) -> Option<Ref<'a>> {
    if first.is_empty() || second.is_empty() {
        return None;
    }
    leaf.try_new_string(false, first.len() + second.len(), |bytes| {
        let (start, end) = bytes.split_at_mut(first.len());
        start.copy_from_slice(first);
        end.copy_from_slice(second);
        Some(())
    })
}

fn replace<'a>(leaf: Leaf<'a>, string: JavaString<'a>, old: u16, new: u16) -> Option<Ref<'a>> {
    let (text, old, new) = (string.text()?.latin1()?, u8::try_from(old).ok()?, u8::try_from(new).ok()?);
    if old == new || memchr::memchr(old, text).is_none() {
        return Some(string.object());
    }
    edited(leaf, text, |bytes| bytes.iter_mut().for_each(|byte| *byte = if *byte == old { new } else { *byte }))
}

/// Only for ASCII, and not in the three languages that have rules of their own for `i`.
fn change_case<'a, const TO_UPPER: bool>(leaf: Leaf<'a>, string: JavaString<'a>, locale: Ref<'a>) -> Option<Ref<'a>> {
    let text = string.text()?.latin1().filter(|text| text.is_ascii())?;
    if !text.iter().any(|byte| if TO_UPPER { byte.is_ascii_lowercase() } else { byte.is_ascii_uppercase() }) {
        return Some(string.object());
    }
    if let b"tr" | b"az" | b"lt" = leaf.text(LANGUAGE.read(BASE_LOCALE.read(locale)?)?)?.bytes {
        return None;
    }
    edited(leaf, text, if TO_UPPER { <[u8]>::make_ascii_uppercase } else { <[u8]>::make_ascii_lowercase })
}

fn decimal<T: itoa::Integer>(leaf: Leaf<'_>, value: T) -> Option<Ref<'_>> {
    edited(leaf, itoa::Buffer::new().format(value).as_bytes(), |_| ())
}
