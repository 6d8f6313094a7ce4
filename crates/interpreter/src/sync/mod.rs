//! Monitors, waiting, parking, sleeping and identity hashes (JVMS 2.11.10, JLS 17).

mod contention;
mod hash;
mod locking;
mod state;
mod waiting;

pub use crate::locks::{OWNER_LIMIT, Reentries};
pub use contention::Contention;
pub(crate) use hash::hash_of;
pub use hash::{identity_hash, seed_hashes};
pub use locking::{holds_lock, lock, lock_if_quick, owner_of, unlock};
pub(crate) use locking::{lock_or_suspend, release_all, try_lock, try_unlock};
pub use state::{HeldLocks, Status, Wait};
pub(crate) use state::{ThreadSync, waiting, wake_notified};
pub use waiting::{check_wait, notify, park, sleep, throw_if_interrupted, wait};
