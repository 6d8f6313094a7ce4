//! The layout of `java.lang.String`, which nothing else in the VM knows, and the table of interned ones (JVMS 5.1).

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::{DefaultHashBuilder, HashTable};
use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Mutator, Ref, Shape, Still, Weak};
use minijvm_loader::{Class, Field, Registry};
use parking_lot::Mutex;

/// A string's characters as it stores them. Equal strings have equal contents: a *compact* string is Latin-1 whenever
/// it can be, and in a library without those every string is a `char[]`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Text<'a> {
    /// Whether the bytes are UTF-16 units in the machine's order, and not Latin-1.
    pub is_wide: bool,
    pub bytes: &'a [u8],
}

impl<'a> Text<'a> {
    /// In UTF-16 units.
    #[inline(always)]
    pub fn length(self) -> usize {
        self.bytes.len() >> u8::from(self.is_wide)
    }

    #[inline(always)]
    pub fn latin1(self) -> Option<&'a [u8]> {
        (!self.is_wide).then_some(self.bytes)
    }

    #[inline(always)]
    pub fn unit(self, index: usize) -> Option<u16> {
        match self.is_wide {
            false => self.bytes.get(index).copied().map(u16::from),
            true => self.bytes.as_chunks().0.get(index).copied().map(u16::from_ne_bytes),
        }
    }

    pub fn units(self, range: Range<usize>) -> Vec<u16> {
        range.map_while(|index| self.unit(index)).collect()
    }
}

/// The shapes of a string and of its array, and the offsets of its fields.
pub(crate) struct Layout {
    pub string: Shape,
    pub array: Class,
    pub array_shape: Shape,
    pub is_compact: bool,
    value: usize,
    /// Only a compact string has this field.
    coder: usize,
    hash: usize,
}

impl Layout {
    #[cold]
    fn find(registry: &Registry) -> Layout {
        let class = registry.well_known().string;
        let offset = |name, descriptor| {
            class.find_typed_field(name, descriptor).filter(|field| !field.is_static()).map(Field::offset)
        };
        let coder = offset("coder", "B");
        let array = registry.primitive_array(if coder.is_some() { Kind::Byte } else { Kind::Char });
        Layout {
            string: class.shape(),
            array,
            array_shape: array.shape(),
            is_compact: coder.is_some(),
            value: offset("value", array.name()).expect("a String has an array"),
            coder: coder.unwrap_or_default(),
            hash: offset("hash", "I").expect("a String keeps its hash"),
        }
    }

    /// Lends `work` these characters as a string would store them.
    pub(crate) fn encode_units<T>(&self, units: &[u16], work: impl FnOnce(Text) -> T) -> T {
        let is_wide = !self.is_compact || units.iter().any(|&unit| unit > 0xff);
        let bytes: Vec<u8> = match is_wide {
            false => units.iter().map(|&unit| unit as u8).collect(),
            true => units.iter().flat_map(|unit| unit.to_ne_bytes()).collect(),
        };
        work(Text { is_wide, bytes: &bytes })
    }

    pub(crate) fn encode<T>(&self, text: &str, work: impl FnOnce(Text) -> T) -> T {
        if self.is_compact && text.is_ascii() {
            work(Text { is_wide: false, bytes: text.as_bytes() })
        } else {
            self.encode_units(&text.encode_utf16().collect::<Vec<_>>(), work)
        }
    }

    /// The length of the array that holds `size` bytes of text.
    #[inline(always)]
    pub(crate) fn array_length(&self, size: usize) -> usize {
        if self.is_compact { size } else { size / 2 }
    }

