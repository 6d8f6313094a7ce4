//! The thread that boots the VM and becomes Java's `main`.

use anyhow::{Context, Result};

/// Nested initializers, class loading and reflection recurse on the native stack. Only touched pages cost memory.
const NATIVE_STACK_SIZE: usize = 64 << 20;

/// Runs `work` on a new thread and waits for it. The first thread's stack depends on `ulimit -s`, so it is not used.
pub fn run<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("main".into()).stack_size(NATIVE_STACK_SIZE);
        let thread = builder.spawn_scoped(scope, work).context("cannot start the main thread")?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
