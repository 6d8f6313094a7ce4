//! What each of the VM's events adds to the journal.

use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Observer, Thread, Trigger, Value};
use minijvm_loader::{Class, Event, Field, Method};

use super::identities::State;
use super::{Recorder, why};
use crate::flow::probes;
use crate::report::Outcome;
use crate::vm::{bytecode, frames, objects};

impl Recorder {
    /// Runs `record` on the locked state, and frees the handles that it makes.
    pub(super) fn with_state(&self, thread: &Thread, record: impl FnOnce(&Thread, &mut State)) {
        record(&thread.scope(), &mut self.state.lock());
    }

    /// The innermost of the user's classes that this thread is initializing.
    pub(super) fn initializing(&self, thread: &Thread) -> Option<String> {
        let mut state = self.state.lock();
        let thread = state.thread(thread);
        state.journal.innermost_users(thread).map(|class| state.journal.class(class).name.clone())
    }
}

impl Observer for Recorder {
    fn class_event(&self, thread: &Thread, event: Event) {
        let (class, phase) = match event {
            Event::Defined(class) => (class, None),
            Event::Verified(class) => (class, Some("verified")),
            Event::Prepared(class) => (class, Some("prepared")),
            Event::Resolved(..) | Event::Unloaded(_) => return,
        };
        self.with_state(thread, |thread, state| {
            let class = state.class(thread, class);
            if let Some(phase) = phase {
                state.journal.reach_phase(class, phase);
            }
        });
    }

    fn initialization_claimed(&self, thread: &Thread, class: Class, trigger: Trigger) {
        self.record_held_locks(thread, class);
        let cause = frames::cause(thread.view(), class, trigger);
        let is_asked_about = self.settings.why.iter().any(|typed| why::names(typed, class.name()));
        let stack =
            if is_asked_about { frames::visible(thread.view()).map(frames::frame_place).collect() } else { Vec::new() };
        self.with_state(thread, |thread, state| {
            let (id, class) = (state.thread(thread), state.class(thread, class));
            let name = objects::thread_name(thread, thread.view());
            state.journal.claim(id, name, class, cause, stack, self.started.elapsed());
        });
    }

    fn initialization_reentered(&self, thread: &Thread, class: Class, trigger: Trigger) {
        if frames::is_users(class) {
            self.with_state(thread, |thread, state| {
                let (id, needed) = (state.thread(thread), state.class(thread, class));
                if state.journal.is_new_need(id, needed) {
                    state.journal.need(id, needed, frames::cause(thread.view(), class, trigger));
                }
            });
        }
    }

    fn initializer_started(&self, thread: &Thread, class: Class) {
        self.with_state(thread, |thread, state| state.start_initializer(thread, class));
    }

    fn initialization_finished(&self, thread: &Thread, class: Class, failure: Option<Handle>) {
        self.with_state(thread, |thread, state| {
            let (id, now) = (state.thread(thread), self.started.elapsed());
            if let Some(exception) = failure {
                let (failed, earlier) = (state.class(thread, class), state.failure(thread, exception));
                let failure = state.journal.fail(id, failed, objects::thrown(thread, class, exception), earlier, now);
                state.blame(exception, failure);
                self.has_failures.store(true, Relaxed);
            }
            let outcome = if failure.is_some() { Outcome::Failed } else { Outcome::Done };
            state.journal.finish(id, outcome, now);
        });
    }

    fn found_unusable(&self, thread: &Thread, class: Class) {
        self.with_state(thread, |thread, state| {
            let class = state.class(thread, class);
            let is_probe = frames::from_user(thread.view()).next().is_some_and(|frame| {
                let method = frame.declaration();
                frame.bci().is_some_and(|bci| probes::probes_at(method.file(), method.member(), bci.into()))
            });
            state.journal.use_unusable(class, frames::user_place(thread.view()), is_probe);
        });
    }

    fn wait_expired(&self, thread: &Thread) {
        self.record_timeout(thread);
    }

    fn watches_statics(&self, class: Class) -> bool {
        frames::is_users(class)
    }

    fn static_read(&self, thread: &Thread, field: Field, value: Value) {
        self.record_read(thread, field, value);
    }

    fn static_write(&self, thread: &Thread, field: Field, value: Value) {
        let thread = &*thread.scope();
        self.record_write(thread, field.class().mirror(thread.mutator()), field, value);
    }

    fn watches_instances(&self, field: Field, is_store: bool) -> bool {
        self.watches_singleton(field, is_store)
    }

    fn instance_accessed(&self, thread: &Thread, object: Handle, field: Field, stored: Option<Value>) {
        self.singleton_accessed(thread, object, field, stored);
    }

    fn locking(&self, thread: &Thread, object: Handle) {
        self.record_lock(thread, object);
    }

    fn watches_calls(&self, method: Method) -> bool {
        is_uncaught_dispatch(method) || self.watches_for_loaders(method) || self.watches_for_locks(method)
    }

    fn entered(&self, thread: &Thread, method: Method, arguments: Args) {
        if !is_uncaught_dispatch(method) {
            self.entered_for_locks(thread, method, arguments);
            return self.entered_for_loaders(thread, method, arguments);
        }
        let exception = arguments.values()[1].object();
        self.with_state(thread, |thread, state| {
            if let Some(failure) = exception.and_then(|exception| state.failure(thread, exception)) {
                state.journal.leave_uncaught(failure, objects::thread_name(thread, thread.view()));
            }
        });
    }

    fn caught(&self, thread: &Thread, exception: Handle) {
        if !self.has_failures.load(Relaxed) {
            return;
        }
        self.with_state(thread, |thread, state| {
            if let Some(failure) = state.failure(thread, exception)
                && let Some(frame) = thread.frames().next()
                && let Some(bci) = frame.bci().filter(|&bci| bytecode::is_catch(frame.declaration(), bci))
            {
                let method = frame.declaration();
                let recovery = probes::recovery_at(method.file(), method.member(), bci.into());
                let catcher = state.class(thread, frame.method().class());
                state.journal.catch(failure, frames::frame_place(frame), catcher, recovery);
            }
        });
    }
}

fn is_uncaught_dispatch(method: Method) -> bool {
    method.name() == "dispatchUncaughtException" && method.class().name() == objects::THREAD
}
