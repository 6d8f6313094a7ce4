//! The unit of class unloading, and the references that metadata holds.

use std::num::NonZeroU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::metadata::{self, STORE};
use crate::object::{Address, Slot};
use crate::statistics::report_usage;
use crate::{Handle, Mutator};

/// What class metadata belongs to: a class loader, or a hidden class.
///
/// An owner is alive while a reachable object's shape names it, the root visitor names it, or a scope holds it through
/// [`Mutator::keep_alive`]. A full collection frees a dead owner's shapes and roots, and a
/// later owner may then compare equal to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Owner(pub(crate) u32);

impl Owner {
    /// The owner that never dies.
    pub const fn permanent() -> Owner {
        Owner(0)
    }

    /// An owner that dies at the next full collection, unless something keeps it alive by then.
    #[expect(clippy::new_without_default, reason = "a default owner would suggest the permanent one")]
    pub fn new() -> Owner {
        STORE.lock().new_owner()
    }

    #[inline(always)]
    pub fn is_permanent(self) -> bool {
        self == Owner::permanent()
    }

    /// A new cell that is strong while this owner is alive.
    pub fn root(self, value: Option<Handle>) -> Root {
        let slot = STORE.lock().new_root(self);
        // A new cell is null already, so a thread that is no mutator can make one while the collector runs.
        if let Some(value) = value {
            slot.set(Some(value.now()));
        }
        // SAFETY: the slot is a root cell.
        unsafe { Root::from_bits(slot.0 as u32) }
    }
}

impl Mutator {
    /// Counts memory outside the heap that is freed with `owner` towards the next full collection. Never a safepoint.
    pub fn charge(&self, owner: Owner, bytes: usize) {
        metadata::TOTAL_CHARGE.fetch_add(bytes, Relaxed);
        report_usage();
        if owner.is_permanent() {
            return;
        }
        STORE.lock().charge(owner, bytes);
        if metadata::wants_collection() {
            // The next allocation then collects. The buffer could have lasted for hundreds more classes.
            self.buffer.retire();
        }
    }
}

/// The 32-bit address of a reference cell that belongs to an [`Owner`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Root(NonZeroU32);

impl Root {
    /// # Safety
    /// `bits` came from [`Root::bits`], and the cell's owner is alive.
    #[inline(always)]
    pub unsafe fn from_bits(bits: u32) -> Root {
        // SAFETY: no cell lies at address zero.
        Root(unsafe { NonZeroU32::new_unchecked(bits) })
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline(always)]
    pub(crate) fn slot(self) -> Slot {
        Slot(self.bits() as usize)
    }

    #[inline(always)]
    pub(crate) fn now(self) -> Option<Address> {
        self.slot().get()
    }

    #[inline]
    pub fn get(self, mutator: &Mutator) -> Option<Handle<'_>> {
        self.now().map(|object| mutator.handle(object))
    }

    #[inline(always)]
    pub fn set(self, value: Option<Handle>) {
        self.slot().set(value.map(Handle::now));
    }
}
