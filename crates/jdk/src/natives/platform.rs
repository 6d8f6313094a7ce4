//! The library's one-line questions about the VM and the machine.

use minijvm_sys::cgroup;

use crate::jdk;
use crate::typed_natives::{Natives, Rest, natives, yes};

pub(super) const NATIVES: Natives = natives! {
    // AtomicLong
    static "VMSupportsCS8" "()Z" => yes,
    // PreviewFeatures
    static "isPreviewEnabled" "()Z" => || jdk().options.enable_preview,
    // CgroupMetrics
    static "isUseContainerSupport" "()Z" => || !jdk().options.ignore_container,
    static "isContainerized0" "()Z" => || cgroup::own().is_container(),
    // VectorSupport: with no vector registers, the Vector API runs its scalar code.
    static "registerNatives" "()I" => || 0_i32,
    static "getMaxLaneCount" "(Ljava/lang/Class;)I" => |_: Rest| -1_i32,
    static "getCPUFeatures" "()Ljava/lang/String;" => String::new,
};
