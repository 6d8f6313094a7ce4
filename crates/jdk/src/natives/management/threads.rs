//! `ThreadMXBean`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashMap;
use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::sync::{Status, Wait};
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::errors;

use crate::fields::{classes, methods};
use crate::natives::thread::{all_threads, thread_array};
use crate::reflection::OBJECT;
use crate::stack_trace;
use crate::threads::{self, Snapshot, wait_times};
use crate::typed_natives::{Natives, natives};

classes! { INFO = "java/lang/management/ThreadInfo" }

methods! {
    "java/lang/management/ThreadInfo" {
        NEW_INFO = "<init>" "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;\
                             [Ljava/lang/Object;[I[Ljava/lang/Object;)V",
    }
}

pub(super) const NATIVES: Natives = natives! {
    static "getThreads" "()[Ljava/lang/Thread;" => all_threads,
    static "getThreadInfo1" "([JI[Ljava/lang/management/ThreadInfo;)V" => fill_infos,
    static "dumpThreads0" "([JZZI)[Ljava/lang/management/ThreadInfo;" => dump,
    static "dumpThreads0" "([JZZ)[Ljava/lang/management/ThreadInfo;" => dump_whole_stacks,
    static "findMonitorDeadlockedThreads0" "()[Ljava/lang/Thread;" => deadlocked_on_monitors,
    static "findDeadlockedThreads0" "()[Ljava/lang/Thread;" => deadlocked_on_any_lock,
    static "getThreadTotalCpuTime0" "(J)J" => |thread: &Thread, id: i64| cpu_times(thread, &[id], false)[0],
    static "getThreadUserCpuTime0" "(J)J" => |thread: &Thread, id: i64| cpu_times(thread, &[id], true)[0],
    static "getThreadTotalCpuTime1" "([J[J)V" => fill_total_times,
    static "getThreadUserCpuTime1" "([J[J)V" => fill_user_times,
    static "setThreadCpuTimeEnabled0" "(Z)V" => |on: bool| CPU_TIME_ENABLED.store(on, Relaxed),
    static "getThreadAllocatedMemory0" "(J)J" => allocated_by,
    static "getThreadAllocatedMemory1" "([J[J)V" => fill_allocated_bytes,
    static "getTotalThreadAllocatedMemory" "()J" => |thread: &Thread| threads::allocated_by_all(thread) as i64,
    static "setThreadAllocatedMemoryEnabled0" "(Z)V" => |on: bool| ALLOCATION_COUNTS_ENABLED.store(on, Relaxed),
    static "setThreadContentionMonitoringEnabled0" "(Z)V" => |on: bool| wait_times::ENABLED.store(on, Relaxed),
    // The bean only ever asks this for all threads.
    static "resetContentionTimes0" "(J)V" => |_: i64| threads::reset_wait_times(),
    static "resetPeakThreadCount0" "()V" => threads::reset_peak,
};

// Both are always measured. The bean reads these to decide whether to tell.
pub(super) static CPU_TIME_ENABLED: AtomicBool = AtomicBool::new(true);
pub(super) static ALLOCATION_COUNTS_ENABLED: AtomicBool = AtomicBool::new(true);

/// The live thread with each id. Zero stands for the caller.
fn by_id<'t>(thread: &'t Thread, ids: &[i64]) -> Vec<Option<Handle<'t>>> {
    let all = threads::platform_threads(thread).into_iter();
    let live: HashMap<_, _> = all.map(|object| (threads::java_id(object), object)).collect();
    ids.iter().map(|id| if *id == 0 { thread.platform_object() } else { live.get(id).copied() }).collect()
}

fn cpu_times(thread: &Thread, ids: &[i64], user_only: bool) -> Vec<i64> {
    let times = by_id(thread, ids).into_iter().map(|object| threads::cpu_time(object?, user_only));
    times.map(|time| time.map_or(-1, |time| time.as_nanos() as i64)).collect()
}

fn allocated_bytes(thread: &Thread, ids: &[i64]) -> Vec<i64> {
    let counts = threads::allocated_by_each(thread, &by_id(thread, ids)).into_iter();
    counts.map(|count| count.map_or(-1, |count| count as i64)).collect()
}

fn allocated_by(thread: &Thread, id: i64) -> i64 {
    if id == 0 { thread.mutator().allocated_bytes() as i64 } else { allocated_bytes(thread, &[id])[0] }
}

/// A copy of `ids`, if `results` has an element for each.
fn ids_for(thread: &Thread, ids: Handle, results: Handle) -> Result<Vec<i64>> {
    if ids.length() != results.length() {
        return Err(thread.throw(errors::ILLEGAL_ARGUMENT, "the array of results is not as long as that of thread ids"));
    }
    Ok(ids.to_vec())
}

fn fill_total_times(thread: &Thread, ids: Handle, results: Handle) -> Result<()> {
    results.write_elements(0, &cpu_times(thread, &ids_for(thread, ids, results)?, false));
    Ok(())
}

fn fill_user_times(thread: &Thread, ids: Handle, results: Handle) -> Result<()> {
    results.write_elements(0, &cpu_times(thread, &ids_for(thread, ids, results)?, true));
    Ok(())
}

