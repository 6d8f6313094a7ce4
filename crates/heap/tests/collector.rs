//! The collector through its public interface, with no VM above it. The tests share one small, checked heap, so each
//! also runs against the collections of the others.

mod support;

use std::iter::{repeat_with, successors};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, RwLock};

use minijvm_heap::{
    Config, Global, Handle, Layout, Mutator, OutOfMemory, Owner, Shape, Strength, Weak, initialize, statistics,
};
use support::*;

const MAX: usize = 8 << 20;

static BYTES: LazyLock<Shape> =
    LazyLock::new(|| new_shape(Owner::permanent(), Layout::PrimitiveArray { element_size: 1 }));
/// Held for writing by a test that needs the heap, or the pending list, to itself.
static TURN: RwLock<()> = RwLock::new(());

fn in_heap(test: impl FnOnce(&Mutator)) {
    static STARTED: LazyLock<()> =
        LazyLock::new(|| initialize(Config { max: Some(MAX), verify: true, ..Config::default() }, &NoFrames).unwrap());
    LazyLock::force(&STARTED);
    attached(test);
}

fn shared(test: impl FnOnce(&Mutator)) {
    let _turn = TURN.read();
    in_heap(test);
}

fn alone(test: impl FnOnce(&Mutator)) {
    let _turn = TURN.write();
    in_heap(|mutator| {
        mutator.collect();
        // After a test that filled the heap, the next young collection would promote every survivor.
        collect_young(mutator);
        mutator.take_pending_references().inspect(|head| head.set_ref(LEFT, None));
        test(mutator);
    });
}

/// A reference object to a new node that nothing else holds.
fn reference(mutator: &Mutator, strength: Strength, number: u32) -> Handle<'_> {
    let reference = mutator.new_instance(reference_shape(strength)).unwrap();
    let _scope = mutator.scope();
    reference.set_ref(REFERENT, Some(node(mutator, number)));
    reference
}

