//! The current thread, and what a virtual thread calls each time that it is mounted.

use minijvm_continuations as continuations;
use minijvm_heap::Ref;
use minijvm_interpreter::Leaf;

use super::typed::{Intrinsics, Nullable, intrinsics};
use crate::threads::{self, SCOPED_VALUE_CACHE};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/Thread" {
        static "currentThread" "()Ljava/lang/Thread;" => Leaf::thread_object,
        static "currentCarrierThread" "()Ljava/lang/Thread;" => Leaf::platform_thread_object,
        instance "setCurrentThread" "(Ljava/lang/Thread;)V" => set_current,
        static "scopedValueCache" "()[Ljava/lang/Object;" => scoped_value_cache,
        static "setScopedValueCache" "([Ljava/lang/Object;)V" => set_scoped_value_cache,
        static "ensureMaterializedForStackWalk" "(Ljava/lang/Object;)V" => |_: Nullable<Ref>| (),
    }
    "java/lang/VirtualThread" {
        instance "notifyJvmtiStart" "()V" => |_: Ref| (),
        instance "notifyJvmtiEnd" "()V" => |_: Ref| (),
        instance "notifyJvmtiMount" "(Z)V" => |_: Ref, _: bool| (),
        instance "notifyJvmtiUnmount" "(Z)V" => |_: Ref, _: bool| (),
        instance "notifyJvmtiHideFrames" "(Z)V" => |_: Ref, _: bool| (),
        static "notifyJvmtiDisableSuspend" "(Z)V" => |_: bool| (),
    }
    "jdk/internal/vm/Continuation" {
        static "pin" "()V" => |_: Leaf| continuations::pin().then_some(()),
        static "unpin" "()V" => |_: Leaf| continuations::unpin().then_some(()),
    }
};

fn set_current(leaf: Leaf, _carrier: Ref, object: Ref) {
    threads::set_current(leaf, object);
}

fn scoped_value_cache(leaf: Leaf<'_>) -> Option<Nullable<Ref<'_>>> {
    Some(Nullable(SCOPED_VALUE_CACHE.read(leaf.platform_thread_object()?)))
}

fn set_scoped_value_cache(leaf: Leaf, Nullable(cache): Nullable<Ref>) -> Option<()> {
    let carrier = leaf.platform_thread_object()?;
    SCOPED_VALUE_CACHE.token().write(carrier, cache);
    Some(())
}
