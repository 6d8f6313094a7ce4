//! The operating system and the processor. Internal to minijvm: nothing here is a stable API.
//!
//! All `asm!` and `cfg(target_arch)` are in this crate, and it knows nothing of Java.

#[cfg(not(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_endian = "little",
    target_pointer_width = "64"
)))]
compile_error!("minijvm builds only for Linux with glibc, on x86-64 or AArch64");

pub mod allocator;
mod arch;
pub mod bus_error;
pub mod c_call;
pub mod cgroup;
pub mod clock;
pub mod cpu_timer;
pub mod descriptors;
pub mod encoding;
pub mod float;
pub mod futex;
pub mod hint;
pub mod library;
pub mod limits;
pub mod locale;
pub mod malloc;
pub mod mapping;
pub mod math;
pub mod process;
pub mod signal;
pub mod socket;
pub mod spare_core;
pub mod spinning;
pub mod stack;
pub mod streams;
pub mod sync;
pub mod thread;

pub use arch::{block, folding, wide};
