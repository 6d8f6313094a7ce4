//! Runs bytecode. Internal to minijvm: nothing here is a stable API.
//!
//! On its first call a method goes through `translate` into the register form that `code` defines. The handlers in
//! `execute` run that until one needs to resolve, collect, block or throw, which `slow` does before it resumes them.
//! Whatever depends on the JDK is left to a [`Host`], and an [`Observer`] may watch classes being initialized.

mod calling;
mod code;
mod constants;
mod exceptions;
mod execute;
mod frames;
mod host;
mod initialization;
mod native;
mod null_message;
mod objects;
mod observer;
mod runtime;
mod signature;
mod slow;
mod stack;
mod state;
mod statistics;
mod strings;
pub mod sync;
mod thread;
mod translate;
mod value;

pub use code::listing;
pub use frames::Frame;
pub use host::{Host, Intrinsic, Linked, MemberLayout};
pub use initialization::{Trigger, initializing_thread};
pub use minijvm_loader::{Result, Thrown};
pub use native::{Args, LeafFn, NativeFn, Slots, SubstituteFn};
pub use null_message::null_pointer_message;
pub use observer::Observer;
pub use runtime::{Runtime, RuntimeConfig};
pub use statistics::Statistics;
pub use thread::Thread;
pub use translate::Untranslatable;
pub use value::Value;
