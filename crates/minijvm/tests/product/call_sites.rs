//! Call sites that the VM links itself behave as they do when the JDK links them. The fixture tests also run each
//! program of `call-sites/` in both ways.

use std::process::Command;

use minijvm_testkit::{Fixture, Run, jdks, minijvm_on};

const GENERAL: &str = "-Dminijvm.directLinking=false";

#[test]
fn class_names_and_stack_traces_agree_with_java() {
    let arguments = Fixture::named("call-sites/names-and-traces").arguments();
    let run = |vm: &mut Command| vm.args(&arguments).succeed();
    for jdk in jdks() {
        let expected = run(&mut jdk.tool("java"));
        assert_eq!(run(&mut minijvm_on(jdk)), expected, "direct, on JDK {}", jdk.version);
        assert_eq!(run(minijvm_on(jdk).arg(GENERAL)), expected, "general, on JDK {}", jdk.version);
    }
}

#[test]
fn direct_linking_needs_no_bootstrap_method() {
    for jdk in jdks() {
        let names = ["names-and-traces", "concatenation", "record-patterns"];
        let fixtures = names.map(|name| Fixture::named(&format!("call-sites/{name}")));
        for fixture in fixtures.iter().filter(|fixture| fixture.release() <= jdk.version) {
            let runs_one = |vm: &mut Command| {
                vm.arg("-verbose:class").args(fixture.arguments()).succeed().contains("BootstrapMethodInvoker")
            };
            assert!(!runs_one(&mut minijvm_on(jdk)), "{} on JDK {}", fixture.name, jdk.version);
            if fixture.name.ends_with("concatenation") {
                assert!(runs_one(minijvm_on(jdk).arg(GENERAL)));
            }
        }
    }
}
