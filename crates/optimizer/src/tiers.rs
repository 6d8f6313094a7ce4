//! When code is watched, optimized, and optimized again.
//!
//! A translation has a `Count` at its start and in each loop. When one runs out, the code is watched. When one runs out
//! again, the code is optimized from there, and that `Count` then leads into the result.

use minijvm_interpreter::optimizing::{Code, Site, Start, translation};

use crate::Shared;
use crate::compile::{self, Job};
use crate::notes::{ENTRY, Notes, Progress, Stage, counts};

/// After this many withdrawals, code no longer hopes that a call site keeps its target, or that a moved check passes.
const MOST_HOPEFUL_SETBACKS: u32 = 6;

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
            progress.set_counts(code, limits.watched_passes);
        }
        Stage::Counting | Stage::Watching => {
            progress.profile.stop_watching(thread.runtime(), code);
            let Some(job) = job_for(site, &progress) else {
                progress.set_counts(code, u32::MAX);
                return site.proceed();
            };
            progress.stage = Stage::Optimizing;
            progress.set_counts(code, limits.passes_meanwhile);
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

/// Optimized code takes its inputs from the slots in which the translation has them.
fn enter(site: Site, version: &Code) -> Start {
    // SAFETY: so the frame is ready. Both frames are small, and the method keeps the code while a frame is in it.
    unsafe { site.move_to(version, 0) }.retry()
}

pub(crate) fn watched(shared: &Shared, site: Site) -> Start {
    let opcode = Notes::of(site.parts().1).progress.lock().profile_mut().record(site, shared.thresholds.samples);
    Start { opcode: Some(opcode), ..site.retry() }
}
