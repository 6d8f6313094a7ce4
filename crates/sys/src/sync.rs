//! What the VM's own synchronization protocols are built from.
//!
//! They take all of it from here, so that `crates/models` can compile their source against a model checker instead.

pub use std::hint::spin_loop;
pub use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize};

pub use parking_lot::{Condvar, Mutex, RwLock, RwLockWriteGuard};

pub use crate::arch::{load_acquire, set_bits};
