//! Objects, allocation, collection, handles and safepoints. Internal to minijvm: nothing here is a stable API.
//!
//! The heap knows nothing of classes. It sees a [`Shape`] (a size and the offsets of references) and an [`Owner`]
//! (what keeps a shape alive). There is one heap in a process, at the fixed addresses that `memory` lists.
//!
//! Code holds an object through a [`Handle`], or through a [`Ref`] where no safepoint can come. Whatever takes a bare
//! offset is `unsafe`; the loader's `TypedField` is the safe way to a field.

mod allocation;
mod array;
mod barrier;
pub mod bulk;
mod collector;
mod config;
mod generations;
mod global;
mod graph;
mod handle;
mod handshake;
mod locals;
mod memory;
mod metadata;
mod mutator;
mod object;
mod owner;
mod primitive;
mod safepoint;
mod shape;
mod statistics;
mod still;

pub use allocation::OutOfMemory;
pub use array::Elements;
pub use collector::{Roots, Visitor, has_pending_references};
pub use config::{Config, StartError};
pub use generations::initialize;
pub use global::{Global, Weak, push_pruning};
pub use handle::Handle;
pub use locals::{HandleMark, Scope};
pub use mutator::Mutator;
pub use object::{Address, ELEMENTS_OFFSET, HEADER_SIZE, LENGTH_OFFSET, REFERENCE_SIZE, Ref, SECOND_SHAPE_OFFSET};
pub use owner::{Owner, Root};
pub use primitive::Primitive;
pub use safepoint::is_stop_wanted;
pub use shape::{CLIENT_SIZE, Layout, Shape, Strength};
pub use statistics::{
    Cause, Collection, Pauses, Statistics, Usage, WATCHER, Watcher, is_collecting, last_collections, report_usage,
    reset_peak, statistics, verbose,
};
pub use still::Still;
