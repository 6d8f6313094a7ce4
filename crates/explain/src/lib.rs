//! What minijvm tells people about class initialization, loading and linking.
//!
//! | Command | Starts at |
//! | --- | --- |
//! | `explain` | [`Recorder`] observes the VM, `journal` finds the hazards in what it saw, and [`report`] prints them |
//! | `check` | [`check`] runs a [`Recorder`] in one process for each class |
//! | `verify` | [`verify`] |
//! | Any run | [`deadlock`] |
//!
//! This crate is internal to minijvm: its API may change in any release.

#![forbid(unsafe_code)]

pub mod aliases;
mod causes;
pub mod check;
pub mod deadlock;
pub mod expect;
pub mod files;
mod flow;
mod groups;
mod journal;
mod leaks;
pub mod naming;
pub mod only;
mod record;
pub mod report;
pub mod sources;
mod stored;
pub mod suggest;
pub mod terminal;
pub mod verify;
pub mod vm;

pub use record::{Recorder, Settings};
