//! When code is watched, optimized, and optimized again.
//!
//! A translation has a `Count` at its start and in each loop. When one runs out, the code is watched. When one runs out
//! again, the code is optimized from there, and that `Count` then leads into the result.

use std::sync::Arc;

use minijvm_interpreter::optimizing::{Code, Operation, Site, Start, translation};

use crate::Shared;
use crate::compile::{self, Job};
use crate::notes::{Notes, Progress, Stage};

pub(crate) struct Thresholds {
    /// The calls, or turns of one loop, after which code is watched.
    pub warm: u32,
    /// How many more it is watched for, and how often each instruction is in that time, at most.
    watched_passes: u32,
    samples: u16,
    /// How many more the spare processor has for optimizing it. After those, the thread that runs it does.
    passes_meanwhile: u32,
    /// How often optimized code may come to what it left out, before it is withdrawn.
    pub tolerated_traps: u32,
    /// From this many withdrawals on, each doubles the wait.
    free_setbacks: u32,
}

impl Thresholds {
    /// These, and the limits of inlining, were chosen on `benches/training/`.
    pub(crate) const HOT: Self = Self {
        warm: 1500,
        watched_passes: 1500,
        samples: 50,
        passes_meanwhile: 5000,
        tolerated_traps: 100,
        free_setbacks: 0,
    };

    pub(crate) const ALL: Self =
        Self { warm: 0, watched_passes: 1, samples: 10, passes_meanwhile: 0, tolerated_traps: 1, free_setbacks: 4 };

    fn wait_after(&self, setbacks: u32) -> u32 {
        let doublings = setbacks.saturating_sub(self.free_setbacks).min(20);
        (self.warm / 4 + 1).saturating_mul(1 << doublings) - 1
    }
}

/// After this many withdrawals, code no longer hopes that a call site keeps its target, or that a moved check passes.
const MOST_HOPEFUL_SETBACKS: u32 = 6;

/// The index of the `Count` that a call passes first.
pub(crate) const ENTRY: usize = 0;

fn counts(code: &Code) -> impl Iterator<Item = usize> {
    code.instructions().filter(|&index| code.operation(index) == Operation::Count)
}

/// Sets each count that leads to no optimized code.
fn set_counts(code: &Code, progress: &Progress, passes: u32) {
    let is_plain = |&index: &usize| progress.versions.iter().all(|version| version.0 != index);
    counts(code).filter(is_plain).for_each(|index| code.set_count(index, passes));
}

pub(crate) fn counted(shared: &Shared, site: Site) -> Start {
    let ((thread, code, index), limits) = (site.parts(), &shared.thresholds);
    let mut progress = Notes::of(code).progress.lock();
    if let Some(position) = progress.versions.iter().position(|version| version.0 == index) {
        if let Some(version) = progress.versions[position].1.upgrade().filter(|it| !it.is_withdrawn()) {
            return enter(site, &version);
        }
        progress.versions.swap_remove(position);
        progress.setbacks += 1;
        code.set_count(index, limits.wait_after(progress.setbacks));
        return site.proceed();
    }
    let is_first_of_all = limits.warm == 0 && progress.setbacks == 0;
    match progress.stage {
        Stage::Counting if !is_first_of_all => {
            let has_had_calls = counts(code).next() == Some(ENTRY) && code.instruction(ENTRY).y + 2 < limits.warm;
            progress.is_called_often |= has_had_calls;
            progress.stage = Stage::Watching;
            progress.profile_mut().start_watching(thread.runtime(), code);
            set_counts(code, &progress, limits.watched_passes);
        }
        Stage::Counting | Stage::Watching => {
            progress.profile.stop_watching(thread.runtime(), code);
            let Some(job) = job_for(site, &progress) else {
                set_counts(code, &progress, u32::MAX);
                return site.proceed();
            };
            progress.stage = Stage::Optimizing;
            set_counts(code, &progress, limits.passes_meanwhile);
            drop(progress);
            if limits.passes_meanwhile == 0 {
                compile::run(shared, thread, &job);
                return site.retry();
            }
            compile::offer(shared, job);
        }
        Stage::Optimizing => {
            drop(progress);
            compile::finish(shared, thread, code);
        }
    }
    site.proceed()
}

/// `None` if the site's code is withdrawn, and so will soon have no frames.
fn job_for(site: Site, progress: &Progress) -> Option<Job> {
    let (thread, code, index) = site.parts();
    let translation = translation(thread, code.method()).filter(|current| std::ptr::eq(&**current, code))?;
    // The whole method serves its loops too, unless one call lasts long enough for a loop to run out again.
    let lacks_entry = progress.versions.iter().all(|version| version.0 != ENTRY);
    let start = if progress.is_called_often && lacks_entry { ENTRY } else { index };
    let is_cautious = progress.is_cautious || progress.setbacks >= MOST_HOPEFUL_SETBACKS;
    Some(Job { runtime: thread.runtime(), translation, start, is_cautious })
}

/// Makes the job's `Count` lead into `version` or, if it gave none, stop counting.
pub(crate) fn record(shared: &Shared, job: &Job, version: Option<Arc<Code>>) {
    let (code, start) = (&*job.translation, job.start);
    let mut progress = Notes::of(code).progress.lock();
    progress.stage = Stage::Counting;
    set_counts(code, &progress, shared.thresholds.warm);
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

/// Optimized code takes its inputs from the slots in which the translation has them.
fn enter(site: Site, version: &Code) -> Start {
    // SAFETY: so the frame is ready. Both frames are small, and the method keeps the code while a frame is in it.
    unsafe { site.move_to(version, 0) }.retry()
}

pub(crate) fn watched(shared: &Shared, site: Site) -> Start {
    let opcode = Notes::of(site.parts().1).progress.lock().profile_mut().record(site, shared.thresholds.samples);
    Start { opcode: Some(opcode), ..site.retry() }
}
