//! The operating system and the processor. Internal to minijvm: nothing here is a stable API.
//!
//! All `asm!` and `cfg(target_arch)` are in this crate, and it knows nothing of Java.

pub mod block;
pub mod futex;
pub mod hint;
pub mod stack;
