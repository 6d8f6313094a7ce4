//! What the targets that need a VM share.

#[path = "../../crates/minijvm/tests/mutation/pipeline.rs"]
mod pipeline;

use minijvm_jdk::{Options, Vm};

thread_local! {
    static VM: &'static Vm = {
        let mut options = Options::default();
        options.max_heap = Some(64 << 20);
        Box::leak(Box::new(Vm::boot(options).expect("a JDK is installed")))
    };
}

/// Parses, verifies and translates a class.
pub fn exercise(bytes: &[u8]) {
    VM.with(|vm| vm.enter(|thread| pipeline::exercise(thread, bytes)));
}
