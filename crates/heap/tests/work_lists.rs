//! Heaps of awkward shapes. Each must survive both collections, which may ask `malloc` for only a fixed amount.

mod support;

use std::alloc::{GlobalAlloc, Layout as Block, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use minijvm_heap::{Address, Config, Handle, Mutator, Owner, Ref, Roots, Strength, Visitor, initialize};
use support::*;

/// Eight bytes for each of this many objects would be several times [`BUDGET`].
const MANY: usize = 300_000;
const BUDGET: usize = 512 << 10;

thread_local! {
    static LARGEST_REQUEST: Cell<usize> = const { Cell::new(0) };
    static REFUSED_FROM: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Watched;

// SAFETY: it passes requests on, or refuses them.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, block: Block) -> *mut u8 {
        LARGEST_REQUEST.set(LARGEST_REQUEST.get().max(block.size()));
        // SAFETY: the caller's promise.
        if block.size() < REFUSED_FROM.get() { unsafe { System.alloc(block) } } else { std::ptr::null_mut() }
    }

    unsafe fn dealloc(&self, address: *mut u8, block: Block) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(address, block) }
    }
}

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// Stands for the frames of a deep recursion. Each slot is named twice, as a VM may.
struct Frames(Vec<AtomicU64>);

static FRAMES: LazyLock<Frames> = LazyLock::new(|| Frames((0..MANY).map(|_| AtomicU64::new(0)).collect()));

// SAFETY: it names all that the tests keep outside handles.
unsafe impl Roots for Frames {
    unsafe fn visit(&self, visitor: &mut dyn Visitor) {
        self.0.iter().chain(&self.0).for_each(|slot| visitor.slot(slot.as_ptr()));
    }

    unsafe fn visit_young(&self, _: &Mutator, update: &mut dyn FnMut(*mut u64) -> bool) {
        self.0.iter().chain(&self.0).for_each(|slot| _ = update(slot.as_ptr()));
    }

    unsafe fn unload(&self, _: &[Owner]) {}
    unsafe fn sweep(&self, _: &dyn Fn(Address) -> Option<Address>, _: bool) {}
}

/// Runs `test` with the heap to itself. Young collections come as it builds, and at the start of each full one.
fn alone(test: impl FnOnce(&Mutator)) {
    static HEAP: LazyLock<Mutex<()>> = LazyLock::new(|| {
        initialize(Config { max: Some(256 << 20), ..Config::default() }, &*FRAMES).unwrap();
        Mutex::new(())
    });
    let _turn = HEAP.lock();
    attached(|mutator| {
        FRAMES.0.iter().for_each(|slot| slot.store(0, Relaxed));
        mutator.collect();
        LARGEST_REQUEST.set(0);
        test(mutator);
    });
    assert!(LARGEST_REQUEST.get() <= BUDGET, "a block of {} bytes was requested", LARGEST_REQUEST.get());
}

/// Builds a shape above some garbage, so that all of it slides, and checks it after each of two full collections.
/// The second finds `malloc` exhausted.
fn survives(build: impl FnOnce(&Mutator) -> Ref<'static>, check: impl Fn(&Mutator, Handle)) {
    alone(|mutator| {
        let garbage = [node(mutator, 0), node(mutator, 0)];
        for holder in garbage {
            let _scope = mutator.scope();
            holder.set_ref(LEFT, Some(node(mutator, 0)));
        }
        mutator.collect();
        let built = build(&mutator.scope());
        let root = mutator.handle(built);
        for (holder, refused_from) in garbage.into_iter().zip([usize::MAX, 1024]) {
            holder.set_ref(LEFT, None);
            REFUSED_FROM.set(refused_from);
            mutator.collect();
            REFUSED_FROM.set(usize::MAX);
            check(mutator, root);
        }
    });
}

/// A node whose child is reached only if the node is scanned.
fn parent(mutator: &Mutator, number: usize) -> Handle<'_> {
    let parent = node(mutator, 0);
    parent.set_ref(LEFT, Some(node(mutator, number as u32)));
    parent
}

fn number_below(parent: Ref<'static>, offset: usize) -> Option<usize> {
    parent.get_ref(offset).map(|child| child.number(NUMBER) as usize)
}

