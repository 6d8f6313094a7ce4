//! The collector through its public interface, with no VM above it. The tests share one small, checked heap, so each
//! also runs against the collections of the others.

use std::sync::{LazyLock, Mutex, RwLock};

use minijvm_heap::{
    Config, ELEMENTS_OFFSET, Global, Handle, Layout, Mutator, OutOfMemory, Owner, Ref, Roots, Shape, Strength, Visitor,
    Weak, copy_references, initialize, statistics,
};

const MAX: usize = 8 << 20;
/// A node has two references and a number. A reference object is a node with one more.
const LEFT: usize = 8;
const RIGHT: usize = 12;
const NUMBER: usize = 16;
const REFERENT: usize = 20;

struct NoFrames;

static UNLOADED: Mutex<Vec<Owner>> = Mutex::new(Vec::new());

impl Roots for NoFrames {
    fn visit(&self, _: &mut dyn Visitor) {}

    fn unload(&self, dead: &[Owner]) {
        UNLOADED.lock().unwrap().extend(dead);
    }

    fn sweep(&self, _: &dyn Fn(Ref) -> Option<Ref>, _: bool) {}
}

static NODE: LazyLock<Shape> = LazyLock::new(|| node_shape(Owner::permanent()));
static ARRAY: LazyLock<Shape> = LazyLock::new(|| Shape::new(Owner::permanent(), Layout::ReferenceArray));
static BYTES: LazyLock<Shape> =
    LazyLock::new(|| Shape::new(Owner::permanent(), Layout::PrimitiveArray { element_size: 1 }));
/// Held for writing by a test that needs the heap, or the pending list, to itself.
static TURN: RwLock<()> = RwLock::new(());

fn node_shape(owner: Owner) -> Shape {
    Shape::new(owner, Layout::Instance { size: 20, references: vec![LEFT, RIGHT] })
}

fn attached(test: impl FnOnce(&Mutator)) {
    struct Attached(Mutator);
    impl Drop for Attached {
        fn drop(&mut self) {
            self.0.detach();
        }
    }
    static STARTED: LazyLock<()> =
        LazyLock::new(|| initialize(Config { max: Some(MAX), verify: true, ..Config::default() }, &NoFrames).unwrap());
    LazyLock::force(&STARTED);
    let mutator = Attached(Mutator::new());
    mutator.0.attach();
    test(&mutator.0);
}

fn shared(test: impl FnOnce(&Mutator)) {
    let _turn = TURN.read();
    attached(test);
}

fn alone(test: impl FnOnce(&Mutator)) {
    let _turn = TURN.write();
    attached(|mutator| {
        mutator.collect();
        mutator.take_pending_references().inspect(|head| head.set_ref(LEFT, None));
        test(mutator);
    });
}

fn node(mutator: &Mutator, number: u32) -> Handle {
    let node = mutator.new_instance(*NODE).unwrap();
    assert_eq!(node.get::<[u32; 3]>(LEFT), [0; 3], "new objects are zeroed");
    node.set(NUMBER, number);
    node
}

/// A reference object to a new node that nothing else holds.
fn reference(mutator: &Mutator, strength: Strength, number: u32) -> Handle {
    let references = vec![LEFT, RIGHT];
    let layout =
        Layout::Reference { size: 24, references, strength, referent: REFERENT, discovered: LEFT, next: RIGHT };
    let reference = mutator.new_instance(Shape::new(Owner::permanent(), layout)).unwrap();
    let _scope = mutator.scope();
    reference.set_ref(REFERENT, Some(node(mutator, number)));
    reference
}

fn number_at(object: Handle, offset: usize) -> Option<u32> {
    object.raw().get_ref(offset).map(|node| node.get(NUMBER))
}

fn collect_young(mutator: &Mutator) {
    let before = statistics().young_collections.count;
    while statistics().young_collections.count == before {
        let _scope = mutator.scope();
        mutator.new_array(*BYTES, 1000).unwrap();
    }
}

