//! What minijvm tells people about class initialization, loading and linking.
//!
//! This crate is internal to minijvm: its API may change in any release.

#![forbid(unsafe_code)]

pub mod terminal;
