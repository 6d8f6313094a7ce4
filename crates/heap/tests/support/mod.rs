//! What stands in for the VM above the heap.

#![allow(dead_code, reason = "each test program uses a part")]

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use minijvm_heap::{Address, Handle, Layout, Mutator, Owner, Ref, Roots, Shape, Strength, Visitor};

/// A node has two references and a number. A reference object is a node with one more.
pub const LEFT: usize = 8;
pub const RIGHT: usize = 12;
pub const NUMBER: usize = 16;
pub const REFERENT: usize = 20;

pub static NODE: LazyLock<Shape> = LazyLock::new(|| node_shape(Owner::permanent()));
pub static ARRAY: LazyLock<Shape> = LazyLock::new(|| new_shape(Owner::permanent(), Layout::ReferenceArray));

pub struct NoFrames;

pub static UNLOADED: Mutex<Vec<Owner>> = Mutex::new(Vec::new());

// SAFETY: it names all that the tests keep outside handles.
unsafe impl Roots for NoFrames {
    unsafe fn visit(&self, _: &mut dyn Visitor) {}

    unsafe fn visit_young(&self, mutator: &Mutator, _: &mut dyn FnMut(*mut u64) -> bool) {
        if WATCHED.load(Relaxed) == std::ptr::from_ref(mutator).addr() {
            VISITS.fetch_add(1, Relaxed);
        }
    }

    unsafe fn unload(&self, dead: &[Owner]) {
        UNLOADED.lock().unwrap().extend(dead);
    }

    unsafe fn sweep(&self, _: &dyn Fn(Address) -> Option<Address>, _: bool) {}
}

/// The address of a mutator, and how often young collections have asked for its frames.
pub static WATCHED: AtomicUsize = AtomicUsize::new(0);
pub static VISITS: AtomicUsize = AtomicUsize::new(0);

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

pub fn node_shape(owner: Owner) -> Shape {
    new_shape(owner, Layout::Instance { size: 20, references: vec![LEFT, RIGHT] })
}

pub fn reference_shape(strength: Strength) -> Shape {
    let references = vec![LEFT, RIGHT];
    let layout =
        Layout::Reference { size: 24, references, strength, referent: REFERENT, discovered: LEFT, next: RIGHT };
    new_shape(Owner::permanent(), layout)
}

pub fn node(mutator: &Mutator, number: u32) -> Handle<'_> {
    let node = mutator.new_instance(*NODE).unwrap();
    assert_eq!([LEFT, RIGHT, NUMBER].map(|offset| node.number(offset)), [0; 3], "new objects are zeroed");
    node.set_number(NUMBER, number);
    node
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
