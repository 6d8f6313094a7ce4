//! Converting between bytes and characters. A `byte[]` that holds UTF-16 is viewed as characters.

use minijvm_heap::{Elements, Primitive};

use super::typed::{Intrinsics, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/StringLatin1" {
        static "inflate" "([BI[CII)V" => inflate::<u16>,
        static "inflate" "([BI[BII)V" => inflate::<i8>,
    }
    "java/lang/StringUTF16" {
        static "getChar" "([BI)C" => |bytes: Elements<i8>, index: usize| bytes.view::<u16>().get(index),
        static "putChar" "([BII)V" => |bytes: Elements<i8>, at: usize, unit: i32| bytes.view().set(at, unit as u16),
        static "compress" "([CI[BII)I" => narrow::<0xff>,
        static "compress" "([BI[BII)I" => narrow_bytes,
    }
    "java/lang/StringCoding" {
        static "hasNegatives" "([BII)Z" => has_negatives,
        static "countPositives" "([BII)I" => count_positives,
        static "implEncodeAsciiArray" "([CI[BII)I" => narrow::<0x7f>,
        static "implEncodeISOArray" "([BI[BII)I" => narrow_bytes,
    }
    "sun/nio/cs/ISO_8859_1$Encoder" { static "implEncodeISOArray" "([CI[BII)I" => narrow::<0xff> }
};

/// How many elements are handled at once.
const CHUNK: usize = 16;

fn count_positives(bytes: Elements<i8>, start: usize, length: usize) -> Option<usize> {
    let bytes = bytes.part(start..start + length)?;
    let mut count = 0;
    while bytes.chunk::<CHUNK>(count).is_some_and(|chunk| chunk.into_iter().fold(0, |bits, byte| bits | byte) >= 0) {
        count += CHUNK;
    }
    Some(count + bytes.part(count..length)?.values().take_while(|&byte| byte >= 0).count())
}

fn has_negatives(bytes: Elements<i8>, start: usize, length: usize) -> Option<bool> {
    Some(count_positives(bytes, start, length)? < length)
}

fn inflate<T: Primitive>(
    source: Elements<i8>,
    from: usize,
    target: Elements<T>,
    to: usize,
    length: usize,
) -> Option<()> {
    let (source, target) = (source.view::<u8>().part(from..from + length)?, target.view().part(to..to + length)?);
    convert(source, target, |_| true, u16::from)
}

/// Converts characters to bytes, and gives their number.
///
/// It declines at a character above `MAX`, since the JDKs differ in what they report then. By that time it has stored
/// only bytes that the JDK's code will store again.
pub(super) fn narrow<const MAX: u16>(
    source: Elements<u16>,
    from: usize,
    target: Elements<i8>,
    to: usize,
    length: usize,
) -> Option<usize> {
    let (source, target) = (source.part(from..from + length)?, target.part(to..to + length)?);
    let all_fit = |units: &[u16]| units.iter().fold(0, |bits, unit| bits | unit) <= MAX;
    convert(source, target, all_fit, |unit| unit as i8).map(|()| length)
}

fn narrow_bytes(source: Elements<i8>, from: usize, target: Elements<i8>, to: usize, length: usize) -> Option<usize> {
    narrow::<0xff>(source.view(), from, target, to, length)
}

/// Converts `source` to `target`, which is as long, for as long as `all_fit` accepts what was read.
#[inline(always)]
fn convert<S: Primitive, T: Primitive>(
    source: Elements<S>,
    target: Elements<T>,
    all_fit: impl Fn(&[S]) -> bool,
    each: impl Fn(S) -> T,
) -> Option<()> {
    let mut done = 0;
    while let Some(chunk) = source.chunk::<CHUNK>(done) {
        if !all_fit(&chunk) {
            return None;
        }
        target.set_chunk::<CHUNK>(done, std::array::from_fn(|index| each(chunk[index])))?;
        done += CHUNK;
    }
    while let Some(value) = source.get(done) {
        if !all_fit(&[value]) {
            return None;
        }
        target.set(done, each(value))?;
        done += 1;
    }
    Some(())
}
