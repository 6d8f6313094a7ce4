//! The layout of `java.lang.String`, which nothing else in the VM knows, and the table of interned ones (JVMS 5.1).

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::{DefaultHashBuilder, HashTable};
use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Mutator, Ref, Shape, Still, Weak};
use minijvm_loader::{Field, Registry};
use parking_lot::Mutex;

/// A string's characters as it stores them. It is Latin-1 whenever it can be, so equal strings have equal contents.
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

    pub(crate) fn of_units<T>(units: &[u16], work: impl FnOnce(Text) -> T) -> T {
        let is_wide = units.iter().any(|&unit| unit > 0xff);
        let bytes: Vec<u8> = match is_wide {
            false => units.iter().map(|&unit| unit as u8).collect(),
            true => units.iter().flat_map(|unit| unit.to_ne_bytes()).collect(),
        };
        work(Text { is_wide, bytes: &bytes })
    }

    pub(crate) fn of_str<T>(text: &str, work: impl FnOnce(Text) -> T) -> T {
        if text.is_ascii() {
            work(Text { is_wide: false, bytes: text.as_bytes() })
        } else {
            Text::of_units(&text.encode_utf16().collect::<Vec<_>>(), work)
        }
    }
}

/// The shapes of a string and of its array, and the offsets of its fields.
pub(crate) struct Layout {
    pub string: Shape,
    pub bytes: Shape,
    value: usize,
    coder: usize,
    hash: usize,
}

impl Layout {
    #[cold]
    fn find(registry: &Registry) -> Layout {
        let class = registry.well_known().string;
        let offset = |name, descriptor| {
            let field = class.find_typed_field(name, descriptor).filter(|field| !field.is_static());
            field.map(Field::offset).expect("a field that String has in every supported JDK")
        };
        let (string, bytes) = (class.shape(), registry.primitive_array(Kind::Byte).shape());
        Layout { string, bytes, value: offset("value", "[B"), coder: offset("coder", "B"), hash: offset("hash", "I") }
    }

    /// The characters of `object`, if it is a string.
    #[inline(always)]
    pub(crate) fn text<'a>(&self, object: Ref<'a>) -> Option<Text<'a>> {
        const EMPTY: Text = Text { is_wide: false, bytes: &[] };
        // SAFETY: it has a string's shape.
        (object.shape() == self.string).then(|| unsafe { self.text_unchecked(object) }.unwrap_or(EMPTY))
    }

    /// `None` if the string has no array, because its constructor never ran.
    ///
    /// # Safety
    /// It is a string.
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
        // SAFETY: it is a string.
        let hash = compute(unsafe { self.text_unchecked(string) }?)?;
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
            string.store(self.coder, u8::from(is_wide), Relaxed);
            fill(std::slice::from_raw_parts_mut(array.address(minijvm_heap::ELEMENTS_OFFSET), array.length_unchecked()))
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