fn array_of<'t>(mutator: &'t Mutator, length: usize, element: impl Fn(usize) -> Handle<'t>) -> Handle<'t> {
    let array = mutator.new_array(*ARRAY, length).unwrap();
    for index in 0..length {
        let _scope = mutator.scope();
        set_element(array, index, Some(element(index)));
    }
    array
}

fn element(mutator: &Mutator, array: Handle, index: usize) -> Ref<'static> {
    let _scope = mutator.scope();
    array.element(mutator, index).unwrap().place()
}

#[test]
fn a_wide_array() {
    survives(
        |mutator| array_of(mutator, MANY, |index| parent(mutator, index)).place(),
        |mutator, array| {
            for index in 0..MANY {
                assert_eq!(number_below(element(mutator, array, index), LEFT), Some(index));
            }
        },
    );
}

#[test]
fn a_comb_whose_teeth_wait_while_its_spine_is_followed() {
    for (tooth, spine) in [(LEFT, RIGHT), (RIGHT, LEFT)] {
        let build = |mutator: &Mutator| {
            let head = node(mutator, 0);
            for number in (0..MANY).rev() {
                let _scope = mutator.scope();
                let link = node(mutator, 0);
                link.set_ref(tooth, Some(parent(mutator, number)));
                link.set_ref(spine, head.follow(mutator, spine));
                head.set_ref(spine, Some(link));
            }
            head.place()
        };
        survives(build, |_, head| {
            let mut link = head.place();
            for number in 0..MANY {
                link = link.get_ref(spine).unwrap();
                assert_eq!(number_below(link.get_ref(tooth).unwrap(), LEFT), Some(number));
            }
        });
    }
}

#[test]
fn wide_arrays_inside_each_other() {
    const WIDTH: usize = 300;
    const DEPTH: usize = MANY / WIDTH;
    // The inner array is in the first slice, and the rest of the outer one waits for it.
    const INNER: usize = 200;
    let build = |mutator: &Mutator| {
        let mut inner = None;
        for _ in 0..DEPTH {
            let array = array_of(mutator, WIDTH, |index| parent(mutator, index));
            set_element(array, INNER, inner);
            inner = Some(array);
        }
        inner.unwrap().place()
    };
    survives(build, |mutator, outermost| {
        let mut next = Some(outermost);
        for _ in 0..DEPTH {
            let array = next.unwrap();
            for index in (0..WIDTH).filter(|&index| index != INNER) {
                assert_eq!(number_below(element(mutator, array, index), LEFT), Some(index));
            }
            next = array.element(mutator, INNER);
        }
    });
}

#[test]
fn many_references_of_which_half_lose_their_referents() {
    for strength in [Strength::Weak, Strength::Final, Strength::Phantom] {
        let reference = reference_shape(strength);
        alone(|mutator| {
            let referents = array_of(mutator, MANY, |index| node(mutator, index as u32));
            let references = array_of(mutator, MANY, |index| {
                let reference = mutator.new_instance(reference).unwrap();
                reference.set_ref(REFERENT, referents.element(mutator, index));
                reference
            });
            (0..MANY).step_by(2).for_each(|index| set_element(referents, index, None));
            mutator.collect();

            for index in 0..MANY {
                let reference = element(mutator, references, index);
                let is_reachable = index % 2 == 1;
                let is_kept = is_reachable || strength == Strength::Final;
                assert_eq!(number_below(reference, REFERENT), is_kept.then_some(index));
                assert!(!is_reachable || reference.get_ref(LEFT).is_none(), "a link was left behind");
            }
            let head = mutator.take_pending_references().map(now);
            assert_eq!(std::iter::successors(head, |reference| reference.get_ref(LEFT)).count(), MANY / 2);
        });
    }
}

#[test]
fn deep_frames() {
    let build = |mutator: &Mutator| {
        for (number, slot) in FRAMES.0.iter().enumerate() {
            let _scope = mutator.scope();
            slot.store(parent(mutator, number).place().bits(), Relaxed);
        }
        parent(mutator, MANY).place()
    };
    survives(build, |_, handle| {
        assert_eq!(number_below(handle.place(), LEFT), Some(MANY));
        for (number, slot) in FRAMES.0.iter().enumerate() {
            // SAFETY: the collector keeps the slot current.
            let object = unsafe { Ref::from_bits(slot.load(Relaxed)) };
            assert_eq!(number_below(object.unwrap(), LEFT), Some(number));
        }
    });
}
