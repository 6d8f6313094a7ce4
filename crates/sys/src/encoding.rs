//! The locale's character set, in which arguments, variables and file names are written.
//!
//! ASCII counts as UTF-8, since that is what other letters in the `C` locale nearly always are.

use std::ffi::{CStr, CString, OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::ptr;

const UTF_8: &CStr = c"UTF-8";

/// The text that `bytes` stands for. What the character set lacks becomes U+FFFD.
pub fn decode(bytes: impl AsRef<OsStr>) -> String {
    let bytes = bytes.as_ref().as_bytes();
    let converted = charset_for(bytes).and_then(|charset| convert(bytes, &charset, UTF_8, "\u{fffd}"));
    String::from_utf8_lossy(converted.as_deref().unwrap_or(bytes)).into_owned()
}

/// The bytes that name `text` to the operating system. What the character set lacks becomes `?`.
pub fn encode(text: &str) -> OsString {
    let converted = charset_for(text.as_bytes()).and_then(|charset| convert(text.as_bytes(), UTF_8, &charset, "?"));
    converted.map_or_else(|| text.into(), OsString::from_vec)
}

/// The character set that the environment names, or `None` if `bytes` needs no conversion.
fn charset_for(bytes: &[u8]) -> Option<CString> {
    if bytes.is_ascii() {
        return None;
    }
    // SAFETY: the locale is this function's own, and its string is copied before it is freed.
    let charset = unsafe {
        let locale = ptr::NonNull::new(libc::newlocale(libc::LC_ALL_MASK, c"".as_ptr(), ptr::null_mut()))?.as_ptr();
        let charset = CStr::from_ptr(libc::nl_langinfo_l(libc::CODESET, locale)).to_owned();
        libc::freelocale(locale);
        charset
    };
    (![UTF_8, c"ANSI_X3.4-1968"].contains(&&*charset)).then_some(charset)
}

/// `None` if the C library doesn't know one of the character sets.
fn convert(input: &[u8], from: &CStr, to: &CStr, replacement: &str) -> Option<Vec<u8>> {
    // SAFETY: both names are C strings.
    let converter = unsafe { libc::iconv_open(to.as_ptr(), from.as_ptr()) };
    if converter as isize == -1 {
        return None;
    }
    let (mut output, mut rest, mut buffer) = (Vec::new(), input, [0u8; 1024]);
    while !rest.is_empty() {
        let (mut source, mut unread) = (rest.as_ptr().cast_mut().cast(), rest.len());
        let (mut target, mut room) = (buffer.as_mut_ptr().cast(), buffer.len());
        // SAFETY: each pointer has that many bytes behind it, and `iconv` only reads the source.
        unsafe { libc::iconv(converter, &mut source, &mut unread, &mut target, &mut room) };
        output.extend(&buffer[..buffer.len() - room]);
        if unread == rest.len() {
            output.extend(replacement.bytes());
            // A letter of several bytes is replaced once.
            let continuations = rest[1..].iter().take_while(|&&byte| from == UTF_8 && byte & 0xc0 == 0x80).count();
            unread -= 1 + continuations;
        }
        rest = &rest[rest.len() - unread..];
    }
    // SAFETY: the converter is open, and is not used again.
    unsafe { libc::iconv_close(converter) };
    Some(output)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_that_the_target_lacks_is_replaced_once() {
        assert_eq!(convert("é世界a".as_bytes(), UTF_8, c"ISO-8859-1", "?").unwrap(), b"\xe9??a");
    }

    #[test]
    fn conversion_goes_on_after_a_wrong_byte_and_a_full_buffer() {
        assert_eq!(convert(b"\xc0\xa4\xffa", c"EUC-JP", UTF_8, "?").unwrap(), "世?a".as_bytes());
        assert_eq!(convert(&[0xe9; 2000], c"ISO-8859-1", UTF_8, "?").unwrap(), "é".repeat(2000).as_bytes());
        assert_eq!(convert(b"a", c"no such set", UTF_8, "?"), None);
    }
}
