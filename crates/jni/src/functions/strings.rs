//! Strings, as UTF-16 and as modified UTF-8. C always gets a copy, since most strings are stored as Latin-1.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};

use super::{IsCopy, lend, region, take_back};
use crate::env::Env;
use crate::library;
use crate::modified_utf8::{self, Text};
use crate::reference::Object;

pub(crate) extern "C" fn new(env: &Env, units: *const u16, length: i32) -> Object {
    // SAFETY: C passes that many units.
    let units = if length > 0 { unsafe { std::slice::from_raw_parts(units, length as usize) } } else { &[] };
    env.run_object(|thread| thread.new_string_utf16(units))
}

pub(crate) extern "C" fn new_utf(env: &Env, text: Text) -> Object {
    env.run_value(|thread| new_string_from(thread, text).map(Value::from))
}

pub(super) fn new_string_from(thread: &Thread, text: Text) -> Result<Option<Handle<'_>>> {
    text.bytes().map(|bytes| thread.new_string_utf16(&modified_utf8::decode(bytes))).transpose()
}

pub(crate) extern "C" fn length(env: &Env, string: Object) -> i32 {
    env.run(|thread| Ok(thread.string_length(string.non_null(thread)?) as i32))
}

pub(crate) extern "C" fn utf_length_as_long(env: &Env, string: Object) -> i64 {
    env.run(|thread| Ok(modified_utf8::encode(&thread.string_utf16(string.non_null(thread)?)).len() as i64))
}

pub(crate) extern "C" fn utf_length(env: &Env, string: Object) -> i32 {
    utf_length_as_long(env, string).try_into().unwrap_or(i32::MAX)
}

/// C gets null for a string whose constructor has not run.
fn units_to_lend(env: &Env, string: Object) -> Option<Vec<u16>> {
    env.run(|thread| {
        let string = string.non_null(thread)?;
        let units = thread.string_utf16(string);
        let is_constructed = !units.is_empty() || library().is_constructed_string(thread, string);
        Ok(is_constructed.then_some(units))
    })
}

/// Also serves `GetStringCritical`.
pub(crate) extern "C" fn chars(env: &Env, string: Object, is_copy: IsCopy) -> *mut u16 {
    units_to_lend(env, string).map(|units| lend(&units, is_copy)).unwrap_or_default()
}

pub(crate) extern "C" fn utf_chars(env: &Env, string: Object, is_copy: IsCopy) -> *mut u8 {
    units_to_lend(env, string).map(|units| lend(&modified_utf8::encode(&units), is_copy)).unwrap_or_default()
}

pub(crate) extern "C" fn release(_: &Env, _string: Object, copy: *mut u8) {
    // SAFETY: C releases each copy once.
    unsafe { take_back(copy) };
}

fn region_units(env: &Env, string: Object, start: i32, count: i32) -> Option<Vec<u16>> {
    env.try_run(|thread| {
        let string = string.non_null(thread)?;
        let range = region(start, count, thread.string_length(string))
            .ok_or_else(|| thread.throw("java/lang/StringIndexOutOfBoundsException", ""))?;
        Ok(thread.string_region(string, range))
    })
}

pub(crate) extern "C" fn get_region(env: &Env, string: Object, start: i32, count: i32, buffer: *mut u16) {
    if let Some(units) = region_units(env, string, start, count).filter(|units| !units.is_empty()) {
        // SAFETY: C's buffer has room for the region.
        unsafe { buffer.copy_from_nonoverlapping(units.as_ptr(), units.len()) };
    }
}

/// HotSpot ends the text with a NUL, which the specification doesn't mention and the JDK's libraries rely on.
pub(crate) extern "C" fn get_utf_region(env: &Env, string: Object, start: i32, count: i32, buffer: *mut u8) {
    if let Some(units) = region_units(env, string, start, count).filter(|_| !buffer.is_null()) {
        let mut bytes = modified_utf8::encode(&units);
        bytes.push(0);
        // SAFETY: C's buffer has room for the region and its terminator.
        unsafe { buffer.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
}
