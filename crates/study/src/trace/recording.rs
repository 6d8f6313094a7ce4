//! A trace in the making, with what must be remembered of the VM to add to it.

use hashbrown::HashMap;
use minijvm_explain::terminal::shortened;
use minijvm_explain::vm::bytecode::is_catch;
use minijvm_explain::vm::objects::exception_chain;
use minijvm_heap::Handle;
use minijvm_interpreter::{Frame, Step, Thread, Value};
use minijvm_loader::{Class, Field};

use super::classes::Classes;
use super::methods;
use super::model::{Cut, Event, Trace, TracedClass, What};
use super::objects::Objects;
use super::threads::{Aftermath, Identity, Threads, TracedFrame, identity};
use crate::selection::Selection;

/// Code that is not traced can cause events without end. So those have a limit too, of at least this.
const FEWEST_OTHER_EVENTS: usize = 100_000;
const LONGEST_MESSAGE: usize = 200;

pub(super) struct Recording {
    /// The most steps. `None` once the trace has been taken.
    limit: Option<usize>,
    trace: Trace,
    unmatched: Vec<(String, Selection)>,
    threads: Threads,
    classes: Classes,
    /// By class, revision and slot.
    methods: HashMap<(u64, u64, usize), usize>,
    objects: Objects,
    /// See [`Recording::asked`].
    held_requests: HashMap<Identity, Vec<What>>,
}

/// A call that asks a loader for a class.
pub(super) struct Request<'t> {
    pub loader: Option<Handle<'t>>,
    pub name: String,
    pub call: &'static str,
    /// Whether it is part of the answer to another.
    pub is_nested: bool,
}

impl Recording {
    pub(super) fn new(limit: usize, selection: &Selection) -> Recording {
        let unmatched = selection.parts().map(|(name, part)| (name.to_owned(), part)).collect();
        let (trace, threads, classes, methods, objects, held_requests) = Default::default();
        Recording { limit: Some(limit), trace, unmatched, threads, classes, methods, objects, held_requests }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.limit.is_none() || self.trace.cut.is_some()
    }

    pub(super) fn finish(&mut self, thread: &Thread) -> Trace {
        // The thread that ends the VM may be new, and has stored nothing.
        if let Some(last) = self.trace.events.last().map(|event| event.thread) {
            for change in self.classes.changes(thread, &mut self.objects, |_| false) {
                self.add_on(last, change);
            }
        }
        self.limit = None;
        let mut trace = std::mem::take(&mut self.trace);
        // A class may have been loaded after the limit.
        if trace.cut.is_none() {
            trace.unmatched = self.unmatched.drain(..).map(|(name, _)| name).collect();
        }
        trace
    }

    pub(super) fn add(&mut self, thread: &Thread, what: What) {
        let number = self.threads.number(thread, &mut self.trace.threads);
        self.add_on(number, what);
    }

    fn add_on(&mut self, thread: usize, what: What) {
        let Some(limit) = self.limit.filter(|_| !self.has_ended()) else { return };
        let (is_step, others) = (matches!(what, What::Step { .. }), self.trace.events.len() - self.trace.steps);
        if is_step && self.trace.steps == limit {
            self.trace.cut = Some(Cut::Steps);
        } else if !is_step && others == limit.max(FEWEST_OTHER_EVENTS) {
            self.trace.cut = Some(Cut::OtherEvents(others));
        } else {
            if is_step {
                self.trace.steps += 1;
            }
            self.trace.events.push(Event { what, thread, depth: self.threads.frames(thread).len() });
        }
    }

    pub(super) fn step(&mut self, thread: &Thread, step: Step) {
        let Some(frame) = thread.frames().next() else { return };
        let number = self.threads.number(thread, &mut self.trace.threads);
        let method = self.method_number(thread, frame);
        let aftermath =
            self.threads.frame_for(number, thread.height()).map_or(Aftermath::Unknown, TracedFrame::take_aftermath);
        match aftermath {
            Aftermath::Nothing => {}
            Aftermath::Static { index, stored, .. } => {
                if let Some(field) = minijvm_linker::peek_field(frame.declaration().revision, index)
                    && let Some(change) = self.classes.after_store(thread, field, &stored, &mut self.objects)
                {
                    self.add_on(number, change);
                }
            }
            Aftermath::Unknown => self.look_at_statics(thread),
        }

        let traced = self.threads.enter(number, thread.height(), frame);
        let stack: Vec<_> = step.operands().collect();
        let locals: Vec<_> = traced.locals(step).collect();
        let is_return = traced.follow(frame, &stack);
        let mut describe = |value| self.objects.with_contents(thread, value);
        let stack = stack.into_iter().map(&mut describe).collect();
        let locals = locals.into_iter().map(|value| value.map(&mut describe).unwrap_or_default()).collect();
        let at = self.trace.methods[method].code.partition_point(|it| Some(it.offset) < frame.bci());
        self.add_on(number, What::Step { method, at, stack, locals });
        if is_return {
            self.threads.leave(number, thread.height());
        }
    }

