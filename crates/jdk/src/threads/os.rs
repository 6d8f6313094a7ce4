//! What Java threads need of the operating system's.

pub(crate) use minijvm_sys::thread::{OsThread, expect_many_sleepers, set_own_name, spawn};
