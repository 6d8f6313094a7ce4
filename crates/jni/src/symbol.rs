//! From a native method to the name and address of its C function (JNI, "Resolving Native Method Names").

use std::fmt::Write;

use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Method;

/// The address that `RegisterNatives` or an earlier call stored, or else that of the method's symbol.
pub(crate) fn address(thread: &Thread, method: Method) -> Result<usize> {
    match method.native_address() {
        0 => look_up(thread, method),
        address => Ok(address),
    }
}

#[cold]
fn look_up(thread: &Thread, method: Method) -> Result<usize> {
    let named = [method].into_iter().chain(crate::library().wrapper_of(method));
    for symbol in named.flat_map(|named| names(named.class().name(), named.name(), named.descriptor())) {
        if let Some(address) = crate::library().find_symbol(thread, method, &symbol)? {
            log::debug!("linked {symbol}");
            // SAFETY: a library is trusted to give this name only to the method's function.
            unsafe { method.set_native_address(address) };
            return Ok(address);
        }
    }
    Err(thread.throw("java/lang/UnsatisfiedLinkError", &method.to_string()))
}

/// The names to try in turn: the short one, then the long one that tells overloads apart.
fn names(class: &str, method: &str, descriptor: &str) -> Vec<String> {
    let parameters: String = minijvm_classfile::descriptor::parameters(descriptor).collect();
    let (Some(class), Some(method)) = (escape(class), escape(method)) else { return Vec::new() };
    let short = format!("Java_{class}_{method}");
    let long = escape(&parameters).map(|parameters| format!("{short}__{parameters}"));
    [short].into_iter().chain(long).collect()
}

/// `None` if a part of the name begins with a digit that would read as an escape after the separator.
fn escape(name: &str) -> Option<String> {
    if name.split('/').any(|part| part.starts_with(['0', '1', '2', '3'])) {
        return None;
    }
    let mut escaped = String::with_capacity(name.len());
    for unit in name.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() => escaped.push(byte.into()),
            Ok(b'/') => escaped.push('_'),
            Ok(b'_') => escaped.push_str("_1"),
            Ok(b';') => escaped.push_str("_2"),
            Ok(b'[') => escaped.push_str("_3"),
            _ => write!(escaped, "_0{unit:04x}").ok()?,
        }
    }
    Some(escaped)
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn names_are_escaped() {
        assert_eq!(
            names("a/B$C", "é_f", "(I[La/D;)V"),
            ["Java_a_B_00024C__000e9_1f", "Java_a_B_00024C__000e9_1f__I_3La_D_2"]
        );
    }

    #[test]
    fn a_name_that_reads_as_an_escape_has_no_symbol() {
        assert!(names("a/1b", "f", "()V").is_empty());
        assert_eq!(names("a/B", "f", "(La/2b;)V"), ["Java_a_B_f"]);
    }
}
