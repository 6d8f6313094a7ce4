//! `ThreadMXBean`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashMap;
use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Value};

use crate::fields::{classes, methods};
use crate::natives::Natives;
use crate::natives::thread::{all_threads, thread_array};
use crate::reflection::OBJECT;
use crate::stack_trace;
use crate::threads::{self, Snapshot};

classes! { INFO = "java/lang/management/ThreadInfo" }

methods! {
    "java/lang/management/ThreadInfo" {
        NEW_INFO = "<init>" "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;\
                             [Ljava/lang/Object;[I[Ljava/lang/Object;)V",
    }
}

pub(super) const NATIVES: Natives = &[
    ("getThreads", "()[Ljava/lang/Thread;", all_threads),
    ("getThreadInfo1", "([JI[Ljava/lang/management/ThreadInfo;)V", fill_infos),
    ("dumpThreads0", "([JZZI)[Ljava/lang/management/ThreadInfo;", dump),
    ("findMonitorDeadlockedThreads0", "()[Ljava/lang/Thread;", |thread, _| deadlocked(thread, false)),
    ("findDeadlockedThreads0", "()[Ljava/lang/Thread;", |thread, _| deadlocked(thread, true)),
    ("getThreadTotalCpuTime0", "(J)J", |thread, args| Ok(cpu_times(thread, &[args.long(0)], false)[0].into())),
    ("getThreadUserCpuTime0", "(J)J", |thread, args| Ok(cpu_times(thread, &[args.long(0)], true)[0].into())),
    ("getThreadTotalCpuTime1", "([J[J)V", |thread, args| fill(thread, args, |ids| cpu_times(thread, ids, false))),
    ("getThreadUserCpuTime1", "([J[J)V", |thread, args| fill(thread, args, |ids| cpu_times(thread, ids, true))),
    ("setThreadCpuTimeEnabled0", "(Z)V", |_, args| switch(&CPU_TIME_ENABLED, args)),
    ("getThreadAllocatedMemory0", "(J)J", |thread, args| match args.long(0) {
        0 => Ok((thread.mutator().allocated_bytes() as i64).into()),
        id => Ok(allocated_bytes(thread, &[id])[0].into()),
    }),
    ("getThreadAllocatedMemory1", "([J[J)V", |thread, args| fill(thread, args, |ids| allocated_bytes(thread, ids))),
    ("getTotalThreadAllocatedMemory", "()J", |thread, _| Ok((threads::allocated_by_all(thread) as i64).into())),
    ("setThreadAllocatedMemoryEnabled0", "(Z)V", |_, args| switch(&ALLOCATION_COUNTS_ENABLED, args)),
    ("resetPeakThreadCount0", "()V", |_, _| {
        threads::reset_peak();
        Ok(Value::Void)
    }),
];

// Both are always measured. The bean reads these to decide whether to tell.
pub(super) static CPU_TIME_ENABLED: AtomicBool = AtomicBool::new(true);
pub(super) static ALLOCATION_COUNTS_ENABLED: AtomicBool = AtomicBool::new(true);

fn switch(setting: &AtomicBool, args: Args) -> Result<Value> {
    setting.store(args.boolean(0), Relaxed);
    Ok(Value::Void)
}

/// The live thread with each id. Zero stands for the caller.
fn by_id(thread: &Thread, ids: &[i64]) -> Vec<Option<Handle>> {
    let all = threads::platform_threads(thread).into_iter();
    let live: HashMap<_, _> = all.map(|object| (threads::java_id(object), object)).collect();
    ids.iter().map(|id| if *id == 0 { thread.object() } else { live.get(id).copied() }).collect()
}

fn cpu_times(thread: &Thread, ids: &[i64], user_only: bool) -> Vec<i64> {
    let times = by_id(thread, ids).into_iter().map(|object| threads::cpu_time(object?, user_only));
    times.map(|time| time.map_or(-1, |time| time.as_nanos() as i64)).collect()
}

fn allocated_bytes(thread: &Thread, ids: &[i64]) -> Vec<i64> {
    let objects = by_id(thread, ids).into_iter();
    let count = |other: &Thread| other.mutator().allocated_bytes() as i64;
    let counts = objects.map(|object| object.and_then(threads::find).as_deref().map_or(-1, count));
    thread.mutator().stop_the_world(|| counts.collect())
}