fn number_at(object: Handle, offset: usize) -> Option<u32> {
    object.place().get_ref(offset).map(|node| node.number(NUMBER))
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
                // SAFETY: it is one array.
                unsafe { table.place().copy_elements(first..first + count, table.place(), second) }.unwrap();
                slots.copy_within(first..first + count, second);
            }
            (1, _) => _ = mutator.new_array(*BYTES, random(5000)).unwrap(),
            (2..10, Some(parent)) => {
                table.element(mutator, first).unwrap().set_ref(LEFT, table.element(mutator, second));
                children[parent as usize] = slots[second];
            }
            _ => {
                slots[first] = Some(children.len() as u32);
                set_element(table, first, Some(node(mutator, children.len() as u32)));
                children.push(None);
            }
        }
        let (mut object, mut expected) = (table.place().element(second).unwrap(), slots[second]);
        for _ in 0..4 {
            assert_eq!(object.map(|node| node.number(NUMBER)), expected);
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
fn young_collections_pass_by_a_blocked_thread_once_its_objects_are_old() {
    let turn = std::sync::Barrier::new(2);
    let meet = |mutator: &Mutator| _ = mutator.blocked(|| turn.wait());
    let sleeper = |mutator: &Mutator| {
        WATCHED.store(std::ptr::from_ref(mutator).addr(), Relaxed);
        for number in 0..3 {
            let kept = node(mutator, number);
            mutator.blocked(|| [turn.wait(), turn.wait()]);
            assert_eq!((kept.number(NUMBER), now(kept).is_young()), (number, false));
        }
        WATCHED.store(0, Relaxed);
    };
    alone(|mutator| {
        std::thread::scope(|threads| {
            let other = threads.spawn(|| attached(sleeper));
            let visits = [(); 3].map(|()| {
                meet(mutator);
                (0..6).for_each(|_| collect_young(mutator));
                let visits = VISITS.swap(0, Relaxed);
                meet(mutator);
                visits
            });
            mutator.blocked(|| other.join()).unwrap();
            // The node survives one collection, and the next makes it old.
            assert_eq!(visits, [2; 3]);
        });
    });
}

#[test]
fn a_large_clone_keeps_its_young_elements() {
    alone(|mutator| {
        let original = mutator.new_array(*ARRAY, MAX / 16).unwrap();
        set_element(original, 7, Some(node(mutator, 7)));
        let copy = mutator.clone_object(original).unwrap();
        assert!(!copy.place().is_young());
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
        assert_eq!(global.handle(mutator).number(NUMBER), 1);
        assert!(weak_to_kept.refers_to(global.handle(mutator)) && weak_to_dropped.is_cleared());
    });
}

#[test]
fn references_follow_their_strength_in_both_collections() {
    for collect in [collect_young, Mutator::collect] {
        alone(|mutator| {
            let [soft, weak, last, phantom] = [Strength::Soft, Strength::Weak, Strength::Final, Strength::Phantom]
                .map(|strength| reference(mutator, strength, strength as u32));
            // An object that awaits its finalizer is not yet phantom reachable.
            phantom.set_ref(REFERENT, last.follow(&mutator.scope(), REFERENT));
            collect(mutator);
            let referents = || [soft, weak, last, phantom].map(|reference| number_at(reference, REFERENT));
            assert_eq!(referents(), [Some(0), None, Some(2), Some(2)]);
            let head = mutator.take_pending_references().unwrap();
            assert!(head.same(last) && head.follow(mutator, LEFT).unwrap().same(weak));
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
            link.set_ref(LEFT, list.follow(mutator, LEFT));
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
fn a_full_heap_has_a_small_reserve_for_permanent_extended_objects() {
    const SIZE: usize = 1024;
    const LINK: usize = SIZE - 4;
    let second = |owner| new_shape(owner, Layout::Instance { size: SIZE, references: vec![LINK] });
    alone(|mutator| {
        let (extended, mortal) = (new_shape(Owner::permanent(), Layout::Extended), Owner::new());
        mutator.keep_alive(mortal);
        // How many fit. They stay in a list that starts at `head`.
        let fill = |mutator: &Mutator, head: Handle, second: Shape| {
            let grow = || -> Result<(), OutOfMemory> {
                let _scope = mutator.scope();
                let link = mutator.new_extended(extended, second)?;
                link.set_ref(LINK, head.follow(mutator, LEFT));
                head.set_ref(LEFT, Some(link));
                Ok(())
            };
            repeat_with(grow).take_while(Result::is_ok).count()
        };
        let heads = [0, 1, 2, 3].map(|number| Global::new(node(mutator, number)));
        let (mortal, permanent) = (second(mortal), second(Owner::permanent()));
        while fill(mutator, heads[0].handle(mutator), mortal) > 0 {}

        let made = AtomicUsize::new(0);
        let race = |head: &Global| {
            attached(|mutator| _ = made.fetch_add(fill(mutator, head.handle(mutator), permanent), Relaxed));
        };
        mutator.blocked(|| {
            std::thread::scope(|scope| heads[1..].iter().for_each(|head| _ = scope.spawn(|| race(head))));
        });
        assert!(made.load(Relaxed) >= 16, "{made:?} fit");
        mutator.collect();
        let length = |head: &Global| successors(head.handle(mutator).get_ref(LEFT), |link| link.get_ref(LINK)).count();
        assert_eq!(heads[1..].iter().map(length).sum::<usize>(), made.load(Relaxed));
        assert_eq!(fill(mutator, heads[0].handle(mutator), mortal), 0);
        fill(mutator, heads[0].handle(mutator), permanent);
        assert!((MAX - SIZE + 1..=MAX).contains(&statistics().used()), "the reserve is used up, and no more");
    });
}

#[test]
fn an_owner_lives_as_long_as_its_objects() {
    shared(|mutator| {
        let scope = mutator.scope();
        let owner = Owner::new();
        // It may equal one that died in another test.
        UNLOADED.lock().unwrap().retain(|&dead| dead != owner);
        let instance = mutator.new_instance(node_shape(owner)).unwrap();
        let root = owner.root(Some(instance));
        let (global, weak) = (Global::new(instance), Weak::new(instance));
        drop(scope);
        mutator.collect();
        assert!(root.get(&mutator.scope()).unwrap().same(global.handle(mutator)));
        assert!(!UNLOADED.lock().unwrap().contains(&owner));
        drop(global);
        mutator.collect();
        assert!(weak.is_cleared() && UNLOADED.lock().unwrap().contains(&owner));
    });
}

#[test]
#[should_panic = "a handle is used after its scope"]
fn a_handle_that_was_made_around_its_scope_is_refused_afterwards() {
    shared(|mutator| {
        let scope = mutator.scope();
        let stale = mutator.new_array(*BYTES, 0).unwrap();
        drop(scope);
        stale.length();
    });
}

#[test]
#[should_panic = "must hold still"]
fn a_safepoint_is_refused_while_addresses_are_lent() {
    shared(|mutator| mutator.hold_still(|_| mutator.collect()));
}

#[test]
fn an_array_is_reached_only_as_what_it_is_and_within_its_bounds() {
    shared(|mutator| {
        let (bytes, references, node) = (mutator.new_array(*BYTES, 5), mutator.new_array(*ARRAY, 5), node(mutator, 0));
        mutator.hold_still(|still| {
            let [bytes, references, node] = [bytes.unwrap(), references.unwrap(), node].map(|object| still.get(object));
            assert!(references.elements::<u32>().is_none() && node.elements::<u8>().is_none());
            assert_eq!([bytes.element(0), node.element(0), references.element(5)], [None; 3]);
            assert_eq!((references.element(4), node.array_length()), (Some(None), None));
            let pairs = bytes.elements::<u16>().unwrap();
            assert_eq!([pairs.write(1, &[1, 2]), pairs.set(2, 1), pairs.write(1, &[7])], [None, None, Some(())]);
            assert_eq!((pairs.to_vec(), pairs.get(2)), (vec![0, 7], None));
        });
    });
}
