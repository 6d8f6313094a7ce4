//! The library's one-line questions about the VM and the machine.

use std::path::Path;

use crate::jdk;
use crate::typed_natives::{Natives, Rest, natives, yes};

pub(super) const NATIVES: Natives = natives! {
    // AtomicLong
    static "VMSupportsCS8" "()Z" => yes,
    // PreviewFeatures
    static "isPreviewEnabled" "()Z" => || jdk().options.enable_preview,
    // CgroupMetrics
    static "isUseContainerSupport" "()Z" => yes,
    static "isContainerized0" "()Z" => is_containerized,
    // VectorSupport: with no vector registers, the Vector API runs its scalar code.
    static "registerNatives" "()I" => || 0_i32,
    static "getMaxLaneCount" "(Ljava/lang/Class;)I" => |_: Rest| -1_i32,
    static "getCPUFeatures" "()Ljava/lang/String;" => String::new,
};

fn is_containerized() -> bool {
    ["/.dockerenv", "/run/.containerenv"].iter().any(|marker| Path::new(marker).exists())
}
