//! Mutants of real classes are refused or translated, and never crash. This boots a VM, so it is a program of its own.

mod pipeline;

use std::cell::RefCell;
use std::collections::HashMap;

use minijvm_classpath::Image;
use minijvm_jdk::{Options, Vm};
use minijvm_testkit::default_jdk;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use pipeline::{Reached, exercise};

const CASES: u32 = 20_000;

#[derive(Clone, Debug)]
enum Edit {
    Set(u8),
    FlipBit(u8),
    Insert(u8),
    Remove,
}

fn edit() -> impl Strategy<Value = (Index, Edit)> {
    // Edits that move bytes rarely get past the parser.
    let kind = prop_oneof![
        8 => any::<u8>().prop_map(Edit::Set),
        8 => (0..8_u8).prop_map(Edit::FlipBit),
        1 => any::<u8>().prop_map(Edit::Insert),
        1 => Just(Edit::Remove),
    ];
    (any::<Index>(), kind)
}

#[test]
fn mutants_are_refused_or_translated() {
    let home = &default_jdk().home;
    let image = Image::open(home.join("lib/modules")).unwrap();
    let names = image.class_names().unwrap().into_iter().filter(|name| name.starts_with("java/util/"));
    let originals: Vec<_> = names.map(|name| image.class(&name).unwrap().unwrap().1).collect();
    let mut options = Options::default();
    options.java_home = Some(home.clone());
    let vm = Vm::boot(options).unwrap();

    let tally = RefCell::new(HashMap::<Reached, u32>::new());
    let config = Config { cases: CASES, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let mutants = (any::<Index>(), any::<bool>(), vec(edit(), 1..4));
    let outcome = TestRunner::new(config).run(&mutants, |(original, as_java_5, edits)| {
        let mut bytes = original.get(&originals).to_vec();
        if as_java_5 {
            bytes[7] = 49;
        }
        for (place, edit) in edits {
            let offset = place.index(bytes.len());
            match edit {
                Edit::Set(byte) => bytes[offset] = byte,
                Edit::FlipBit(bit) => bytes[offset] ^= 1 << bit,
                Edit::Insert(byte) => bytes.insert(offset, byte),
                Edit::Remove => _ = bytes.remove(offset),
            }
        }
        *tally.borrow_mut().entry(vm.enter(|thread| exercise(thread, &bytes))).or_default() += 1;
        Ok(())
    });
    outcome.unwrap();
    let tally = tally.into_inner();
    assert!(tally.len() == 3 && tally.values().all(|&count| count > CASES / 50), "a stage is hardly tested: {tally:?}");
}
