//! `java.lang.String` objects to and from Rust text.

use std::ops::Range;

use minijvm_heap::{Handle, Ref};
use minijvm_loader::Result;

use super::{Leaf, Thread};
use crate::string::{Layout, Text};

impl<'a> Leaf<'a> {
    /// The characters of `object`, if it is a string.
    #[inline(always)]
    pub fn text(self, object: Ref<'a>) -> Option<Text<'a>> {
        self.0.string_layout().text(object)
    }

    /// The same, for hot code that knows what it has. `None` if the string's constructor never ran.
    ///
    /// # Safety
    /// It is a compact string.
    #[inline(always)]
    pub unsafe fn text_unchecked(self, string: Ref<'a>) -> Option<Text<'a>> {
        // SAFETY: the caller's promise.
        unsafe { self.0.string_layout().text_unchecked(string) }
    }

    /// The hash that a string keeps. If that is still zero, what `compute` gives becomes it.
    #[inline(always)]
    pub fn string_hash(self, string: Ref, compute: impl FnOnce(Text) -> Option<i32>) -> Option<i32> {
        self.0.string_layout().cached_hash(string, compute)
    }

    /// A string of `size` bytes that `fill` writes, if the thread's buffer has room and `fill` gives `Some`.
    #[inline]
    pub fn try_new_string(
        self,
        is_wide: bool,
        size: usize,
        fill: impl FnOnce(&mut [u8]) -> Option<()>,
    ) -> Option<Ref<'a>> {
        let layout = self.0.string_layout();
        let array = self.still().try_new_array(layout.array_shape, layout.array_length(size).try_into().ok()?)?;
        let string = self.still().try_new_instance(layout.string)?;
        // SAFETY: both were just made.
        unsafe { layout.build(string, array, is_wide, fill) }.map(|()| string)
    }
}

impl Thread {
    #[inline(always)]
    fn string_layout(&self) -> &'static Layout {
        self.runtime.strings.layout(self.registry())
    }

    fn with_text<T>(&self, string: Handle, work: impl FnOnce(Leaf, Text) -> T) -> T {
        Leaf::enter(self, |leaf| work(leaf, leaf.text(leaf.still().get(string)).expect("a string")))
    }

    /// A string of `size` bytes that `fill` writes.
    pub fn new_string_with(
        &self,
        is_wide: bool,
        size: usize,
        fill: impl FnOnce(Leaf, &mut [u8]),
    ) -> Result<Handle<'_>> {
        let made = self.scope().escape(|thread| {
            let layout = thread.string_layout();
            let array = thread.new_array(layout.array, layout.array_length(size).try_into().unwrap_or(i32::MAX))?;
            let string = thread.new_object(thread.registry().well_known().string)?;
            Leaf::enter(thread, |leaf| {
                let (string, array) = (leaf.still().get(string), leaf.still().get(array));
                // SAFETY: both were just made.
                unsafe { layout.build(string, array, is_wide, |bytes| fill(leaf, bytes)) }
            });
            Ok(Some(string))
        });
        made.map(|string| string.expect("just made"))
    }

    fn allocate_string(&self, text: Text) -> Result<Handle<'_>> {
        self.new_string_with(text.is_wide, text.bytes.len(), |_, bytes| bytes.copy_from_slice(text.bytes))
    }

    pub fn new_string(&self, text: &str) -> Result<Handle<'_>> {
        self.string_layout().encode(text, |text| self.allocate_string(text))
    }

    pub fn new_string_utf16(&self, units: &[u16]) -> Result<Handle<'_>> {
        self.string_layout().encode_units(units, |text| self.allocate_string(text))
    }

    fn find_interned<'t>(&'t self, leaf: Leaf, text: Text, candidate: Option<Handle<'t>>) -> Option<Handle<'t>> {
        self.runtime.strings.find_interned((self.mutator(), leaf.still()), self.string_layout(), text, candidate)
    }

    fn intern_text(&self, text: Text) -> Result<Handle<'_>> {
        match Leaf::enter(self, |leaf| self.find_interned(leaf, text, None)) {
            Some(string) => Ok(string),
            None => Ok(self.intern(self.allocate_string(text)?)),
        }
    }

    /// `String.intern`.
    pub fn intern<'t>(&'t self, string: Handle<'t>) -> Handle<'t> {
        self.with_text(string, |leaf, text| self.find_interned(leaf, text, Some(string))).unwrap_or(string)
    }

    pub fn intern_str(&self, text: &str) -> Result<Handle<'_>> {
        self.string_layout().encode(text, |text| self.intern_text(text))
    }

    pub(crate) fn intern_utf16(&self, units: &[u16]) -> Result<Handle<'_>> {
        self.string_layout().encode_units(units, |text| self.intern_text(text))
    }

    /// The text of a string, with U+FFFD for each unpaired surrogate.
    pub fn string(&self, string: Handle) -> String {
        self.with_text(string, |_, text| match text.latin1().map(str::from_utf8) {
            Some(Ok(ascii)) if ascii.is_ascii() => ascii.to_owned(),
            _ => String::from_utf16_lossy(&text.units(0..text.length())),
        })
    }

    pub fn string_utf16(&self, string: Handle) -> Vec<u16> {
        self.string_region(string, 0..self.string_length(string))
    }

    /// In UTF-16 units.
    pub fn string_length(&self, string: Handle) -> usize {
        self.with_text(string, |_, text| text.length())
    }

    /// Part of a string. The caller has checked the range.
    pub fn string_region(&self, string: Handle, range: Range<usize>) -> Vec<u16> {
        self.with_text(string, |_, text| text.units(range))
    }
}
