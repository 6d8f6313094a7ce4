//! Random, valid, terminating Java programs, compared with `java`. They guard the translator, the optimizer and
//! every fused instruction: each folds all that it computes and catches into a checksum.

mod expression;
mod program;
mod statement;

use std::ops::Range;
use std::process::Command;

use minijvm_testkit::{
    Jdk, ON_VIRTUAL_THREAD, Run, Sources, default_jdk, is_together, jdks_from, minijvm, minijvm_together,
};

/// Programs that share one `javac` and one VM.
const BATCH_SIZE: usize = 200;

/// `MINIJVM_TEST_SEEDS=FROM..TO` chooses other programs.
fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("MINIJVM_TEST_SEEDS") else { return 0..40 };
    let (from, to) = range.split_once("..").expect("MINIJVM_TEST_SEEDS is FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}

fn jdk() -> &'static Jdk {
    if is_together() { jdks_from(21).last().expect("virtual threads need JDK 21 or later") } else { default_jdk() }
}

/// Commands that lack only the programs' names, each with the arguments that repeat it and list its steps.
fn ways_to_run() -> Vec<(String, Command)> {
    let way = |mut vm: Command, arguments: &[&str]| {
        vm.arg("-Xmx16m").args(arguments);
        let words: Vec<_> = vm.get_args().map(|word| word.to_str().unwrap()).collect();
        (words.join(" ").replace("-Xmx", "-Dtrace=true -Xmx"), vm)
    };
    if is_together() {
        return vec![way(minijvm_together(jdk()), &["--optimize=all", "-Dyield=true", ON_VIRTUAL_THREAD, "Main"])];
    }
    ["--optimize=none", "--optimize=hot", "--optimize=all"].map(|code| way(minijvm(), &[code, "Main"])).into()
}

#[test]
fn give_the_same_checksums_as_java() {
    let mut differences = Vec::new();
    for batch in Vec::from_iter(seeds()).chunks(BATCH_SIZE) {
        let files = batch.iter().map(|&seed| (format!("P{seed}.java"), program::generate(seed)));
        let classes = Sources::new(files.chain([("Main.java".into(), include_str!("Main.java").into())])).compile();
        let names = || batch.iter().map(|seed| format!("P{seed}"));
        let expected = jdk().tool("java").current_dir(&classes).args(["-Xint", "Main"]).args(names()).succeed();
        assert_eq!(expected.lines().count(), batch.len());
        let run = |(way, mut vm): (String, Command)| (way, vm.current_dir(&classes).args(names()).run());
        let mut runs = ways_to_run().into_iter().map(run);
        let Some((way, actual)) = runs.find(|(_, actual)| actual.code != 0 || actual.stdout != expected) else {
            println!("seeds {} to {} agree", batch[0], batch[batch.len() - 1]);
            std::fs::remove_dir_all(classes).unwrap();
            continue;
        };
        // After a crash only the first missing line says anything.
        let finished = actual.stdout.lines().chain(["no result"]);
        for ((seed, want), got) in
            batch.iter().zip(expected.lines()).zip(finished).filter(|((_, want), got)| want != got)
        {
            std::fs::write(classes.join(format!("P{seed}.java")), program::generate(*seed)).unwrap();
            differences.push(format!("in {}, minijvm {way} P{seed}: {got}, not {want}", classes.display()));
        }
        differences.extend((actual.code != 0).then(|| format!("exit code {}: {}", actual.code, actual.stderr)));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
