//! C strings in JNI are modified UTF-8 (JVMS 4.4.7): each UTF-16 unit is coded on its own, so unpaired surrogates
//! survive, and NUL takes two bytes.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

/// A `const char *` from C, which is trusted to be null or terminated.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

impl Text {
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: see the type's comment.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub(crate) fn decoded(&self) -> Option<Cow<'_, str>> {
        let bytes = self.bytes()?;
        Some(str::from_utf8(bytes).map_or_else(|_| String::from_utf16_lossy(&decode(bytes)).into(), Cow::from))
    }
}

pub(crate) fn encode(units: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(units.len() + 1);
    for &unit in units {
        let continuation = |shift: u32| 0x80 | ((unit >> shift) as u8 & 0x3f);
        match unit {
            1..=0x7f => bytes.push(unit as u8),
            0 | 0x80..=0x7ff => bytes.extend([0xc0 | (unit >> 6) as u8, continuation(0)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, continuation(6), continuation(0)]),
        }
    }
    bytes
}

/// `NewStringUTF` has no way to refuse its input, so a byte that begins no sequence stands for itself.
pub(crate) fn decode(mut bytes: &[u8]) -> Vec<u16> {
    let payload = |byte: u8| u16::from(byte & 0x3f);
    let mut units = Vec::with_capacity(bytes.len());
    loop {
        let (unit, length) = match *bytes {
            [] => return units,
            [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ..] => (payload(a) << 6 | payload(b), 2),
            [a @ 0xe0..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ..] => {
                (u16::from(a) << 12 | payload(b) << 6 | payload(c), 3)
            }
            [byte, ..] => (byte.into(), 1),
        };
        units.push(unit);
        bytes = &bytes[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::{decode, encode};

    #[test]
    fn every_unit_survives_and_none_makes_a_nul() {
        let units: Vec<u16> = (0..=u16::MAX).collect();
        let bytes = encode(&units);
        assert!(!bytes.contains(&0));
        assert_eq!(decode(&bytes), units);
    }
}
