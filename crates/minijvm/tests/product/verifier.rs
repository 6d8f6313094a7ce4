//! The format checks and the verifier, against HotSpot's and at their limits.

use std::collections::BTreeMap;

use minijvm_testkit::{Fixture, Run, default_jdk, minijvm};

/// The output of a seeded fixture on `java` and on minijvm, line by line. `MINIJVM_TEST_MUTANTS` replaces `count`.
fn on_both(fixture: &str, count: usize) -> Vec<(String, String)> {
    let count = std::env::var("MINIJVM_TEST_MUTANTS").map_or(count, |count| count.parse().unwrap());
    let arguments = Fixture::named(fixture).arguments();
    let [theirs, ours] = [default_jdk().tool("java"), minijvm()]
        .map(|mut vm| vm.args(&arguments).args(["0", &count.to_string()]).succeed());
    assert_eq!((theirs.lines().count(), ours.lines().count()), (count, count));
    theirs.lines().zip(ours.lines()).map(|(theirs, ours)| (theirs.into(), ours.into())).collect()
}

#[test]
fn one_byte_mutants_get_the_verdict_of_java() {
    let lines = on_both("verify/one-byte-mutants", 400);
    let mut verdicts = BTreeMap::<_, usize>::new();
    for (theirs, _) in &lines {
        *verdicts.entry(theirs.rsplit(' ').next().unwrap()).or_default() += 1;
    }
    let differences: Vec<_> = lines.iter().filter(|(theirs, ours)| theirs != ours).collect();
    println!("java's verdicts: {verdicts:?}\n{} of {} differ: {differences:#?}", differences.len(), lines.len());
    assert!(["linked", "ClassFormatError", "VerifyError"].iter().all(|verdict| verdicts.contains_key(verdict)));
    assert!(differences.len() * 200 <= lines.len(), "fewer than 99.5% agree");
}

#[test]
fn random_subroutines_verify_and_run_as_on_java() {
    let mut lines = on_both("verify/random-subroutines", 400);
    // HotSpot cannot work out reference maps for some methods that it has verified.
    lines.retain(|(theirs, _)| !theirs.ends_with("LinkageError"));
    let differences: Vec<_> = lines.iter().filter(|(theirs, ours)| theirs != ours).collect();
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn input_past_a_limit_gets_an_error_that_names_it() {
    let output = minijvm().args(Fixture::named("verify/limits").arguments()).succeed();
    let outcomes: BTreeMap<_, _> = output.lines().filter_map(|line| line.split_once(": ")).collect();
    let too_complex = "VerifyError: Method is too complex to verify";
    for (case, expected) in [
        ("large file", "ClassFormatError: Class file of 67108865 bytes is over the limit of 64 MiB"),
        ("annotations 200 deep", "works"),
        ("annotations 100000 deep", "ClassFormatError: Annotations nest past the limit of 256"),
        ("100 branches, 65535 locals", "works"),
        ("10000 branches, 65535 locals", too_complex),
        ("100 branches, 65535 locals, inferred", "works"),
        ("10000 branches, 65535 locals, inferred", too_complex),
        ("subroutines 50 deep", "works"),
        ("subroutines 5000 deep", "VerifyError: Subroutines are nested past the limit of 64"),
        ("4096 subroutine calls", "works"),
        ("4096 subroutine calls, 1000 handlers", "more than 65,535 handlers once its subroutines are inlined"),
        ("4096 subroutine calls, 10000 operands", "too large once its subroutines are inlined"),
    ] {
        assert!(outcomes[case].contains(expected), "{case}: {}", outcomes[case]);
    }
    for case in ["superclass chain", "initializer chain"] {
        assert!(["works", "java.lang.StackOverflowError"].contains(&outcomes[case]), "{case}: {}", outcomes[case]);
    }
}