fn fill_allocated_bytes(thread: &Thread, ids: Handle, results: Handle) -> Result<()> {
    results.write_elements(0, &allocated_bytes(thread, &ids_for(thread, ids, results)?));
    Ok(())
}

fn deadlocked_on_monitors(thread: &Thread) -> Result<Option<Handle<'_>>> {
    deadlocked(thread, false)
}

fn deadlocked_on_any_lock(thread: &Thread) -> Result<Option<Handle<'_>>> {
    deadlocked(thread, true)
}

fn deadlocked(thread: &Thread, with_synchronizers: bool) -> Result<Option<Handle<'_>>> {
    let snapshots = Snapshot::of_platform_threads(thread);
    match threads::deadlocked(&snapshots, with_synchronizers) {
        stuck if stuck.is_empty() => Ok(None),
        stuck => thread_array(thread, stuck.iter().map(|snapshot| snapshot.object)).map(Some),
    }
}

/// How much a `ThreadInfo` is to tell.
struct Detail<'t> {
    /// Negative for the whole stack.
    depth: i32,
    monitors: bool,
    /// Held locks of `java.util.concurrent`, with their holders.
    synchronizers: Vec<(Handle<'t>, Handle<'t>)>,
}

impl Detail<'_> {
    fn infos<'t>(&self, thread: &'t Thread, objects: &[Option<Handle<'t>>]) -> Result<Vec<Option<Handle<'t>>>> {
        let snapshots = Snapshot::of_each(thread, objects).into_iter();
        snapshots.map(|snapshot| snapshot.map(|snapshot| self.info(thread, &snapshot)).transpose()).collect()
    }

    fn info<'t>(&self, thread: &'t Thread, snapshot: &Snapshot) -> Result<Handle<'t>> {
        const NOT_TIMED: i64 = -1;
        const IN_NATIVE: i32 = 0x40_0000;
        let depth = snapshot.places.len().min(usize::try_from(self.depth).unwrap_or(usize::MAX));
        let is_released =
            |lock: Handle| matches!(snapshot.wait, Wait::Notification { object, .. } if object.same(lock));
        let locked = snapshot.locked.iter().filter(|&&(at, lock)| self.monitors && at < depth && !is_released(lock));
        let (depths, monitors): (Vec<_>, Vec<_>) = locked.map(|&(at, lock)| (at as i32, Some(lock))).unzip();
        let held = self.synchronizers.iter().filter(|(_, holder)| holder.same(snapshot.object));
        let synchronizers: Vec<_> = held.map(|&(lock, _)| Some(lock)).collect();
        let (status, blocker, holder) = match &snapshot.guest {
            // As in HotSpot, a carrier waits for its virtual thread.
            Some(guest) => (Status::Waiting as i32, Some(guest.object), Some(guest.object)),
            None => {
                (snapshot.status | if snapshot.in_native { IN_NATIVE } else { 0 }, snapshot.blocker, snapshot.holder)
            }
        };
        let arguments = [
            snapshot.object.into(),
            status.into(),
            blocker.into(),
            holder.into(),
            (snapshot.blocked_count as i64).into(),
            snapshot.wait_times.map_or(NOT_TIMED, |times| times.blocked.as_millis() as i64).into(),
            (snapshot.waited_count as i64).into(),
            snapshot.wait_times.map_or(NOT_TIMED, |times| times.waited.as_millis() as i64).into(),
            stack_trace::elements(thread, &snapshot.places[..depth])?.into(),
            thread.new_object_array(OBJECT.get(thread)?, &monitors)?.into(),
            thread.new_primitive_array(Kind::Int, &depths)?.into(),
            thread.new_object_array(OBJECT.get(thread)?, &synchronizers)?.into(),
        ];
        NEW_INFO.construct(thread, &arguments)
    }
}

fn fill_infos(thread: &Thread, ids: Handle, depth: i32, results: Handle) -> Result<()> {
    let objects = by_id(thread, &ids_for(thread, ids, results)?);
    let detail = Detail { depth, monitors: false, synchronizers: Vec::new() };
    for (index, info) in detail.infos(thread, &objects)?.into_iter().enumerate() {
        thread.set_element(results, index, info);
    }
    Ok(())
}

fn dump_whole_stacks<'t>(
    thread: &'t Thread,
    ids: Option<Handle<'t>>,
    monitors: bool,
    with_synchronizers: bool,
) -> Result<Handle<'t>> {
    dump(thread, ids, monitors, with_synchronizers, i32::MAX)
}

fn dump<'t>(
    thread: &'t Thread,
    ids: Option<Handle<'t>>,
    monitors: bool,
    with_synchronizers: bool,
    depth: i32,
) -> Result<Handle<'t>> {
    let objects = match ids {
        Some(ids) => by_id(thread, &ids.to_vec()),
        None => threads::platform_threads(thread).into_iter().map(Some).collect(),
    };
    let synchronizers = if with_synchronizers { Snapshot::held_synchronizers(thread) } else { Vec::new() };
    let infos = Detail { depth, monitors, synchronizers }.infos(thread, &objects)?;
    thread.new_object_array(INFO.get(thread)?, &infos)
}
