//! The diagnostic commands.

pub(crate) mod agent;
pub(crate) mod vm;