/// Changes a random graph, and a model of it in plain Rust, and checks that they agree.
fn mutate_graph(mutator: &Mutator, mut seed: u64) {
    const SLOTS: usize = 2000;
    let mut random = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    let table = mutator.new_array(*ARRAY, SLOTS).unwrap();
    // Each slot's node, and each node's left child. Nodes go by number.
    let (mut slots, mut children) = (vec![None; SLOTS], Vec::new());
    for step in 0..150_000 {
        let _scope = mutator.scope();
        let (first, second) = (random(SLOTS), random(SLOTS));
        match (random(20), slots[first]) {
            (0, _) => {
                let count = random(SLOTS - first.max(second)).min(9);
                copy_references(table.raw(), first, table.raw(), second, count);
                slots.copy_within(first..first + count, second);
            }
            (1, _) => _ = mutator.new_array(*BYTES, random(5000)).unwrap(),
            (2..10, Some(parent)) => {
                table.element(mutator, first).unwrap().set_ref(LEFT, table.element(mutator, second));
                children[parent as usize] = slots[second];
            }
            _ => {
                slots[first] = Some(children.len() as u32);
                table.set_element(first, Some(node(mutator, children.len() as u32)));
                children.push(None);
            }
        }
        let (mut object, mut expected) = (table.raw().get_ref(ELEMENTS_OFFSET + 4 * second), slots[second]);
        for _ in 0..4 {
            assert_eq!(object.map(|node| node.get(NUMBER)), expected);
            (object, expected) =
                (object.and_then(|node| node.get_ref(LEFT)), expected.and_then(|n| children[n as usize]));
        }
        if step % 40_000 == 0 {
            mutator.collect();
        }
        mutator.safepoint();
    }
}

#[test]
fn graphs_survive_collections_on_racing_threads() {
    std::thread::scope(|threads| {
        for seed in 1..=3 {
            threads.spawn(move || shared(|mutator| mutate_graph(mutator, seed)));
        }
    });
}

#[test]
fn a_large_clone_keeps_its_young_elements() {
    alone(|mutator| {
        let original = mutator.new_array(*ARRAY, MAX / 16).unwrap();
        original.set_element(7, Some(node(mutator, 7)));
        let copy = mutator.clone_object(original).unwrap();
        assert!(!copy.raw().is_young());
        collect_young(mutator);
        assert!(copy.element(mutator, 7).unwrap().same(original.element(mutator, 7).unwrap()));
    });
}

#[test]
fn globals_keep_and_weaks_do_not() {
    shared(|mutator| {
        let scope = mutator.scope();
        let (kept, dropped) = (node(mutator, 1), node(mutator, 2));
        let (global, weak_to_kept, weak_to_dropped) = (Global::new(kept), Weak::new(kept), Weak::new(dropped));
        drop(scope);
        mutator.collect();
        assert_eq!(global.handle().get::<u32>(NUMBER), 1);
        assert_eq!((weak_to_kept.get(), weak_to_dropped.get()), (Some(global.handle().raw()), None));
    });
}

#[test]
fn references_follow_their_strength_in_both_collections() {
    for collect in [collect_young, Mutator::collect] {
        alone(|mutator| {
            let [soft, weak, last, phantom] = [Strength::Soft, Strength::Weak, Strength::Final, Strength::Phantom]
                .map(|strength| reference(mutator, strength, strength as u32));
            // An object that awaits its finalizer is not yet phantom reachable.
            phantom.raw().set_ref(REFERENT, last.raw().get_ref(REFERENT));
            collect(mutator);
            let referents = || [soft, weak, last, phantom].map(|reference| number_at(reference, REFERENT));
            assert_eq!(referents(), [Some(0), None, Some(2), Some(2)]);
            let head = mutator.take_pending_references().unwrap();
            assert!(head.same(last) && head.get_ref(mutator, LEFT).unwrap().same(weak));
            last.set_ref(REFERENT, None);
            collect(mutator);
            assert_eq!(referents(), [Some(0), None, None, None]);
        });
    }
}

#[test]
fn a_full_heap_clears_soft_references_then_fails_then_recovers() {
    alone(|mutator| {
        let (soft, list) = (reference(mutator, Strength::Soft, 0), node(mutator, 0));
        let grow = || -> Result<(), OutOfMemory> {
            let _scope = mutator.scope();
            let link = mutator.new_instance(*NODE)?;
            link.set_ref(LEFT, list.get_ref(mutator, LEFT));
            list.set_ref(LEFT, Some(link));
            Ok(())
        };
        while grow().is_ok() {}
        assert!((MAX * 9 / 10..=MAX).contains(&statistics().used()));
        assert_eq!(number_at(soft, REFERENT), None);
        list.set_ref(LEFT, None);
        assert!(mutator.new_array(*BYTES, MAX * 3 / 4).is_ok());
    });
}

#[test]
fn an_owner_lives_as_long_as_its_objects() {
    shared(|mutator| {
        let scope = mutator.scope();
        let owner = Owner::new();
        let instance = mutator.new_instance(node_shape(owner)).unwrap();
        let root = owner.root(Some(instance.raw()));
        let (global, weak) = (Global::new(instance), Weak::new(instance));
        drop(scope);
        mutator.collect();
        assert_eq!(root.get(), Some(global.handle().raw()));
        assert!(!UNLOADED.lock().unwrap().contains(&owner));
        drop(global);
        mutator.collect();
        assert!(weak.get().is_none() && UNLOADED.lock().unwrap().contains(&owner));
    });
}
