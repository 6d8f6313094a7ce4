//! `jdk.internal.vm.ContinuationSupport`.

use super::{Natives, no};

/// Without continuations the JDK gives each virtual thread an OS thread, and never uses `VirtualThread`.
pub(super) const NATIVES: Natives = &[("isSupported0", "()Z", no)];
