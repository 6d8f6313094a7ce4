//! The run-time constant pool (JVMS 5.1): what each symbolic reference resolved to.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use minijvm_heap::Root;

use super::{Class, Field, Method, Revision};

/// The outcome of resolving a reference to a class, field or method.
#[derive(Clone, Copy)]
pub enum Resolved {
    Class(Class),
    Field(Field),
    Method(Method),
    /// It threw this `LinkageError`.
    Failure(Root),
}

const TAG_BITS: u32 = 2;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
const HINT: u64 = 1 << 63;

impl Resolved {
    fn pack(self) -> u64 {
        match self {
            Resolved::Class(class) => class.bits(),
            Resolved::Field(field) => field.bits() | 1,
            Resolved::Method(method) => method.bits() | 2,
            Resolved::Failure(root) => u64::from(root.bits()) << TAG_BITS | 3,
        }
    }

    #[inline]
    fn unpack(word: u64) -> Option<Self> {
        let bits = word & !TAG_MASK;
        // SAFETY: the word is from `pack`, and a class keeps alive whatever it has resolved.
        (word != 0).then(|| unsafe {
            match word & TAG_MASK {
                0 => Resolved::Class(Class::from_bits(bits)),
                1 => Resolved::Field(Field::from_bits(bits)),
                2 => Resolved::Method(Method::from_bits(bits)),
                _ => Resolved::Failure(Root::from_bits((word >> TAG_BITS) as u32)),
            }
        })
    }
}

/// Most of a pool is text or is never resolved, so the cache is made a page at a time.
const PAGE: usize = 16;
type Page = OnceLock<Box<[AtomicU64; PAGE]>>;

#[derive(Default)]
pub(crate) struct PoolCache(OnceLock<Box<[Page]>>);

impl Revision {
    #[inline]
    fn word(self, index: u16) -> Option<u64> {
        let index = usize::from(index);
        Some(self.data().pool.0.get()?.get(index / PAGE)?.get()?[index % PAGE].load(Ordering::Acquire))
    }

    fn entry(self, index: u16) -> &'static AtomicU64 {
        let index = usize::from(index);
        let pages = self.data().pool.0.get_or_init(|| (0..=self.pool().len() / PAGE).map(|_| Page::new()).collect());
        &pages[index / PAGE].get_or_init(Box::default)[index % PAGE]
    }

    /// What constant pool entry `index` resolved to, if that was tried.
    #[inline]
    pub fn resolved(self, index: u16) -> Option<Resolved> {
        Resolved::unpack(self.word(index).filter(|word| word & HINT == 0)?)
    }

    /// For an entry that is not resolved yet: the member that it names, if its class resolves to the member's.
    #[inline]
    pub fn hint(self, index: u16) -> Option<Resolved> {
        Resolved::unpack(self.word(index).filter(|word| word & HINT != 0)? - HINT)
    }

    /// # Safety
    /// It is what [`Revision::hint`] says, and lives as long as the class.
    pub unsafe fn record_hint(self, index: u16, member: Resolved) {
        _ = self.entry(index).compare_exchange(0, member.pack() | HINT, Ordering::Release, Ordering::Relaxed);
    }

    /// Records an outcome for an entry of its pool, and returns the first one recorded (JVMS 5.4.3).
    ///
    /// # Safety
    /// It is what the entry resolves to, and lives as long as the class.
    pub unsafe fn record_resolved(self, index: u16, outcome: Resolved) -> Resolved {
        let if_first = |word: u64| (word == 0 || word & HINT != 0).then_some(outcome.pack());
        let earlier = self.entry(index).fetch_update(Ordering::AcqRel, Ordering::Acquire, if_first).err();
        earlier.and_then(Resolved::unpack).unwrap_or(outcome)
    }
}
