//! Modified UTF-8 (JVMS 4.4.7). It can hold unpaired surrogates, which no Rust string or CESU-8 decoder can.

use crate::reader::Reader;

/// Each UTF-16 unit with the number of bytes that encode it, or `None` for a malformed sequence.
fn units(bytes: &[u8]) -> impl Iterator<Item = Option<(u16, usize)>> {
    let mut reader = Reader(bytes);
    std::iter::from_fn(move || {
        let lead = reader.u8()?;
        let (bits, length) = match lead {
            0x01..=0x7f => (lead, 1),
            0xc0..=0xdf => (lead & 0x1f, 2),
            0xe0..=0xef => (lead & 0x0f, 3),
            _ => return Some(None),
        };
        let unit = (1..length).try_fold(u16::from(bits), |unit, _| {
            reader.u8().filter(|byte| byte & 0xc0 == 0x80).map(|byte| unit << 6 | u16::from(byte & 0x3f))
        });
        Some(unit.map(|unit| (unit, length)))
    })
}

fn is_shortest((unit, length): (u16, usize)) -> bool {
    match length {
        2 => unit == 0 || unit >= 0x80,
        3 => unit >= 0x800,
        _ => true,
    }
}

/// `allows_overlong` admits characters that take more bytes than they need, as Java did until 1.4.
pub(crate) fn is_well_formed(bytes: &[u8], allows_overlong: bool) -> bool {
    bytes.iter().fold(true, |is_plain, &byte| is_plain & (byte as i8 > 0))
        || units(bytes).all(|unit| unit.is_some_and(|unit| allows_overlong || is_shortest(unit)))
}

pub(crate) fn to_utf16(bytes: &[u8]) -> Vec<u16> {
    units(bytes).map(|unit| unit.map_or(0xfffd, |(unit, _)| unit)).collect()
}

/// Names that differ in the file must stay different, so an unpaired surrogate or an overlong form becomes a
/// private-use character.
pub(crate) fn to_string(bytes: &[u8]) -> String {
    let stand_in = |surrogate: u16| char::from_u32(0x10_2000 + u32::from(surrogate)).unwrap_or_default();
    let units = units(bytes).map(|unit| match unit {
        Some(unit) if is_shortest(unit) => unit.0,
        overlong => overlong.map_or(0xfffd, |(unit, _)| 0xe000 + unit),
    });
    char::decode_utf16(units).map(|c| c.unwrap_or_else(|error| stand_in(error.unpaired_surrogate()))).collect()
}
