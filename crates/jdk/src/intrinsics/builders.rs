//! `StringBuilder.append`, for Latin-1 text that fits the room there is.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::{Handle, Ref};
use minijvm_interpreter::{Leaf, Slots};
use minijvm_loader::{Class, Field};

use super::typed::{Intrinsics, Latin1, Parameter, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/StringBuilder" {
        instance "append" "(Ljava/lang/String;)Ljava/lang/StringBuilder;" => Builder::append,
        instance "append" "(C)Ljava/lang/StringBuilder;" => Builder::append_character,
        instance "append" "(I)Ljava/lang/StringBuilder;" => Builder::append_integer::<i32>,
        instance "append" "(J)Ljava/lang/StringBuilder;" => Builder::append_integer::<i64>,
    }
};

/// A `StringBuilder`.
struct Builder<'a>(Ref<'a>);

impl<'a> Parameter<'a> for Builder<'a> {
    type Native = Handle<'static>;
    const TRUSTED: &'static str = "Ljava/lang/StringBuilder;";

    #[inline(always)]
    unsafe fn read(_: Leaf<'a>, slots: Slots<'a>, index: usize) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { slots.object(index) }.map(Builder)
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

    /// If threads race on the builder, its fields need not agree. The array's own length still bounds the write.
    #[inline(always)]
    fn append(self, Latin1(text): Latin1) -> Option<Ref<'a>> {
        let Builder(object) = self;
        let layout = LAYOUT.get().or_else(|| Builder::find_layout(object))?;
        // SAFETY: a builder has these fields, of these types.
        unsafe {
            if object.load::<u8>(layout.coder, Relaxed) != 0 {
                return None;
            }
            let start = object.load::<u32>(layout.count, Relaxed) as usize;
            object.load_ref(layout.value, Relaxed)?.elements_unchecked().write(start, text)?;
            object.store(layout.count, (start + text.len()) as u32, Relaxed);
        }
        Some(object)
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
