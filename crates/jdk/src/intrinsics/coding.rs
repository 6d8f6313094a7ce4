//! Converting between bytes and characters.

use minijvm_interpreter::{Slots, Thread};

use super::{DONE, Leaves, elements, int, span};

/// A character in a `byte[]`.
type Pair = [u8; 2];

pub(super) const LATIN1: Leaves = &[
    ("inflate", "([BI[CII)V", |_, a| {
        convert(a, elements(a.object(0))?, elements(a.object(2))?, <u16 as From<u8>>::from)
    }),
    ("inflate", "([BI[BII)V", |_, a| {
        convert(a, elements(a.object(0))?, pairs(a, 2)?, |byte: u8| u16::from(byte).to_ne_bytes())
    }),
];

pub(super) const UTF16: Leaves = &[
    ("getChar", "([BI)C", |_, a| int(u16::from_ne_bytes(*pairs(a, 0)?.get(a.int(1) as usize)?))),
    ("putChar", "([BII)V", |_, a| {
        *pairs(a, 0)?.get_mut(a.int(1) as usize)? = (a.int(2) as u16).to_ne_bytes();
        DONE
    }),
    ("compress", "([CI[BII)I", |_, a| narrow(a, 0xff)),
];

pub(super) const CODING: Leaves = &[
    ("hasNegatives", "([BII)Z", |_, a| int(!bytes(a)?.is_ascii())),
    ("countPositives", "([BII)I", count_positives),
    ("implEncodeAsciiArray", "([CI[BII)I", |_, a| narrow(a, 0x7f)),
];

fn pairs<'leaf>(arguments: Slots, index: usize) -> Option<&'leaf mut [Pair]> {
    Some(elements::<u8>(arguments.object(index))?.as_chunks_mut().0)
}

/// What the arguments `(array, start, length)` name.
fn bytes<'leaf>(arguments: Slots) -> Option<&'leaf [u8]> {
    elements(arguments.object(0))?.get(span(arguments, 1, 2)?)
}

fn count_positives(_: &Thread, arguments: Slots) -> Option<u64> {
    let bytes = bytes(arguments)?;
    Some(if bytes.is_ascii() { bytes.len() } else { bytes.iter().take_while(|byte| byte.is_ascii()).count() } as u64)
}

/// For the arguments `(source, start, target, start, length)`. Gives the length.
#[inline(always)]
fn convert<S: Copy, T>(arguments: Slots, source: &[S], target: &mut [T], each: impl Fn(S) -> T) -> Option<u64> {
    let (source, target) = (source.get(span(arguments, 1, 4)?)?, target.get_mut(span(arguments, 3, 4)?)?);
    source.iter().zip(target).for_each(|(&from, to)| *to = each(from));
    Some(source.len() as u64)
}

/// Converts characters to bytes if all of them fit `mask`. The JDKs differ in what they report otherwise.
fn narrow(arguments: Slots, mask: u16) -> Option<u64> {
    let source = elements::<u16>(arguments.object(0))?;
    let bits = source.get(span(arguments, 1, 4)?)?.iter().fold(0, |bits, &unit| bits | unit);
    (bits <= mask).then(|| convert(arguments, source, elements(arguments.object(2))?, |unit| unit as u8))?
}
