//! What stands in for the VM above the heap.

#![allow(dead_code, reason = "each test program uses a part")]

use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::{Handle, Layout, Mutator, Owner, Ref, Shape};

/// Runs `test` on an attached thread.
pub fn attached(test: impl FnOnce(&Mutator)) {
    struct Attached(Mutator);
    impl Drop for Attached {
        fn drop(&mut self) {
            // SAFETY: this is its last use.
            unsafe { self.0.detach() };
        }
    }
    // SAFETY: it is attached at once, and stays in place.
    let mutator = Attached(unsafe { Mutator::new() });
    // SAFETY: as above.
    unsafe { mutator.0.attach() };
    test(&mutator.0);
}

pub fn new_shape(owner: Owner, layout: Layout) -> Shape {
    // SAFETY: the tests' layouts are well formed, and nothing reads the client area.
    unsafe { Shape::new(owner, layout) }
}

/// Where an object is now. The tests use the result before they next allocate or collect.
pub fn now(object: Handle) -> Ref<'static> {
    // SAFETY: as said.
    unsafe { object.raw() }
}

/// Fields by offset. The tests name only offsets in the layouts that they made.
#[allow(clippy::undocumented_unsafe_blocks)]
pub trait Fields: Copy {
    fn place(self) -> Ref<'static>;

    fn number(self, offset: usize) -> u32 {
        unsafe { self.place().load(offset, Relaxed) }
    }

    fn set_number(self, offset: usize, value: u32) {
        unsafe { self.place().store(offset, value, Relaxed) }
    }

    fn get_ref(self, offset: usize) -> Option<Ref<'static>> {
        unsafe { self.place().load_ref(offset, Relaxed) }
    }

    fn set_ref(self, offset: usize, value: Option<Handle>) {
        unsafe { self.place().store_ref(offset, value.map(now), Relaxed) }
    }

    fn follow(self, mutator: &Mutator, offset: usize) -> Option<Handle<'_>> {
        self.get_ref(offset).map(|object| mutator.handle(object))
    }
}

impl Fields for Ref<'static> {
    fn place(self) -> Ref<'static> {
        self
    }
}

impl Fields for Handle<'_> {
    fn place(self) -> Ref<'static> {
        now(self)
    }
}

pub fn set_element(array: Handle, index: usize, value: Option<Handle>) {
    // SAFETY: the heap alone has no types.
    unsafe { array.set_element_unchecked(index, value) }
}
