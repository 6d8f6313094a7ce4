//! `java.lang.Runtime`.

use std::time::{Duration, Instant};

use minijvm_heap::{Handle, statistics};
use minijvm_interpreter::{Result, Thread};
use minijvm_sys::limits;
use parking_lot::Mutex;

use crate::typed_natives::{Natives, Rest, natives};
use crate::{jdk, pending_references};

pub(super) const NATIVES: Natives = natives! {
    instance "availableProcessors" "()I" => available_processors,
    instance "maxMemory" "()J" => |_: Rest| statistics().max as i64,
    instance "totalMemory" "()J" => |_: Rest| statistics().committed() as i64,
    instance "freeMemory" "()J" => free_memory,
    instance "gc" "()V" => collect,
};

pub(super) fn available_processors(_this: Handle) -> i32 {
    jdk().options.processors.map_or_else(recent_processor_count, |count| count.get().into())
}

/// The affinity mask and a container's quota can change while a program runs, but reading them is slow.
fn recent_processor_count() -> i32 {
    const SHELF_LIFE: Duration = Duration::from_millis(20);
    static LAST: Mutex<Option<(Instant, i32)>> = Mutex::new(None);
    let mut last = LAST.lock();
    if let Some((counted, count)) = *last
        && counted.elapsed() <= SHELF_LIFE
    {
        return count;
    }
    let (counted, count) = (Instant::now(), limits::processors() as i32);
    *last = Some((counted, count));
    count
}

fn free_memory(_this: Handle) -> i64 {
    let heap = statistics();
    (heap.committed() - heap.used()) as i64
}

fn collect(thread: &Thread, _this: Handle) -> Result<()> {
    if !jdk().options.no_explicit_gc {
        thread.mutator().collect();
    }
    if jdk().capabilities.asks_for_pending_references { Ok(()) } else { pending_references::forward(thread) }
}
