//! Every mechanism of the VM at once: the optimizer on all code, collector stress, `explain`, and an agent that keeps
//! retransforming classes.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::jar::write_jar;
use crate::{Jdk, Sources, minijvm_on};

/// A main class that runs the one named after it on a virtual thread. The agent's jar holds it.
pub const ON_VIRTUAL_THREAD: &str = "OnVirtualThread";

static AGENT: LazyLock<PathBuf> = LazyLock::new(|| {
    let files = [
        ("Meddler.java", include_str!("Meddler.java")),
        ("OnVirtualThread.java", include_str!("OnVirtualThread.java")),
    ];
    let classes = Sources::new(files).release(8).compile();
    write_jar("meddler.jar", b"Premain-Class: Meddler\nCan-Retransform-Classes: true\n", Some(&classes))
});

/// Whether `MINIJVM_TEST_TOGETHER` asks the long suites to use [`minijvm_together`].
pub fn is_together() -> bool {
    env::var_os("MINIJVM_TEST_TOGETHER").is_some()
}

/// The mechanisms that a program can notice.
#[derive(PartialEq, Eq)]
pub enum Mechanism {
    Agent,
    /// Its report is thrown away, but a proven deadlock still ends the run.
    Explain,
}

/// minijvm with all of it turned on.
pub fn minijvm_together(jdk: &Jdk) -> Command {
    minijvm_together_without(jdk, &[])
}

pub fn minijvm_together_without(jdk: &Jdk, left_out: &[Mechanism]) -> Command {
    let mut vm = minijvm_on(jdk);
    vm.env("MINIJVM_OPTIMIZE", "all");
    vm.env("MINIJVM_GC_STRESS", env::var_os("MINIJVM_GC_STRESS").unwrap_or("20000".into()));
    if !left_out.contains(&Mechanism::Explain) {
        vm.args(["explain", "--output", "/dev/null"]);
    }
    if !left_out.contains(&Mechanism::Agent) {
        vm.arg(format!("-javaagent:{}", AGENT.display()));
    }
    vm
}
