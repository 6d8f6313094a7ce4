//! Runs an unmodified JDK's class library on minijvm, and embeds that VM in a Rust program.
//!
//! [`Vm::boot`] finds a JDK and boots it on the calling thread; [`Vm::run_main`] and [`Vm::call_static`] run Java
//! code. The JDK's C libraries allow one VM per process, and need the program to be linked with the flags that
//! `minijvm_link_flags` emits from `build.rs`. `docs/embedding.md` has a complete example.
//!
//! What these pages show is the whole API. A few more items are public for minijvm's other crates; they are hidden
//! here, marked "Internal" in the source, and may change in any release.
//!
//! Inside, this crate is all that the VM knows about the JDK: the order of its boot, the native methods that it
//! expects of a VM (`natives/`, a module per Java class), `java.lang.invoke`, and what differs between versions
//! (`capabilities`).

#![warn(missing_docs)]

mod ahead;
mod boot;
mod boxing;
mod capabilities;
mod direct_buffers;
mod discovery;
mod embedding;
mod exit;
mod exports;
#[doc(hidden)]
pub mod extension;
mod extension_point;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod fields;
mod flags;
mod foreign;
mod host;
mod hosted;
mod intrinsics;
mod invoke;
mod jni_host;
mod launch;
mod library;
mod natives;
mod null_message;
mod old;
mod options;
mod out_of_memory;
mod package_access;
mod pending_references;
mod properties;
mod reflection;
mod stack_trace;
mod stand_ins;
mod threads;
mod throwables;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod typed_natives;
mod version;

pub use boot::BootError;
pub use discovery::{DiscoveryError, Jdk};
pub use embedding::{CallError, Initialization, JavaValue, Stage, Vm};
pub use launch::Launch;
pub use options::{AssertionRule, AssertionScope, Assertions, Options, Verification};

// Internal: these deal in the VM's own threads and objects.
#[doc(hidden)]
pub use {
    exit::on_exit, launch::has_found_main, null_message::null_pointer_message, null_message::slots_moved,
    stack_trace::backtrace_of, threads::subjects,
};

use hosted::jdk;
