//! The words that locks are made of, and the protocols on them. Threads appear only as ids; `sync` knows the rest.

mod initialization;
mod lock_word;
mod monitor;
mod parker;

pub(crate) use initialization::{Claim, InitializationLock};
pub(crate) use lock_word::{Lock, Monitors};
pub(crate) use monitor::Monitor;
pub use monitor::{OWNER_LIMIT, Reentries};
pub(crate) use parker::{INTERRUPTED, NOTIFIED, PERMIT, Parker};
