//! `java.lang.Runtime`.

use std::sync::LazyLock;

use minijvm_heap::statistics;
use minijvm_interpreter::{Args, Result, Thread, Value};

use super::Natives;
use crate::jdk;

pub(super) const NATIVES: Natives = &[
    ("availableProcessors", "()I", available_processors),
    ("maxMemory", "()J", |_, _| Ok((statistics().max as i64).into())),
    ("totalMemory", "()J", |_, _| Ok((statistics().committed() as i64).into())),
    ("freeMemory", "()J", free_memory),
    ("gc", "()V", collect),
];

/// It honours the affinity mask and a container's quota.
pub(super) fn available_processors(_: &Thread, _: Args) -> Result<Value> {
    static COUNT: LazyLock<i32> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, |count| count.get() as i32));
    Ok(jdk().options.processors.map_or_else(|| *COUNT, |count| count.get().into()).into())
}

fn free_memory(_: &Thread, _: Args) -> Result<Value> {
    let heap = statistics();
    Ok(((heap.committed() - heap.used()) as i64).into())
}

fn collect(thread: &Thread, _: Args) -> Result<Value> {
    if !jdk().options.no_explicit_gc {
        thread.mutator().collect();
    }
    Ok(Value::Void)
}
