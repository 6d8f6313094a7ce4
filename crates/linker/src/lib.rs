//! Linking (JVMS 5.4): verification, preparation and resolution. This crate is internal to minijvm.
//!
//! [`link`] makes a class ready to be initialized. Each symbolic reference is resolved later, when an instruction
//! first needs it, and [`select`] finds the method that a resolved call runs for one receiver.

mod link;
mod loaded;
mod prepare;
mod resolve;
pub mod verify;

pub use link::{link, verify_edition};
pub use loaded::Loaded;
pub use prepare::{build_vtables, prepare};
pub use resolve::access::{check_class_access, nest_host};
pub use resolve::lookup::{
    check_field_loaders, check_method_access, check_method_loaders, lookup_field, lookup_method, missing_method,
};
pub use resolve::operand::{field_operand, method_operand, new_operand};
pub use resolve::select::{cast_failure, not_implemented, select, select_special, selection};
pub use resolve::{peek_class, peek_field, peek_method, resolve_class, resolve_method};
