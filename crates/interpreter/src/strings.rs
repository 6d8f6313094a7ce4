//! `java.lang.String` objects to and from Rust text, and the table of interned ones (JVMS 5.1).

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::{DefaultHashBuilder, HashTable};
use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Ref, Weak};
use minijvm_loader::Class;
use parking_lot::Mutex;

use crate::{Result, Thread};

/// `String.coder`. A string is Latin-1 whenever it can be, so equal strings have equal contents.
const LATIN1: u8 = 0;
const UTF16: u8 = 1;

/// A string's characters as it stores them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Contents<'a> {
    coder: u8,
    bytes: &'a [u8],
}

impl Contents<'_> {
    fn len(self) -> usize {
        self.bytes.len() >> self.coder
    }

    fn units(self, range: Range<usize>) -> Vec<u16> {
        let bytes = &self.bytes[range.start << self.coder..range.end << self.coder];
        match self.coder {
            LATIN1 => bytes.iter().copied().map(u16::from).collect(),
            _ => bytes.as_chunks().0.iter().copied().map(u16::from_ne_bytes).collect(),
        }
    }
}

fn with_units<T>(units: &[u16], work: impl FnOnce(Contents) -> T) -> T {
    let (coder, bytes): (_, Vec<u8>) = if units.iter().all(|&unit| unit <= 0xff) {
        (LATIN1, units.iter().map(|&unit| unit as u8).collect())
    } else {
        (UTF16, units.iter().flat_map(|unit| unit.to_ne_bytes()).collect())
    };
    work(Contents { coder, bytes: &bytes })
}

fn with_text<T>(text: &str, work: impl FnOnce(Contents) -> T) -> T {
    if text.is_ascii() {
        work(Contents { coder: LATIN1, bytes: text.as_bytes() })
    } else {
        with_units(&text.encode_utf16().collect::<Vec<_>>(), work)
    }
}

/// The class `String`, and the offsets of its fields.
struct StringLayout {
    class: Class,
    value: usize,
    coder: usize,
}

/// The interned strings. It keeps none of them alive.
#[derive(Default)]
pub(crate) struct InternTable {
    entries: Mutex<HashTable<(u64, Weak)>>,
    hasher: DefaultHashBuilder,
    layout: OnceLock<StringLayout>,
}

impl Thread {
    fn string_layout(&self) -> &'static StringLayout {
        self.runtime().strings.layout.get_or_init(|| {
            let class = self.runtime().registry().well_known().string;
            let offset = |name| class.declared_field(name).expect("String has `value` and `coder`").offset();
            StringLayout { class, value: offset("value"), coder: offset("coder") }
        })
    }

    /// Lends out a string's own bytes, so `work` must reach no safepoint.
    fn with_contents<T>(&self, string: Ref, work: impl FnOnce(Contents) -> T) -> T {
        let layout = self.string_layout();
        // SAFETY: the slice is gone when `work` returns. A string whose constructor has not run has no array.
        let bytes = string.get_ref(layout.value).map_or(&[][..], |value| unsafe { value.elements::<u8>() });
        work(Contents { coder: string.get(layout.coder), bytes })
    }

    fn allocate_string(&self, contents: Contents) -> Result<Handle> {
        let layout = self.string_layout();
        let scope = self.mutator().scope();
        let value = self.new_primitive_array(Kind::Byte, contents.bytes)?;
        let string = self.new_object(layout.class)?.raw();
        string.set_ref(layout.value, Some(value.raw()));
        string.set(layout.coder, contents.coder);
        drop(scope);
        Ok(self.mutator().handle(string))
    }

    pub fn new_string(&self, text: &str) -> Result<Handle> {
        with_text(text, |contents| self.allocate_string(contents))
    }

    pub fn new_string_utf16(&self, units: &[u16]) -> Result<Handle> {
        with_units(units, |contents| self.allocate_string(contents))
    }

    /// The interned string with these contents. If there is none, `candidate` becomes it.
    fn find_interned(&self, contents: Contents, candidate: Option<Handle>) -> Option<Handle> {
        let table = &self.runtime().strings;
        let hash = table.hasher.hash_one(contents);
        let mut entries = table.entries.lock();
        let is_equal = |string| self.with_contents(string, |other| other == contents);
        if let Some((_, found)) = entries.find(hash, |(other, weak)| *other == hash && weak.get().is_some_and(is_equal))
        {
            return found.upgrade(self.mutator());
        }
        let string = candidate?;
        // Dead entries are dropped before the table would grow, which costs a collection nothing.
        if entries.len() == entries.capacity() {
            entries.retain(|(_, weak)| weak.get().is_some());
            let live = entries.len();
            entries.reserve(live.max(1024), |&(hash, _)| hash);
        }
        entries.insert_unique(hash, (hash, Weak::new(string)), |&(hash, _)| hash);
        Some(string)
    }

    fn intern_contents(&self, contents: Contents) -> Result<Handle> {
        match self.find_interned(contents, None) {
            Some(string) => Ok(string),
            None => self.intern(self.allocate_string(contents)?),
        }
    }

    /// `String.intern`.
    pub fn intern(&self, string: Handle) -> Result<Handle> {
        Ok(self.with_contents(string.raw(), |contents| self.find_interned(contents, Some(string))).unwrap_or(string))
    }

    pub fn intern_str(&self, text: &str) -> Result<Handle> {
        with_text(text, |contents| self.intern_contents(contents))
    }

    pub fn intern_utf16(&self, units: &[u16]) -> Result<Handle> {
        with_units(units, |contents| self.intern_contents(contents))
    }

    /// The text of a string, with U+FFFD for each unpaired surrogate.
    pub fn string(&self, string: Handle) -> String {
        self.with_contents(string.raw(), |contents| match str::from_utf8(contents.bytes) {
            Ok(text) if contents.coder == LATIN1 && text.is_ascii() => text.to_owned(),
            _ => String::from_utf16_lossy(&contents.units(0..contents.len())),
        })
    }

    pub fn string_utf16(&self, string: Handle) -> Vec<u16> {
        self.string_region(string, 0..self.string_length(string))
    }

    /// In UTF-16 units.
    pub fn string_length(&self, string: Handle) -> usize {
        self.with_contents(string.raw(), |contents| contents.len())
    }

    /// Part of a string. The caller has checked the range.
    pub fn string_region(&self, string: Handle, range: Range<usize>) -> Vec<u16> {
        self.with_contents(string.raw(), |contents| contents.units(range))
    }
}
