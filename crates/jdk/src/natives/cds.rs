//! `jdk.internal.misc.CDS`. There is no class data archive, so there is nothing to restore from one.

use super::{Natives, no, nothing};

pub(super) const NATIVES: Natives = &[
    ("isDumpingArchive0", "()Z", no),
    ("isDumpingClassList0", "()Z", no),
    ("isSharingEnabled0", "()Z", no),
    ("needsClassInitBarrier0", "(Ljava/lang/Class;)Z", no),
    ("getCDSConfigStatus", "()I", |_, _| Ok(0.into())),
    ("getRandomSeedForDumping", "()J", |_, _| Ok(0_i64.into())),
    ("initializeFromArchive", "(Ljava/lang/Class;)V", nothing),
];