    /// The characters of `object`, if it is a string.
    #[inline(always)]
    pub(crate) fn text<'a>(&self, object: Ref<'a>) -> Option<Text<'a>> {
        // SAFETY: it has a string's shape, and each way of reading suits its layout.
        (object.shape() == self.string).then(|| unsafe {
            let text = if self.is_compact { self.text_unchecked(object) } else { self.characters(object) };
            text.unwrap_or(Text { is_wide: !self.is_compact, bytes: &[] })
        })
    }

    /// # Safety
    /// It is a string that is not compact.
    #[cold]
    unsafe fn characters<'a>(&self, string: Ref<'a>) -> Option<Text<'a>> {
        // SAFETY: such a string has a `char[]`, which nobody writes once it exists.
        let bytes = unsafe { string.load_ref(self.value, Relaxed)?.elements_unchecked::<u16>().view().as_slice() };
        Some(Text { is_wide: true, bytes })
    }

    /// `None` if the string has no array, because its constructor never ran.
    ///
    /// # Safety
    /// It is a compact string.
    #[inline(always)]
    pub(crate) unsafe fn text_unchecked<'a>(&self, string: Ref<'a>) -> Option<Text<'a>> {
        // SAFETY: a string has these fields, and nobody writes its array once it exists.
        unsafe {
            let bytes = string.load_ref(self.value, Relaxed)?.elements_unchecked().as_slice();
            Some(Text { is_wide: string.load::<u8>(self.coder, Relaxed) != 0, bytes })
        }
    }

    /// The hash that a string keeps, which `compute` is asked for if that is still zero.
    #[inline(always)]
    pub(crate) fn cached_hash(&self, string: Ref, compute: impl FnOnce(Text) -> Option<i32>) -> Option<i32> {
        // SAFETY: a string has this field.
        let known = (string.shape() == self.string).then(|| unsafe { string.load(self.hash, Relaxed) })?;
        if known != 0 {
            return Some(known);
        }
        let hash = compute(self.text(string)?)?;
        // SAFETY: a string has this field. Threads that race here store the same number.
        unsafe { string.store(self.hash, hash, Relaxed) };
        Some(hash)
    }

    /// Makes a string of `array`, after `fill` has written that.
    ///
    /// # Safety
    /// Both are new objects of this layout's shapes, and nothing else can reach them.
    #[inline]
    pub(crate) unsafe fn build<T>(
        &self,
        string: Ref,
        array: Ref,
        is_wide: bool,
        fill: impl FnOnce(&mut [u8]) -> T,
    ) -> T {
        // SAFETY: the caller's promise.
        unsafe {
            string.store_ref(self.value, Some(array), Relaxed);
            let mut size = array.length_unchecked();
            if self.is_compact {
                string.store(self.coder, u8::from(is_wide), Relaxed);
            } else {
                size *= 2;
            }
            fill(std::slice::from_raw_parts_mut(array.address(minijvm_heap::ELEMENTS_OFFSET), size))
        }
    }
}

#[derive(Default)]
pub(crate) struct Strings {
    layout: OnceLock<Layout>,
    /// The interned strings and their hashes. It keeps none of them alive.
    interned: Mutex<HashTable<(u64, Weak)>>,
    hasher: DefaultHashBuilder,
}

impl Strings {
    #[inline(always)]
    pub(crate) fn layout(&self, registry: &Registry) -> &Layout {
        self.layout.get_or_init(|| Layout::find(registry))
    }

    /// The interned string with this text. If there is none, `candidate` becomes it.
    pub(crate) fn find_interned<'t>(
        &self,
        (mutator, still): (&'t Mutator, Still),
        layout: &Layout,
        text: Text,
        candidate: Option<Handle<'t>>,
    ) -> Option<Handle<'t>> {
        let hash = self.hasher.hash_one(text);
        let mut entries = self.interned.lock();
        let is_equal = |weak: &Weak| still.weak(weak).and_then(|string| layout.text(string)) == Some(text);
        if let Some((_, found)) = entries.find(hash, |(other, weak)| *other == hash && is_equal(weak)) {
            return found.upgrade(mutator);
        }
        let string = candidate?;
        // Dead entries are dropped before the table would grow, which costs a collection nothing.
        if entries.len() == entries.capacity() {
            entries.retain(|(_, weak)| !weak.is_cleared());
            let live = entries.len();
            entries.reserve(live.max(1024), |&(hash, _)| hash);
        }
        entries.insert_unique(hash, (hash, Weak::new(string)), |&(hash, _)| hash);
        Some(string)
    }
}
