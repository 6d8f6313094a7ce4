//! Verification, preparation and resolution for minijvm.

pub mod verify;
