//! `java.lang.Runtime`.

use std::sync::LazyLock;

use minijvm_heap::{Handle, statistics};
use minijvm_interpreter::Thread;

use crate::jdk;
use crate::typed_natives::{Natives, Rest, natives};

pub(super) const NATIVES: Natives = natives! {
    instance "availableProcessors" "()I" => available_processors,
    instance "maxMemory" "()J" => |_: Rest| statistics().max as i64,
    instance "totalMemory" "()J" => |_: Rest| statistics().committed() as i64,
    instance "freeMemory" "()J" => free_memory,
    instance "gc" "()V" => collect,
};

/// It honours the affinity mask and a container's quota.
pub(super) fn available_processors(_this: Handle) -> i32 {
    static COUNT: LazyLock<i32> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, |count| count.get() as i32));
    jdk().options.processors.map_or_else(|| *COUNT, |count| count.get().into())
}

fn free_memory(_this: Handle) -> i64 {
    let heap = statistics();
    (heap.committed() - heap.used()) as i64
}

fn collect(thread: &Thread, _this: Handle) {
    if !jdk().options.no_explicit_gc {
        thread.mutator().collect();
    }
}
