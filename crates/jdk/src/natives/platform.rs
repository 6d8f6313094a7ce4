//! The library's one-line questions about the VM and the machine.

use std::path::Path;

use super::{Natives, yes};
use crate::jdk;

pub(super) const NATIVES: Natives = &[
    // AtomicLong
    ("VMSupportsCS8", "()Z", yes),
    // PreviewFeatures
    ("isPreviewEnabled", "()Z", |_, _| Ok(jdk().options.enable_preview.into())),
    // CgroupMetrics
    ("isUseContainerSupport", "()Z", yes),
    ("isContainerized0", "()Z", |_, _| {
        Ok(["/.dockerenv", "/run/.containerenv"].iter().any(|marker| Path::new(marker).exists()).into())
    }),
    // VectorSupport: with no vector registers, the Vector API runs its scalar code.
    ("registerNatives", "()I", |_, _| Ok(0.into())),
    ("getMaxLaneCount", "(Ljava/lang/Class;)I", |_, _| Ok((-1).into())),
    ("getCPUFeatures", "()Ljava/lang/String;", |t, _| Ok(t.new_string("")?.into())),
];
