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
fn a_switch_of_the_jdks_lambda_factory_reaches_it() {
    let arguments = Fixture::named("call-sites/lambdas").arguments();
    for jdk in jdks() {
        let folder = tempfile::tempdir().unwrap();
        let switches =
            ["-Djdk.internal.lambda.dumpProxyClasses=.", "-Djdk.invoke.LambdaMetafactory.dumpProxyClassFiles"];
        minijvm_on(jdk).current_dir(&folder).args(switches).args(&arguments).succeed();
        let dumped = minijvm_testkit::files_under(folder.path(), "class");
        assert!(dumped.iter().any(|file| file.to_string_lossy().contains("Main$$Lambda")), "JDK {}", jdk.version);
    }
}

#[test]
fn direct_linking_needs_no_bootstrap_method() {
    for jdk in jdks() {
        let names = ["names-and-traces", "concatenation", "record-patterns"];
        let fixtures = names.map(|name| Fixture::named(&format!("call-sites/{name}")));
        for fixture in fixtures.iter().filter(|fixture| fixture.runs_on(jdk.version)) {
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
