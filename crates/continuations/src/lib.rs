//! Continuations: frames that leave their thread, wait in the heap, and go on later on any thread. Internal to minijvm:
//! nothing here is a stable API.
//!
//! [`start`] runs Java code above a boundary of its own. When that code yields, or must wait for a monitor, its frames
//! are [`Frozen`] into two ordinary arrays, and `start` returns those. [`resume`] puts them back. The collector needs
//! to know nothing of this, and so a suspended thread costs it only what any old object does.
//!
//! Scheduling is the JDK's business, and `jdk` ties these functions to its `Continuation` and `VirtualThread`.

mod frozen;
mod monitors;
mod mount;
mod owners;
mod token;

pub use frozen::{Frozen, Thawed};
pub use monitors::{Progress, lock, wait};
pub use mount::{Guest, Pinned, is_mounted, pin, pinned, resume, start, try_yield, unpin};
pub use owners::{SuspendedOwner, suspended_owner};
