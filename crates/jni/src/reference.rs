//! `jobject`: the address of a slot that the collector updates, tagged with who owns the slot.

use std::mem::ManuallyDrop;

use minijvm_heap::{Handle, Weak};
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

const TAG_MASK: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ownership {
    /// An argument of the native method. The slot is the caller's, so deleting the reference leaves it alone.
    Argument = 0,
    Local = 1,
    Global = 2,
    Weak = 3,
}

/// A reference as C holds it. C is trusted to pass only references that are null or still valid.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct Object(pub(crate) usize);

impl Object {
    pub(crate) fn new(slot: *mut u64, ownership: Ownership) -> Object {
        Object(slot as usize | ownership as usize)
    }

    pub(crate) fn argument(handle: Option<Handle>) -> Object {
        handle.map_or(Object(0), |handle| Object::new(handle.slot(), Ownership::Argument))
    }

    pub(crate) fn slot(self) -> *mut u64 {
        (self.0 & !TAG_MASK) as *mut u64
    }

    /// `None` for the null reference.
    pub(crate) fn ownership(self) -> Option<Ownership> {
        const TAGS: [Ownership; 4] = [Ownership::Argument, Ownership::Local, Ownership::Global, Ownership::Weak];
        (self.0 != 0).then(|| TAGS[self.0 & TAG_MASK])
    }

    pub(crate) fn get(self, thread: &Thread) -> Option<Handle<'_>> {
        // SAFETY: the tag says what made the slot, and C has not deleted the reference.
        unsafe {
            match self.ownership()? {
                Ownership::Argument | Ownership::Local | Ownership::Global => Handle::from_slot(self.slot()),
                Ownership::Weak => ManuallyDrop::new(Weak::from_raw(self.slot())).upgrade(thread.mutator()),
            }
        }
    }

    pub(crate) fn non_null(self, thread: &Thread) -> Result<Handle<'_>> {
        thread.non_null(self.get(thread))
    }

    /// The class that this `jclass` stands for.
    pub(crate) fn class(self, thread: &Thread) -> Result<Class> {
        self.non_null(thread).map(Class::from_mirror)
    }
}
