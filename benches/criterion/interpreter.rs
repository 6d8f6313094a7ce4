//! The interpreter's loop, by kind of work. The VM boots once, before anything is timed.

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use minijvm_jdk::{JavaValue, Options, Vm};
use minijvm_testkit::{Sources, default_jdk};

/// Enough to make the call from Rust negligible. Throughput is in turns a second.
const TURNS: i32 = 100_000;

/// Each group, and its methods in `Loops.java`.
const GROUPS: [(&str, &[&str]); 6] = [
    ("dispatch", &["emptyLoop", "intArithmetic", "doubleArithmetic", "tableSwitch"]),
    (
        "calls",
        &[
            "staticCall",
            "accessor",
            "virtualOneClass",
            "virtualFourClasses",
            "interfaceFourClasses",
            "synchronizedCall",
        ],
    ),
    ("fields", &["instanceField", "volatileField", "referenceField", "staticField"]),
    ("arrays", &["arrayLoad", "arrayStore", "checkedStore", "arrayCopy"]),
    ("allocation", &["shortLivedObject", "shortLivedArray", "survivingList"]),
    ("initialization check", &["afterInitialization", "duringInitialization"]),
];

fn interpreter(criterion: &mut Criterion) {
    let mut options = Options::default();
    options.java_home = Some(default_jdk().home.clone());
    options.class_path = vec![Sources::new([("Loops.java", include_str!("Loops.java"))]).compile()];
    let vm = Vm::boot(options).unwrap();
    for (name, methods) in GROUPS {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(TURNS as u64));
        group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2)).sample_size(30);
        for &method in methods {
            let run = || vm.call_static("Loops", method, "(I)I", &[JavaValue::Int(TURNS)]).unwrap();
            group.bench_function(method, |bencher| bencher.iter(run));
        }
    }
}

criterion_group!(benches, interpreter);
criterion_main!(benches);
