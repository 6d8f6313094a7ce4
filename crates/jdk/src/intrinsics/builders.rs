//! A `StringBuilder` that holds Latin-1.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::{Elements, Handle, Ref};
use minijvm_interpreter::{Leaf, Slots};
use minijvm_loader::{Class, Field};

use super::typed::{Intrinsics, Latin1, Parameter, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/StringBuilder" {
        instance "append" "(Ljava/lang/String;)Ljava/lang/StringBuilder;" => Builder::append,
        instance "append" "(C)Ljava/lang/StringBuilder;" => Builder::append_character,
        instance "append" "(I)Ljava/lang/StringBuilder;" => Builder::append_integer::<i32>,
        instance "append" "(J)Ljava/lang/StringBuilder;" => Builder::append_integer::<i64>,
        instance "append" "(Ljava/lang/CharSequence;II)Ljava/lang/StringBuilder;" => Builder::append_part,
        instance "charAt" "(I)C" => |builder: Builder, index: usize| builder.text()?.get(index).map(u16::from),
        instance "setLength" "(I)V" => Builder::shorten,
        instance "toString" "()Ljava/lang/String;" => Builder::new_string,
    }
};

/// A `StringBuilder`.
#[derive(Clone, Copy)]
struct Builder<'a> {
    leaf: Leaf<'a>,
    object: Ref<'a>,
    layout: &'static Layout,
}

impl<'a> Parameter<'a> for Builder<'a> {
    type Native = Handle<'static>;
    const TRUSTED: &'static str = "Ljava/lang/StringBuilder;";

    #[inline(always)]
    unsafe fn read(leaf: Leaf<'a>, slots: Slots<'a>, index: usize) -> Option<Self> {
        // SAFETY: the caller's promise.
        let object = unsafe { slots.object(index) }?;
        Some(Builder { leaf, object, layout: LAYOUT.get().or_else(|| Builder::find_layout(object))? })
    }
}

/// The offsets of a builder's fields.
struct Layout {
    value: usize,
    coder: usize,
    count: usize,
}

static LAYOUT: OnceLock<Layout> = OnceLock::new();

impl<'a> Builder<'a> {
    #[cold]
    fn find_layout(object: Ref) -> Option<&'static Layout> {
        let offset = |name, descriptor| {
            Class::of(object).find_typed_field(name, descriptor).filter(|field| !field.is_static()).map(Field::offset)
        };
        let layout =
            Layout { value: offset("value", "[B")?, coder: offset("coder", "B")?, count: offset("count", "I")? };
        Some(LAYOUT.get_or_init(|| layout))
    }

    /// Its array, and how much of that is in use. If threads race on the builder, the two need not agree.
    #[inline(always)]
    fn contents(self) -> Option<(Ref<'a>, Elements<'a, u8>, usize)> {
        let Builder { object, layout, .. } = self;
        // SAFETY: a builder has these fields, of these types.
        unsafe {
            let array = object.load_ref(layout.value, Relaxed)?;
            let count = object.load::<u32>(layout.count, Relaxed) as usize;
            (object.load::<u8>(layout.coder, Relaxed) == 0).then(|| (array, array.elements_unchecked(), count))
        }
    }

    #[inline(always)]
    fn text(self) -> Option<Elements<'a, u8>> {
        let (_, bytes, count) = self.contents()?;
        bytes.part(0..count)
    }

    #[inline(always)]
    fn set_count(self, count: usize) {
        // SAFETY: a builder has this field.
        unsafe { self.object.store(self.layout.count, count as u32, Relaxed) };
    }

    #[inline(always)]
    fn append(self, Latin1(text): Latin1) -> Option<Ref<'a>> {
        let (array, bytes, count) = self.contents()?;
        bytes.write(count, text).or_else(|| self.grow(array, count + text.len())?.write(count, text))?;
        self.set_count(count + text.len());
        Some(self.object)
    }

    /// The new capacity is the one that `ensureCapacity` specifies.
    #[inline(never)]
    fn grow(self, array: Ref, needed: usize) -> Option<Elements<'a, u8>> {
        let larger = self.leaf.still().try_copy_of(array, 0..needed.max(2 * array.array_length()? + 2))?;
        // SAFETY: a builder has this field, which held an array of that shape.
        unsafe { self.object.store_ref(self.layout.value, Some(larger), Relaxed) };
        larger.elements()
    }

    fn append_part(self, text: Ref<'a>, start: usize, end: usize) -> Option<Ref<'a>> {
        self.append(Latin1(self.leaf.text(text)?.latin1()?.get(start..end)?))
    }

    fn shorten(self, length: usize) -> Option<()> {
        if length > self.text()?.len() {
            return None;
        }
        self.set_count(length);
        Some(())
    }

    /// JDKs differ in whether an empty string is shared.
    fn new_string(self) -> Option<Ref<'a>> {
        let text = self.text().filter(|text| !text.is_empty())?;
        self.leaf.try_new_string(false, text.len(), |bytes| text.read(0, bytes))
    }

    #[inline(always)]
    fn append_character(self, character: u16) -> Option<Ref<'a>> {
        self.append(Latin1(&[character.try_into().ok()?]))
    }

    #[inline(always)]
    fn append_integer<T: itoa::Integer>(self, value: T) -> Option<Ref<'a>> {
        self.append(Latin1(itoa::Buffer::new().format(value).as_bytes()))
    }
}
