//! `java.lang.VirtualThread`. Most of its natives only tell JVMTI or Flight Recorder what it does.

use crate::threads::preemption;
use crate::typed_natives::{Natives, natives, nothing};

pub(super) const NATIVES: Natives = natives! {
    static "takeVirtualThreadListToUnblock" "()Ljava/lang/VirtualThread;" => preemption::next_to_unblock,
    instance "notifyJvmtiStart" "()V" => nothing,
    instance "notifyJvmtiEnd" "()V" => nothing,
    instance "notifyJvmtiMount" "(Z)V" => nothing,
    instance "notifyJvmtiUnmount" "(Z)V" => nothing,
    instance "notifyJvmtiHideFrames" "(Z)V" => nothing,
    static "notifyJvmtiDisableSuspend" "(Z)V" => nothing,
    static "postPinnedEvent" "(Ljava/lang/String;)V" => nothing,
};
