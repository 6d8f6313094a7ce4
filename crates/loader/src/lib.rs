//! The run-time class model and class loaders (JVMS 5.3). This crate is internal to minijvm.
//!
//! A [`Loader`] defines a [`Class`] from bytes, and the [`Registry`] keeps every class until the collector finds its
//! owner dead. Nothing here reads a file or runs Java code: it asks a [`Library`] and a [`Context`] to.
//!
//! [`Class`], [`Method`], [`Field`], [`Module`] and [`Loader`] are pointers to metadata. They are valid while
//! their owner is alive, and what they lend lasts no longer than the pointer that lent it. Whoever holds one across a
//! safepoint also holds an instance, a mirror, the loader's object, or a frame of a class that resolved it.

mod access;
mod constraints;
mod context;
mod define;
mod describe;
mod library;
mod loader;
mod model;
mod module;
mod registry;

pub use access::Denial;
pub use context::{Context, Event, Result, Thrown, errors};
pub use define::layout::size_of_kind;
pub use define::{Definition, Hidden, Transformed};
pub use describe::{describe_class, describe_pair};
pub use library::{BootClass, Library};
pub use loader::Loader;
pub use model::{
    Class, Declaration, Dispatch, Edition, Field, Holder, Method, Object, Origin, Progress, Resolved, Revision,
    Signature, State, Type, TypedField, text,
};
pub use module::{Audience, Module, ModuleDescription, ModuleError};
pub use registry::{Registry, RegistryConfig, Verification, WellKnown};
