//! The whole groups of three bytes and four digits in Base64. Padding, line breaks and errors stay the JDK's.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::Simd;
use base64::engine::general_purpose::NO_PAD;
use minijvm_heap::{Elements, Ref};

use super::portions::{PIECE, PORTION, Progress, for_each_piece, range_of};
use super::typed::{Intrinsics, LongIntrinsics, intrinsics, long_intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/util/Base64$Decoder" { instance "decodeBlock" "([BII[BIZZ)I" => decode }
};

pub(super) const LONG_INTRINSICS: LongIntrinsics = long_intrinsics! {
    "java/util/Base64$Encoder" { instance "encodeBlock" "([BII[BIZ)V" => encode }
};

/// How many groups are converted at once.
const BATCH: usize = PIECE / 12;
/// The longest line of MIME, and a little more.
const LINE: usize = 80;

fn engine(is_url: bool) -> &'static Simd {
    static ENGINES: LazyLock<[Simd; 2]> = LazyLock::new(|| [Simd::standard(NO_PAD), Simd::url_safe(NO_PAD)]);
    &ENGINES[usize::from(is_url)]
}

#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn encode(
    progress: &mut Progress,
    _encoder: Ref,
    input: Elements<i8>,
    start: usize,
    end: usize,
    output: Elements<i8>,
    to: usize,
    is_url: bool,
) -> Option<()> {
    let bytes =
        input.view().part(start..end).filter(|bytes| bytes.len().is_multiple_of(3) && !input.is_same(output))?;
    let output = range_of(output, to, bytes.len() / 3 * 4)?;
    let portion = progress.next(bytes.len());
    let (mut written, mut digits) = (portion.start / 3 * 4, [0; BATCH * 4]);
    for_each_piece(bytes.part(portion)?, |_, piece| {
        for batch in piece.chunks(BATCH * 3) {
            let count = engine(is_url).encode_slice(batch, &mut digits).ok()?;
            output.write(written, &digits[..count])?;
            written += count;
        }
        Some(())
    })
}

/// Gives the number of bytes that it wrote. It may stop after any group, since the JDK goes on from there. So it stops
/// before one that is not all digits or has no room, and after a portion.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn decode(
    _decoder: Ref,
    input: Elements<i8>,
    start: usize,
    end: usize,
    output: Elements<i8>,
    to: usize,
    is_url: bool,
    is_mime: bool,
) -> Option<usize> {
    let digits = input.view().part(start..end).filter(|_| !input.is_same(output))?;
    let output = output.view().part(to..output.len())?;
    let length = (digits.len() / 4).min(output.len() / 3) * 4;
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || (if is_url { b"-_" } else { b"+/" }).contains(byte);
    let (mut written, mut bytes) = (0, [0; BATCH * 3]);
    for_each_piece(digits.part(0..length.min(if is_mime { LINE } else { PORTION }))?, |_, piece| {
        for batch in piece.chunks(BATCH * 4) {
            let mut convert = |digits: &[u8]| engine(is_url).decode_slice(digits, &mut bytes).ok();
            let plain = || batch.iter().take_while(|byte| is_digit(byte)).count() / 4 * 4;
            let count = convert(batch).or_else(|| convert(&batch[..plain()]))?;
            output.write(written, &bytes[..count])?;
            written += count;
            if count < BATCH * 3 {
                return None;
            }
        }
        Some(())
    });
    Some(written)
}
