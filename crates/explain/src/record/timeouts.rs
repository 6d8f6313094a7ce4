//! A timed wait in an initializer that expired because its worker waited for the class.

use minijvm_interpreter::Thread;
use minijvm_interpreter::sync::Wait;

use super::Recorder;
use crate::deadlock;
use crate::report::{Facts, Hazard, Note};

impl Recorder {
    pub(super) fn record_timeout(&self, thread: &Thread) {
        if matches!(thread.view().waiting(), Wait::Sleep) || self.initializing(thread).is_none() {
            return;
        }
        for deadlock in deadlock::timed(thread, true) {
            let mut known = self.timeouts.lock();
            if known.iter().all(|it| it.class != deadlock.class) {
                known.push(deadlock);
            }
        }
    }
}

/// Makes the failure of an initializer whose wait timed out a part of the deadlock, which is its cause.
pub(super) fn absorb_symptoms(deadlock: &mut Hazard, findings: &mut Vec<Hazard>) {
    let Facts::Deadlock { threads, .. } = &deadlock.facts else { return };
    let is_symptom = |it: &mut Hazard| {
        matches!(it.facts, Facts::FailedInit { .. })
            && threads.iter().any(|thread| thread.initializing.contains(&it.class))
    };
    for symptom in findings.extract_if(.., is_symptom) {
        deadlock.notes.push(Note::new(format!("only a symptom: {}", symptom.summary), &symptom.at));
    }
}
