//! Joins constants, strings and integers into a new string: one pass to measure, one allocation, one pass to copy.
//!
//! The first argument is the recipe, an `Object[]`: a `byte[]` with the kind of each operand, and then the text
//! before each operand and after the last, null where there is none.

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Ref};
use minijvm_interpreter::{Args, Leaf, Result, Slots, Text, Thread, Value};

pub(super) fn recipe<'t>(thread: &'t Thread, operands: &[&str], texts: &[Vec<u16>]) -> Result<Handle<'t>> {
    let kinds: Vec<u8> = operands.iter().map(|operand| operand.as_bytes()[0]).collect();
    let mut parts = vec![Some(thread.new_primitive_array(Kind::Byte, &kinds)?)];
    for text in texts {
        parts.push((!text.is_empty()).then(|| thread.new_string_utf16(text)).transpose()?);
    }
    thread.new_object_array(thread.registry().well_known().object, &parts)
}

/// Takes the pieces of the result in order.
trait Sink {
    fn latin1(&mut self, bytes: &[u8]);
    /// UTF-16, of which at least one unit is not Latin-1.
    fn utf16(&mut self, bytes: &[u8]);
    fn integer(&mut self, value: i64);
}

/// The arguments of a call, which each pass reads afresh because an allocation may move them.
#[derive(Clone, Copy)]
struct Operands<'a> {
    leaf: Leaf<'a>,
    slots: Slots<'a>,
}

impl<'a> Operands<'a> {
    /// # Safety
    /// `slots` hold a recipe, and then operands of the kinds that it lists. Those that are references are strings.
    #[inline(always)]
    unsafe fn new(leaf: Leaf<'a>, slots: Slots<'a>) -> Self {
        Operands { leaf, slots }
    }

    /// `None` if a string has no characters, because no constructor has finished it.
    #[inline(always)]
    fn feed(self, sink: &mut impl Sink) -> Option<()> {
        // SAFETY: `new` was promised these arguments. Only `recipe` writes a recipe, and no program can get at one.
        unsafe {
            let recipe = self.slots.object(0)?;
            let kinds = recipe.element(0)??.elements_unchecked::<u8>();
            for (index, kind) in (1..).zip(kinds.values()) {
                self.feed_string(recipe.element(index)?, b"", sink)?;
                let bits = self.slots.bits(index);
                match kind {
                    b'I' => sink.integer((bits as i32).into()),
                    b'J' => sink.integer(bits as i64),
                    b'Z' => sink.latin1(if bits as i32 == 0 { b"false" } else { b"true" }),
                    b'C' => match u8::try_from(bits as u16) {
                        Ok(byte) => sink.latin1(&[byte]),
                        Err(_) => sink.utf16(&(bits as u16).to_ne_bytes()),
                    },
                    _ => self.feed_string(self.slots.object(index), b"null", sink)?,
                }
            }
            self.feed_string(recipe.element(kinds.len() + 1)?, b"", sink)
        }
    }

    /// # Safety
    /// `string` is a string or null.
    #[inline(always)]
    unsafe fn feed_string(self, string: Option<Ref<'a>>, for_null: &[u8], sink: &mut impl Sink) -> Option<()> {
        match string {
            // SAFETY: the caller's promise.
            Some(string) => match unsafe { self.leaf.text_unchecked(string) }? {
                Text { is_wide: false, bytes } => sink.latin1(bytes),
                Text { is_wide: true, bytes } => sink.utf16(bytes),
            },
            None if for_null.is_empty() => {}
            None => sink.latin1(for_null),
        }
        Some(())
    }

    /// The result's length in bytes, and whether it is UTF-16.
    fn measure(self) -> Option<(usize, bool)> {
        let mut measure = Measure { units: 0, wide: false };
        self.feed(&mut measure)?;
        Some((if measure.wide { 2 * measure.units } else { measure.units }, measure.wide))
    }

    /// Strings never change, so this finds what `measure` did. If reflection changed one all the same, the result has
    /// wrong characters, but nothing is written outside of `bytes`.
    fn fill(self, bytes: &mut [u8], wide: bool) -> Option<()> {
        self.feed(&mut Output { rest: bytes, wide })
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
        let width = if self.wide { 2 } else { 1 };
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
///
/// # Safety
/// `slots` are the arguments of a generated `<join>`.
pub(crate) unsafe fn join_quickly<'a>(leaf: Leaf<'a>, slots: Slots<'a>) -> Option<u64> {
    // SAFETY: a site passes its own recipe and operands, which it has converted to strings where it had to.
    let operands = unsafe { Operands::new(leaf, slots) };
    let (size, wide) = operands.measure()?;
    leaf.try_new_string(wide, size, |bytes| operands.fill(bytes, wide)).map(Ref::bits)
}

/// # Safety
/// As for [`join_quickly`].
pub(crate) unsafe fn join<'t>(thread: &'t Thread, args: Args<'t>) -> Result<Value<'t>> {
    // SAFETY: as in `join_quickly`.
    let measured = Leaf::enter(thread, |leaf| unsafe { Operands::new(leaf, args.slots(leaf)) }.measure());
    let (size, wide) = measured.ok_or_else(|| thread.throw("java/lang/NullPointerException", ""))?;
    if i32::try_from(size).is_err() {
        return Err(thread.throw("java/lang/OutOfMemoryError", "Overflow: String length out of range"));
    }
    let string = thread.new_string_with(wide, size, |leaf, bytes| {
        // SAFETY: as in `join_quickly`.
        unsafe { Operands::new(leaf, args.slots(leaf)) }.fill(bytes, wide);
    });
    string.map(Value::from)
}
