//! Boxing ints and longs.

use std::sync::OnceLock;

use minijvm_heap::{ELEMENTS_OFFSET, REFERENCE_SIZE, Ref};
use minijvm_interpreter::Thread;
use minijvm_loader::Field;

use super::{Leaves, reference};

pub(super) const BOXES: Leaves = &[
    ("valueOf", "(I)Ljava/lang/Integer;", |t, a| INTEGER.value_of(t, a.int(0))),
    ("valueOf", "(J)Ljava/lang/Long;", |t, a| LONG.value_of(t, a.long(0))),
];

static INTEGER: Boxer = Boxer::new("java/lang/Integer", "java/lang/Integer$IntegerCache");
static LONG: Boxer = Boxer::new("java/lang/Long", "java/lang/Long$LongCache");

/// The lowest value that has a shared box (JLS 5.1.7). The length of the JDK's array of them gives the highest.
const LOWEST_SHARED: i64 = -128;

struct Boxer {
    class: &'static str,
    cache_class: &'static str,
    /// The box's field, and the static array of shared boxes.
    fields: OnceLock<(Field, Field)>,
}

impl Boxer {
    const fn new(class: &'static str, cache_class: &'static str) -> Self {
        Self { class, cache_class, fields: OnceLock::new() }
    }

    /// Finds nothing until the JDK's own `valueOf` has filled the cache.
    #[cold]
    fn find_fields(&self, thread: &Thread) -> Option<&(Field, Field)> {
        let field = |class, name| {
            thread.registry().boot().find_loaded(class).filter(|class| class.is_initialized())?.declared_field(name)
        };
        let (cache, value) = (field(self.cache_class, "cache")?, field(self.class, "value")?);
        Some(self.fields.get_or_init(|| (value, cache)))
    }

    #[inline(always)]
    fn value_of<T: Copy + Into<i64>>(&self, thread: &Thread, value: T) -> Option<u64> {
        let &(field, cache) = self.fields.get().or_else(|| self.find_fields(thread))?;
        let shared = cache.class().mirror_root().get()?.get_ref(cache.offset())?;
        let index = value.into().wrapping_sub(LOWEST_SHARED) as usize;
        if index < shared.length() {
            return reference(shared.get_ref(ELEMENTS_OFFSET + index * REFERENCE_SIZE));
        }
        let shape = field.class().shape();
        thread
            .mutator()
            .try_allocate(shape, shape.size())
            .inspect(|boxed| boxed.set(field.offset(), value))
            .map(Ref::bits)
    }
}
