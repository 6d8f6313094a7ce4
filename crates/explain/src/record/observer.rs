//! What each of the VM's events adds to the journal.

use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Observer, Thread, Trigger, Value};
use minijvm_loader::{Class, Event, Field, Method};

use super::identities::State;
use super::{Recorder, why};
use crate::journal::{Author, Read, Write};
use crate::report::Outcome;
use crate::vm::{bytecode, frames, objects};

impl Recorder {
    /// Runs `record` on the locked state, and frees the handles that it makes.
    pub(super) fn with_state(&self, thread: &Thread, record: impl FnOnce(&Thread, &mut State)) {
        record(&thread.scope(), &mut self.state.lock());
    }
}

impl Observer for Recorder {
    fn class_event(&self, thread: &Thread, event: Event) {
        let (class, phase) = match event {
            Event::Defined(class) => (class, None),
            Event::Verified(class) => (class, Some("verified")),
            Event::Prepared(class) => (class, Some("prepared")),
            Event::Unloaded(_) => return,
        };
        self.with_state(thread, |thread, state| {
            let class = state.class(thread, class);
            phase.into_iter().for_each(|phase| state.journal.reach_phase(class, phase));
        });
    }

    fn initialization_claimed(&self, thread: &Thread, class: Class, trigger: Trigger) {
        let cause = frames::cause(thread.view(), class, trigger);
        let is_asked_about = self.settings.why.iter().any(|typed| why::names(typed, class.name()));
        let stack =
            if is_asked_about { frames::visible(thread.view()).map(frames::frame_place).collect() } else { Vec::new() };
        self.with_state(thread, |thread, state| {
            let (id, class) = (state.thread(), state.class(thread, class));
            state.journal.claim(
                id,
                objects::thread_name(thread, thread.view()),
                class,
                cause,
                stack,
                self.started.elapsed(),
            );
        });
    }

    fn initialization_reentered(&self, thread: &Thread, class: Class, trigger: Trigger) {
        if frames::is_users(class) {
            self.with_state(thread, |thread, state| {
                let (id, needed) = (state.thread(), state.class(thread, class));
                if state.journal.is_new_need(id, needed) {
                    state.journal.need(id, needed, frames::cause(thread.view(), class, trigger));
                }
            });
        }
    }

    fn initializer_started(&self, thread: &Thread, class: Class) {
        self.with_state(thread, |thread, state| {
            let class = state.class(thread, class);
            state.journal.start_initializer(class);
        });
    }

    fn initialization_finished(&self, thread: &Thread, class: Class, failure: Option<Handle>) {
        self.with_state(thread, |thread, state| {
            let (id, now) = (state.thread(), self.started.elapsed());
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
            state.journal.use_unusable(class, frames::user_place(thread.view()));
        });
    }

    fn watches_statics(&self, class: Class) -> bool {
        frames::is_users(class)
    }

    fn static_read(&self, thread: &Thread, field: Field, value: Value) {
        self.with_state(thread, |thread, state| {
            let (id, key) = (state.thread(), state.field(thread, field));
            // A compile-time constant has its value without a store, and an `assert` that runs early is meant to be
            // checked (JLS 14.10).
            if !state.journal.read(key) || value.bits() != 0 || field.name() == "$assertionsDisabled" {
                return;
            }
            let activation = frames::activation(thread.view());
            if state.journal.knows_read(key, &activation) {
                return;
            }
            let usage =
                frames::from_user(thread.view()).next().and_then(|it| bytecode::read_use(it.method(), it.bci()?));
            let read = Read {
                activation,
                usage: usage.unwrap_or_default(),
                value: objects::describe_value(thread, field.kind(), value),
                at: frames::user_place(thread.view()),
                statement: frames::initializer_place(thread.view()),
            };
            state.journal.early_read(id, key, field.name(), read);
        });
    }

    fn static_write(&self, thread: &Thread, field: Field, value: Value) {
        self.with_state(thread, |thread, state| {
            let (id, key, author) =
                (state.thread(), state.field(thread, field), frames::author(thread.view(), field.class()));
            if matches!(author, Author::Initializer) && state.journal.is_settled(key) {
                return;
            }
            let old = thread.get_field(field.class().mirror(thread.mutator()), field);
            let write = Write {
                activation: frames::activation(thread.view()),
                name: field.name().to_owned(),
                value: objects::describe_value(thread, field.kind(), value),
                at: frames::user_place(thread.view()),
                is_default: value.bits() == 0,
                changes: value.bits() != old.bits(),
                author,
            };
            state.journal.write(id, key, write);
        });
    }

    fn watches_calls(&self, method: Method) -> bool {
        is_uncaught_dispatch(method) || self.watches_for_loaders(method)
    }

    fn entered(&self, thread: &Thread, method: Method, arguments: Args) {
        if !is_uncaught_dispatch(method) {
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
                && frame.bci().is_some_and(|bci| bytecode::is_catch(frame.method(), bci))
            {
                state.journal.catch(failure, frames::frame_place(frame), frames::is_users(frame.method().class()));
            }
        });
    }
}

fn is_uncaught_dispatch(method: Method) -> bool {
    method.name() == "dispatchUncaughtException" && method.class().name() == objects::THREAD
}
