//! Monitors, waiting, parking, sleeping and identity hashes (JVMS 2.11.10, JLS 17).

mod hash;
mod locking;
mod state;
mod waiting;

pub(crate) use hash::hash_of;
pub use hash::identity_hash;
pub use locking::{holds_lock, lock, owner_of, unlock};
pub(crate) use locking::{release_all, try_lock, try_unlock};
pub use state::{Status, Wait};
pub(crate) use state::{ThreadSync, waiting};
pub use waiting::{notify, park, sleep, wait};
