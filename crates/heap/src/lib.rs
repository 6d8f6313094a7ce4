//! Objects, allocation, collection, handles and safepoints. Internal to minijvm: nothing here is a stable API.
//!
//! The heap knows nothing of classes. It sees a [`Shape`] (a size and the offsets of references) and an [`Owner`]
//! (what keeps a shape alive). There is one heap in a process, at the fixed addresses that `memory` lists.
//!
//! Accessors trust their offsets, as the interpreter trusts verified code: an offset must come from the layout
//! that the object's shape was made with.

mod allocation;
mod barrier;
pub mod bulk;
mod collector;
mod config;
mod coverage;
mod generations;
mod global;
mod handle;
mod locals;
mod memory;
mod metadata;
mod mutator;
mod object;
mod owner;
mod safepoint;
mod shape;
mod statistics;

pub use allocation::OutOfMemory;
pub use barrier::copy_references;
pub use collector::{Roots, Visitor, has_pending_references};
pub use config::{Config, StartError};
pub use generations::initialize;
pub use global::{Global, Weak};
pub use handle::Handle;
pub use locals::{HandleMark, Scope};
pub use mutator::Mutator;
pub use object::{ELEMENTS_OFFSET, HEADER_SIZE, LENGTH_OFFSET, REFERENCE_SIZE, Ref, SECOND_SHAPE_OFFSET, array_size};
pub use owner::{Owner, Root};
pub use shape::{CLIENT_SIZE, Layout, Shape, Strength};
pub use statistics::{Pauses, Statistics, Usage, reset_peak, statistics};