    /// It has come to the innermost frame, which is left unless it `is_caught` there.
    pub(super) fn exception_came(&mut self, thread: &Thread, exception: Handle, is_caught: bool) {
        let Some(frame) = thread.frames().next() else { return };
        let number = self.threads.number(thread, &mut self.trace.threads);
        let Some(traced) = self.threads.frame_for(number, thread.height()) else { return };
        // Its last step was cut short, perhaps after code that is not traced.
        traced.take_aftermath();
        self.look_at_statics(thread);
        let (method, exception) = (self.method_number(thread, frame), summary(thread, exception));
        if is_caught {
            let finally = frame.bci().is_some_and(|bci| !is_catch(frame.declaration(), bci));
            self.add_on(number, What::Catch { method, exception, finally });
        } else {
            self.add_on(number, What::Unwind { method, exception });
            self.threads.leave(number, thread.height());
        }
    }

    fn method_number(&mut self, thread: &Thread, frame: Frame) -> usize {
        let (declaration, method) = (frame.declaration(), frame.method());
        let class = self.class_number(thread, method.class());
        *self.methods.entry((method.class().id(), declaration.revision.bits(), method.slot())).or_insert_with(|| {
            self.trace.methods.push(methods::describe(declaration, class));
            self.trace.methods.len() - 1
        })
    }

    /// The JDK's code asks for many classes of its own. So a request that is not `of_traced_code` is held back, until
    /// it leads to a traced class or method.
    pub(super) fn asked(&mut self, thread: &Thread, request: Request, of_traced_code: bool) {
        let Request { loader, name, call, is_nested } = request;
        let held = self.held_requests.entry(identity(thread)).or_default();
        if !is_nested {
            held.clear();
        }
        held.push(What::Ask { loader: self.objects.loader(thread, loader), name, call });
        if of_traced_code {
            self.add_held_requests(thread);
        }
    }

    fn add_held_requests(&mut self, thread: &Thread) {
        for request in self.held_requests.remove(&identity(thread)).unwrap_or_default() {
            self.add(thread, request);
        }
    }

    pub(super) fn defined(&mut self, thread: &Thread, class: Class) {
        let mut held = self.held_requests.get(&identity(thread)).into_iter().flatten();
        if held.any(|request| matches!(request, What::Ask { name, .. } if *name == class.java_name())) {
            self.add_held_requests(thread);
        }
        let number = self.class_number(thread, class);
        self.add(thread, What::Define { class: number, source: class.source() });
    }

    pub(super) fn class_number(&mut self, thread: &Thread, class: Class) -> usize {
        self.classes.number(class, || {
            self.unmatched.retain(|(_, part)| !part.touches(class));
            let loader = self.objects.loader(thread, class.loader().object(thread.mutator()));
            self.trace.classes.push(TracedClass { name: class.java_name(), loader });
            self.trace.classes.len() - 1
        })
    }

    pub(super) fn prepared(&mut self, thread: &Thread, class: Class) {
        let number = self.class_number(thread, class);
        let statics = self.classes.watch_statics(thread, class, &mut self.objects);
        self.add(thread, What::Prepare { class: number, statics });
    }

    pub(super) fn initializer_started(&mut self, thread: &Thread, class: Class) {
        let number = self.class_number(thread, class);
        // Its constant strings have just been stored.
        self.look_at_statics(thread);
        self.classes.set_in_initializer(class, true);
        self.add(thread, What::ClinitStart { class: number });
    }

    pub(super) fn initialization_finished(&mut self, thread: &Thread, class: Class, failure: Option<Handle>) {
        let number = self.class_number(thread, class);
        self.look_at_statics(thread);
        self.classes.settle(class);
        if self.classes.set_in_initializer(class, false) {
            self.add(thread, What::ClinitEnd { class: number });
        }
        let failed = |exception| What::Failed { class: number, exception: summary(thread, exception) };
        self.add(thread, failure.map_or(What::Initialized { class: number }, failed));
    }

    pub(super) fn read_while_initializing(&mut self, thread: &Thread, field: Field, value: Value) {
        if let Some((class, slot)) = self.classes.place_if_unset(field) {
            let value = self.objects.of_field(thread, field, value);
            self.add(thread, What::EarlyRead { class, slot, field: field.name().to_owned(), value });
        }
    }

    pub(super) fn set_while_initializing(&mut self, field: Field) {
        self.classes.mark_set(field);
    }

    /// Finds what code that is not traced has stored. A store that another thread has begun is left to that thread.
    pub(super) fn look_at_statics(&mut self, thread: &Thread) {
        let is_others = |field: Field| self.threads.is_another_storing(thread, field.name());
        for change in self.classes.changes(thread, &mut self.objects, is_others) {
            self.add(thread, change);
        }
    }

    pub(super) fn forget(&mut self, class: Class) {
        self.classes.forget(class);
    }
}

/// Its class and its message.
fn summary(thread: &Thread, exception: Handle) -> String {
    shortened(&exception_chain(thread, exception)[0], LONGEST_MESSAGE)
}
