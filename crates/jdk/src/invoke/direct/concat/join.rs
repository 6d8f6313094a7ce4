//! Joins constants, strings and integers into a new string: one pass to measure, one allocation, one pass to copy.
//!
//! The first argument is the recipe, an `Object[]`: a `byte[]` with the kind of each operand, and then the text
//! before each operand and after the last, null where there is none.

use std::sync::OnceLock;
use std::sync::atomic::{Ordering::Release, fence};

use minijvm_classfile::Kind;
use minijvm_heap::{ELEMENTS_OFFSET, Handle, REFERENCE_SIZE, Ref, Shape};
use minijvm_interpreter::{Args, Result, Slots, Thread, Value};
use minijvm_loader::Class;

use super::STRING_CLASS;
use crate::fields::fields;

fields! { "java/lang/String" { VALUE = "value", CODER = "coder" } }

/// How strings are made, looked up when the first site is linked.
struct StringLayout {
    string: Shape,
    string_size: usize,
    bytes: Shape,
    value: usize,
    coder: usize,
}

static LAYOUT: OnceLock<StringLayout> = OnceLock::new();

pub(super) fn recipe(thread: &Thread, operands: &[&str], texts: &[Vec<u16>]) -> Result<Handle> {
    let kinds: Vec<u8> = operands.iter().map(|operand| operand.as_bytes()[0]).collect();
    let kinds = thread.new_primitive_array(Kind::Byte, &kinds)?;
    let string = STRING_CLASS.get(thread)?;
    LAYOUT.get_or_init(|| StringLayout {
        string: string.shape(),
        string_size: string.instance_size(),
        bytes: Class::of_handle(kinds).shape(),
        value: VALUE.offset(),
        coder: CODER.offset(),
    });
    let mut parts = vec![Some(kinds)];
    for text in texts {
        parts.push((!text.is_empty()).then(|| thread.new_string_utf16(text)).transpose()?);
    }
    thread.new_object_array(thread.registry().well_known().object, &parts)
}

/// The arguments of a call, read afresh in each pass because an allocation may move them.
trait Operands {
    fn int(&self, index: usize) -> i32;
    fn long(&self, index: usize) -> i64;
    fn object(&self, index: usize) -> Option<Ref>;
}

impl Operands for Slots {
    fn int(&self, index: usize) -> i32 {
        Slots::int(*self, index)
    }
    fn long(&self, index: usize) -> i64 {
        Slots::long(*self, index)
    }
    fn object(&self, index: usize) -> Option<Ref> {
        Slots::object(*self, index)
    }
}

impl Operands for Args {
    fn int(&self, index: usize) -> i32 {
        Args::int(*self, index)
    }
    fn long(&self, index: usize) -> i64 {
        Args::long(*self, index)
    }
    fn object(&self, index: usize) -> Option<Ref> {
        Args::object(*self, index).map(Handle::raw)
    }
}

/// Takes the pieces of the result in order.
trait Sink {
    fn latin1(&mut self, bytes: &[u8]);
    /// UTF-16, of which at least one unit is not Latin-1.
    fn utf16(&mut self, bytes: &[u8]);
    fn integer(&mut self, value: i64);
}

impl StringLayout {
    #[inline(always)]
    fn feed(&self, operands: &impl Operands, sink: &mut impl Sink) -> Option<()> {
        let recipe = operands.object(0)?;
        let part = |index: usize| recipe.get_ref(ELEMENTS_OFFSET + index * REFERENCE_SIZE);
        // SAFETY: it is a `byte[]`, and there is no safepoint here.
        let kinds = unsafe { part(0)?.elements::<u8>() };
        for (index, kind) in (1..).zip(kinds.iter()) {
            if let Some(text) = part(index) {
                self.feed_string(text, sink)?;
            }
            match kind {
                b'I' => sink.integer(operands.int(index).into()),
                b'J' => sink.integer(operands.long(index)),
                b'Z' => sink.latin1(if operands.int(index) == 0 { b"false" } else { b"true" }),
                b'C' => match (operands.int(index) as u16).to_le_bytes() {
                    [low, 0] => sink.latin1(&[low]),
                    unit => sink.utf16(&unit),
                },
                _ => match operands.object(index) {
                    Some(string) => self.feed_string(string, sink)?,
                    None => sink.latin1(b"null"),
                },
            }
        }
        part(kinds.len() + 1).map_or(Some(()), |text| self.feed_string(text, sink))
    }

