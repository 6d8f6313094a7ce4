//! `jdk.internal.misc.CDS`. There is no class data archive, so there is nothing to restore from one.

use crate::typed_natives::{Natives, natives, no, nothing};

pub(super) const NATIVES: Natives = natives! {
    static "isDumpingArchive0" "()Z" => no,
    static "isDumpingClassList0" "()Z" => no,
    static "isSharingEnabled0" "()Z" => no,
    static "needsClassInitBarrier0" "(Ljava/lang/Class;)Z" => no,
    static "getCDSConfigStatus" "()I" => || 0_i32,
    static "getRandomSeedForDumping" "()J" => || 0_i64,
    static "initializeFromArchive" "(Ljava/lang/Class;)V" => nothing,
};
