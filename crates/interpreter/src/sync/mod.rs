//! Monitors, waiting, parking, sleeping and identity hashes (JVMS 2.11.10, JLS 17).

mod hash;
mod lock_word;
mod locking;
mod monitor;
mod parker;
mod state;
mod table;
mod waiting;

pub use hash::identity_hash;
pub use locking::{holds_lock, lock, owner_of, unlock};
pub(crate) use locking::{try_lock, try_unlock};
pub use state::{Status, ThreadSync, Wait};
pub(crate) use table::Monitors;
pub use waiting::{interrupt, notify, park, sleep, unpark, wait};