    #[inline(always)]
    fn feed_string(&self, string: Ref, sink: &mut impl Sink) -> Option<()> {
        // SAFETY: a string's value is a `byte[]`, and there is no safepoint here.
        let bytes = unsafe { string.get_ref(self.value)?.elements::<u8>() };
        if string.get::<u8>(self.coder) == 0 {
            sink.latin1(bytes)
        } else {
            sink.utf16(bytes)
        }
        Some(())
    }

    /// The result's length in bytes, and whether it is UTF-16.
    fn measure(&self, operands: &impl Operands) -> Option<(usize, bool)> {
        let mut measure = Measure { units: 0, wide: false };
        self.feed(operands, &mut measure)?;
        Some((measure.units << u8::from(measure.wide), measure.wide))
    }

    fn fill(&self, operands: &impl Operands, string: Ref, bytes: Ref, wide: bool) -> Option<()> {
        // SAFETY: it is a new `byte[]` that nothing else refers to, and there is no safepoint here.
        self.feed(operands, &mut Output { rest: unsafe { bytes.elements::<u8>() }, wide })?;
        string.set_ref(self.value, Some(bytes));
        string.set::<u8>(self.coder, wide.into());
        // The fields are final, so even a thread that gets the string through a race must see them (JLS 17.5).
        fence(Release);
        Some(())
    }
}

fn decimal_length(value: i64) -> usize {
    value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(value < 0)
}

struct Measure {
    units: usize,
    wide: bool,
}

impl Sink for Measure {
    fn latin1(&mut self, bytes: &[u8]) {
        self.units += bytes.len();
    }
    fn utf16(&mut self, bytes: &[u8]) {
        self.units += bytes.len() / 2;
        self.wide = true;
    }
    fn integer(&mut self, value: i64) {
        self.units += decimal_length(value);
    }
}

/// Writes into zeroed memory, so the high byte of a widened Latin-1 character needs no store.
struct Output<'a> {
    rest: &'a mut [u8],
    wide: bool,
}

impl<'a> Output<'a> {
    fn take(&mut self, length: usize) -> &'a mut [u8] {
        self.rest.split_off_mut(..length).unwrap_or_default()
    }
}

impl Sink for Output<'_> {
    fn latin1(&mut self, bytes: &[u8]) {
        if self.wide {
            self.take(bytes.len() * 2).chunks_exact_mut(2).zip(bytes).for_each(|(unit, &byte)| unit[0] = byte);
        } else {
            self.utf16(bytes);
        }
    }

    fn utf16(&mut self, bytes: &[u8]) {
        if let Some(target) = self.rest.split_off_mut(..bytes.len()) {
            target.copy_from_slice(bytes);
        }
    }

    fn integer(&mut self, value: i64) {
        let width = 1 + usize::from(self.wide);
        let target = self.take(decimal_length(value) * width);
        let mut magnitude = value.unsigned_abs();
        let mut end = target.len();
        while end >= width {
            end -= width;
            target[end] = b'0' + (magnitude % 10) as u8;
            magnitude /= 10;
        }
        if let Some(first) = target.first_mut().filter(|_| value < 0) {
            *first = b'-';
        }
    }
}

/// Joins without a frame, if the thread's allocation buffer has room.
pub(crate) fn join_quickly(thread: &Thread, operands: Slots) -> Option<u64> {
    let layout = LAYOUT.get()?;
    let (length, wide) = layout.measure(&operands)?;
    let bytes = thread.mutator().try_allocate_array(layout.bytes, i32::try_from(length).ok()? as u32)?;
    let string = thread.mutator().try_allocate(layout.string, layout.string_size)?;
    layout.fill(&operands, string, bytes, wide)?;
    Some(string.bits())
}

pub(crate) fn join(thread: &Thread, operands: Args) -> Result<Value> {
    let measured = LAYOUT.get().and_then(|layout| Some((layout, layout.measure(&operands)?)));
    // Only a string that no constructor has finished has no value.
    let (layout, (length, wide)) = measured.ok_or_else(|| thread.throw("java/lang/NullPointerException", ""))?;
    let length = i32::try_from(length)
        .map_err(|_| thread.throw("java/lang/OutOfMemoryError", "Overflow: String length out of range"))?;
    let bytes = thread.new_array(thread.registry().primitive(Kind::Byte).array_class(thread)?, length)?;
    let string = thread.new_object(STRING_CLASS.get(thread)?)?;
    layout.fill(&operands, string.raw(), bytes.raw(), wide);
    Ok(string.into())
}
