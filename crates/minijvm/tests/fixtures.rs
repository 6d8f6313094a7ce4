//! Runs every program in `java-fixtures/` on every supported JDK that is installed, each as a test of its own.

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use minijvm_testkit::{Fixture, Jdk, Run, SUPPORTED_JDKS, default_jdk, jdks, minijvm_on};

/// Fixtures that also run with the collector moving objects all the time and checking the heap.
const STRESS_SAMPLE: [&str; 12] = [
    "basics/child-first-loader",
    "basics/method-handle-triggers",
    "bytecode/dup-and-swap-forms",
    "bytecode/multi-dimensional-arrays",
    "dispatch/default-methods-and-diamonds",
    "exceptions/suppressed-and-failed-init",
    "init/second-thread-waits",
    "language/records",
    "language/string-concat",
    "loaders/constraint-on-method-and-field",
    "reflect/dynamic-proxy",
    "threads/wait-and-notify",
];
const STRESS: [(&str, &str); 2] = [("MINIJVM_GC_STRESS", "100"), ("MINIJVM_GC_VERIFY", "1")];

fn main() -> ExitCode {
    let arguments = Arguments::from_args();
    let mut cases = Vec::new();
    for jdk in jdks() {
        let runnable = Fixture::all().into_iter().filter(|fixture| fixture.release() <= jdk.version);
        cases.extend(runnable.map(|fixture| case(&format!("jdk{}", jdk.version), fixture, jdk, &[])));
    }
    cases.extend(STRESS_SAMPLE.map(|name| case("stress", Fixture::named(name), default_jdk(), &STRESS)));

    if !arguments.list {
        for version in SUPPORTED_JDKS.iter().filter(|&&version| jdks().iter().all(|jdk| jdk.version != version)) {
            println!("skipping JDK {version}: it was not found (MINIJVM_TEST_JDKS can name its folder)");
        }
        let chosen = cases.iter().filter(|(trial, _)| !arguments.is_filtered_out(trial));
        let mut fixtures: Vec<_> = chosen.map(|(_, fixture)| fixture).collect();
        fixtures.sort_by_key(|fixture| &fixture.name);
        fixtures.dedup_by_key(|fixture| &fixture.name);
        fixtures.retain(|fixture| {
            fixture.libraries().inspect_err(|package| println!("{} needs the package {package}", fixture.name)).is_ok()
        });
        Fixture::compile_all(&fixtures);
    }
    libtest_mimic::run(&arguments, cases.into_iter().map(|(trial, _)| trial).collect()).exit_code()
}

fn case(mode: &str, fixture: Fixture, jdk: &'static Jdk, variables: &'static [(&str, &str)]) -> (Trial, Fixture) {
    // Only Debian and its kin have the libraries under these names. CI installs them, so there it is a failure.
    let is_skipped = fixture.libraries().is_err() && std::env::var_os("CI").is_none();
    let program = fixture.clone();
    let trial = Trial::test(format!("{mode}::{}", fixture.name), move || {
        let mut vm = minijvm_on(jdk);
        vm.envs(variables.iter().copied()).args(program.arguments());
        Ok(program.check(&vm.run_with_input(&program.text("stdin.txt")))?)
    });
    (trial.with_ignored_flag(is_skipped), fixture)
}
