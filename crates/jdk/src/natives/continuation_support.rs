//! `jdk.internal.vm.ContinuationSupport`.

use crate::typed_natives::{Natives, natives, no};

/// Without continuations the JDK gives each virtual thread an OS thread, and never uses `VirtualThread`.
pub(super) const NATIVES: Natives = natives! { static "isSupported0" "()Z" => no };
