//! Boxing ints and longs.

use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::{Primitive, Ref, Root, Shape};
use minijvm_interpreter::Leaf;

use super::typed::{Intrinsics, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/Integer" { static "valueOf" "(I)Ljava/lang/Integer;" => box_int }
    "java/lang/Long" { static "valueOf" "(J)Ljava/lang/Long;" => box_long }
};

#[inline(always)]
fn box_int(leaf: Leaf<'_>, value: i32) -> Option<Ref<'_>> {
    static BOXER: Boxer<i32> = Boxer::new("java/lang/Integer", "java/lang/Integer$IntegerCache");
    BOXER.value_of(leaf, value)
}

#[inline(always)]
fn box_long(leaf: Leaf<'_>, value: i64) -> Option<Ref<'_>> {
    static BOXER: Boxer<i64> = Boxer::new("java/lang/Long", "java/lang/Long$LongCache");
    BOXER.value_of(leaf, value)
}

/// The lowest value that has a shared box (JLS 5.1.7). The length of the JDK's array of them gives the highest.
const LOWEST_SHARED: i64 = -128;

struct Boxer<T> {
    class: &'static str,
    cache_class: &'static str,
    layout: OnceLock<Layout>,
    content: PhantomData<T>,
}

struct Layout {
    /// A box's shape, and the offset of its field.
    shape: Shape,
    value: usize,
    /// The mirror that has the static array of shared boxes, and the offset of that.
    statics: Root,
    cache: usize,
}

impl<T: Primitive + Into<i64>> Boxer<T> {
    const fn new(class: &'static str, cache_class: &'static str) -> Self {
        Self { class, cache_class, layout: OnceLock::new(), content: PhantomData }
    }

    /// Finds nothing until the JDK's own `valueOf` has filled the cache.
    #[cold]
    fn find_layout(&self, leaf: Leaf) -> Option<&Layout> {
        let field = |class, name| {
            leaf.registry().boot().find_loaded(class).filter(|class| class.is_initialized())?.declared_field(name)
        };
        let cache = field(self.cache_class, "cache").filter(|field| field.is_static())?;
        let value = field(self.class, "value").filter(|field| !field.is_static())?;
        let layout = Layout {
            shape: value.class().shape(),
            value: value.of_numbers::<T>()?.offset(),
            statics: cache.class().mirror_root(),
            cache: cache.of_objects()?.offset(),
        };
        Some(self.layout.get_or_init(|| layout))
    }

    #[inline(always)]
    fn value_of<'a>(&self, leaf: Leaf<'a>, value: T) -> Option<Ref<'a>> {
        let layout = self.layout.get().or_else(|| self.find_layout(leaf))?;
        // SAFETY: the mirror has that static, which holds references.
        let cache = unsafe { leaf.still().root(layout.statics)?.load_ref(layout.cache, Relaxed) }?;
        if let Some(shared) = cache.element(value.into().wrapping_sub(LOWEST_SHARED) as usize) {
            return shared;
        }
        let boxed = leaf.still().try_new_instance(layout.shape)?;
        // SAFETY: a box has that field, which holds a `T`. Whatever store publishes the box releases.
        unsafe { boxed.store(layout.value, value, Relaxed) };
        Some(boxed)
    }
}
