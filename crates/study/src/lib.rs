//! Looking at the VM at work.
//!
//! | Command | Starts at | Learns from |
//! | --- | --- | --- |
//! | `inspect` | [`inspect`] | A linked class |
//! | `trace` | [`trace`] | The interpreter's observer, before each bytecode |
//! | `--stats` | [`statistics`] | A probe, before each instruction |
//! | `--profile` | [`profile`] | A probe, at each tick of a timer |
//! | `--show-optimized` | [`optimized`] | The code that methods have at exit |
//!
//! `bytecode` and `registers` put the two forms of code into words for all of them.
//!
//! This crate is internal to minijvm: its API may change in any release.

mod bytecode;
pub mod inspect;
pub mod optimized;
pub mod probers;
pub mod profile;
mod registers;
pub mod selection;
pub mod statistics;
pub mod trace;
