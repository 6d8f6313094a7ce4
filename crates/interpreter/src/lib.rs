//! Runs bytecode. Internal to minijvm: nothing here is a stable API.
//!
//! On its first call a method goes through `translate` into the register form that `code` defines. The handlers in
//! `execute` run that until one needs to resolve, collect, block or throw, which `slow` does before it resumes them.
//! Whatever depends on the JDK is left to a [`Host`], and an [`Observer`] may watch classes and bytecodes.
//! Hot code goes to an optimizer, if there is one; [`optimizing`] is all that the two know of each other.
//! Counts and profiles are made outside too, through [`probing`], and continuations through [`suspending`].

mod ahead;
mod bodies;
mod code;
mod constants;
mod execute;
mod frames;
mod host;
mod initialization;
mod locks;
mod method_state;
mod monitor_table;
mod native;
mod observer;
pub mod optimizing;
mod peer;
pub mod probing;
mod redefinition;
mod runtime;
mod signature;
mod slow;
mod stack;
mod string;
pub mod suspending;
pub mod sync;
#[cfg(test)]
mod tests;
mod thread;
mod translate;
mod value;

pub use constants::loadable_constant;
pub use frames::{CallStack, Frame};
pub use host::{Host, Intrinsic, Linked, MemberLayout};
pub use initialization::{Trigger, initializing_thread};
pub use minijvm_loader::{Result, Thrown};
pub use native::{Args, Kinds, LeafFn, NativeFn, Slots, SubstituteFn};
pub use observer::Observer;
pub use peer::Peer;
pub use redefinition::redefine;
pub use runtime::{Runtime, RuntimeConfig};
pub use slow::Step;
pub use string::Text;
pub use thread::{ARRAY_TOO_LONG, Attached, Leaf, Thread, ThreadView, Unattached};
pub use translate::{Untranslatable, plain_translation};
pub use value::Value;
