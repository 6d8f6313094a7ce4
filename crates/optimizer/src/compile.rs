//! Optimizing one translation from one of its `Count`s: on the spare processor if that gets to it in time.

use std::collections::VecDeque;
use std::sync::Arc;

use hashbrown::HashSet;
use minijvm_heap::Owner;
use minijvm_interpreter::optimizing::{Code, Operation};
use minijvm_interpreter::{Runtime, Thread, Unattached};
use minijvm_sys::spare_core;
use parking_lot::Mutex;

use crate::hierarchy::Overridden;
use crate::notes::{self, ENTRY, Notes, Stage};
use crate::recipe::Recipe;
use crate::{SHARED, Shared, build, lower, passes};

pub(crate) struct Job {
    pub runtime: &'static Runtime,
    pub translation: Arc<Code>,
    pub start: usize,
    pub is_cautious: bool,
}

/// The jobs that nobody has begun. Only a running thread takes one, so its class is not unloaded under it.
#[derive(Default)]
pub(crate) struct Queue(Mutex<VecDeque<Job>>);

impl Queue {
    pub(crate) fn forget(&self, dead: &[Owner]) {
        let dead: HashSet<_> = dead.iter().collect();
        self.0.lock().retain(|job| !dead.contains(&job.translation.method().class().owner()));
    }
}

pub(crate) fn offer(shared: &Shared, job: Job) {
    shared.queue.0.lock().push_back(job);
    spare_core::offer(work_on_spare_core, 0);
}

/// The thread is one of the VM's only while it works, and reaches no safepoint then. So no program ever sees it.
fn work_on_spare_core(_: usize) {
    let Some(shared) = SHARED.get() else { return };
    let runtime = shared.queue.0.lock().front().map(|job| job.runtime);
    if let Some(Ok(thread)) = runtime.map(|runtime| Unattached::new(runtime, 0)) {
        let thread = thread.attach();
        let job = shared.queue.0.lock().pop_front();
        if let Some(job) = job {
            run(shared, &thread, &job);
        }
    }
}

/// Does the job for `translation` now, or waits for the thread that is doing it.
pub(crate) fn finish(shared: &Shared, thread: &Thread, translation: &Code) {
    let mut queue = shared.queue.0.lock();
    let position = queue.iter().position(|job| std::ptr::eq(&*job.translation, translation));
    let job = position.and_then(|position| queue.remove(position));
    drop(queue);
    match job {
        Some(job) => run(shared, thread, &job),
        None => drop(Notes::of(translation).optimizing.lock()),
    }
}

/// No safepoint comes in all this, so no object moves, and no class is redefined or unloaded.
pub(crate) fn run(shared: &Shared, thread: &Thread, job: &Job) {
    let _optimizing = Notes::of(&job.translation).optimizing.lock();
    let thread = &*thread.scope();
    let version = thread.mutator().hold_still(|_| optimize(shared, thread, job));
    record(shared, job, version);
}

fn optimize(shared: &Shared, thread: &Thread, job: &Job) -> Option<Arc<Code>> {
    let Job { runtime, ref translation, start, is_cautious } = *job;
    // It may have been withdrawn for a premise that it no longer lists.
    let flow = notes::flow(translation).filter(|_| !translation.is_withdrawn())?;
    let (mut graph, relied) = build::build(thread, &shared.hierarchy, translation.clone(), flow, start, is_cautious);
    passes::run_all(&mut graph, is_cautious);
    let (parts, recipe) = lower::lower(thread, &graph, &relied)?;
    let (method, cells, inlined) = (translation.method(), parts.instructions.len(), parts.sources.len() - 1);
    log::debug!("optimized {method:?} from @{start}: {cells} cells, {inlined} calls inlined");
    let recipe = Box::new(Recipe { takes_calls: start == ENTRY, ..recipe });
    let version = shared.hierarchy.relying_on(&relied.never_overridden, || {
        // SAFETY: it was made from the translation, and from what holds now.
        unsafe { runtime.add_optimized(parts, recipe, translation) }
    });
    let version = match version {
        Ok(version) => version?,
        // A class has come meanwhile. The next try knows of it.
        Err(Overridden) => return optimize(shared, thread, job),
    };
    thread.mutator().charge(method.class().owner(), version.size());
    Some(version)
}

/// Makes the job's `Count` lead into `version` or, if it gave none, stop counting.
fn record(shared: &Shared, job: &Job, version: Option<Arc<Code>>) {
    let (code, start) = (&*job.translation, job.start);
    let mut progress = Notes::of(code).progress.lock();
    progress.stage = Stage::Counting;
    progress.set_counts(code, shared.thresholds.warm);
    if let Some(version) = version {
        progress.versions.push((start, Arc::downgrade(&version)));
        code.set_count(start, 0);
    } else {
        log::debug!("cannot optimize {:?} from @{start}", code.method());
        progress.is_called_often = false;
        // SAFETY: `x` of a count is the distance to the next instruction.
        unsafe { job.runtime.set_opcode(code, start, Operation::Jump.opcode()) };
    }
}