/// Fills the second array with a measurement of each thread whose id is in the first.
fn fill(thread: &Thread, args: Args, measure: impl FnOnce(&[i64]) -> Vec<i64>) -> Result<Value> {
    let measurements = measure(&thread.non_null(args.object(0))?.to_vec());
    thread.non_null(args.object(1))?.write_elements(0, &measurements);
    Ok(Value::Void)
}

fn deadlocked(thread: &Thread, with_synchronizers: bool) -> Result<Value> {
    let snapshots = Snapshot::of_platform_threads(thread);
    match threads::deadlocked(&snapshots, with_synchronizers) {
        stuck if stuck.is_empty() => Ok(Value::Ref(None)),
        stuck => thread_array(thread, stuck.iter().map(|snapshot| snapshot.object)),
    }
}

/// How much a `ThreadInfo` is to tell.
struct Detail {
    /// Negative for the whole stack.
    depth: i32,
    monitors: bool,
    /// Held locks of `java.util.concurrent`, with their holders.
    synchronizers: Vec<(Handle, Handle)>,
}

impl Detail {
    fn infos(&self, thread: &Thread, objects: &[Option<Handle>]) -> Result<Vec<Option<Handle>>> {
        let snapshots = Snapshot::of_each(thread, objects).into_iter();
        snapshots.map(|snapshot| snapshot.map(|snapshot| self.info(thread, &snapshot)).transpose()).collect()
    }

    fn info(&self, thread: &Thread, snapshot: &Snapshot) -> Result<Handle> {
        const NOT_TIMED: i64 = -1;
        const IN_NATIVE: i32 = 0x40_0000;
        let depth = snapshot.places.len().min(usize::try_from(self.depth).unwrap_or(usize::MAX));
        let locked = snapshot.locked.iter().filter(|(at, _)| self.monitors && *at < depth);
        let (depths, monitors): (Vec<_>, Vec<_>) = locked.map(|&(at, lock)| (at as i32, Some(lock))).unzip();
        let held = self.synchronizers.iter().filter(|(_, holder)| holder.same(snapshot.object));
        let synchronizers: Vec<_> = held.map(|&(lock, _)| Some(lock)).collect();
        let arguments = [
            snapshot.object.into(),
            (snapshot.status | if snapshot.in_native { IN_NATIVE } else { 0 }).into(),
            snapshot.blocker.into(),
            snapshot.holder.into(),
            (snapshot.blocked_count as i64).into(),
            NOT_TIMED.into(),
            (snapshot.waited_count as i64).into(),
            NOT_TIMED.into(),
            stack_trace::elements(thread, &snapshot.places[..depth])?.into(),
            thread.new_object_array(OBJECT.get(thread)?, &monitors)?.into(),
            thread.new_primitive_array(Kind::Int, &depths)?.into(),
            thread.new_object_array(OBJECT.get(thread)?, &synchronizers)?.into(),
        ];
        NEW_INFO.construct(thread, &arguments)
    }
}

fn fill_infos(thread: &Thread, args: Args) -> Result<Value> {
    let objects = by_id(thread, &thread.non_null(args.object(0))?.to_vec());
    let detail = Detail { depth: args.int(1), monitors: false, synchronizers: Vec::new() };
    let result = thread.non_null(args.object(2))?;
    for (index, info) in detail.infos(thread, &objects)?.into_iter().enumerate() {
        result.set_element(index, info);
    }
    Ok(Value::Void)
}

fn dump(thread: &Thread, args: Args) -> Result<Value> {
    let objects = match args.object(0) {
        Some(ids) => by_id(thread, &ids.to_vec()),
        None => threads::platform_threads(thread).into_iter().map(Some).collect(),
    };
    let synchronizers = if args.boolean(2) { Snapshot::held_synchronizers(thread) } else { Vec::new() };
    let infos = Detail { depth: args.int(3), monitors: args.boolean(1), synchronizers }.infos(thread, &objects)?;
    thread.new_object_array(INFO.get(thread)?, &infos).map(Value::from)
}
