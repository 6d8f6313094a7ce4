//! Which of the VM's events belong in a trace.

use minijvm_classfile::bytecode::Instruction::{GetStatic, PutStatic};
use minijvm_classfile::bytecode::instructions;
use minijvm_explain::vm::delegation::{self, delegation_step, is_loaders};
use minijvm_explain::vm::frames;
use minijvm_explain::vm::objects::{field, object_field};
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Observer, Step, Thread, Trigger, Untranslatable, Value};
use minijvm_loader::{Class, Event, Field, Method, Resolved, Revision};

use super::Tracer;
use super::model::What;
use super::recording::Request;
use crate::bytecode::{self, constants};
use crate::selection::full_name;

const STREAM: &str = "java/io/FileOutputStream";
/// The most bytes that are kept of one write.
const LONGEST_OUTPUT: usize = 1000;

impl Observer for Tracer {
    fn class_event(&self, thread: &Thread, event: Event) {
        match event {
            Event::Defined(class) if self.follows_class(class) => {
                self.record(thread, |recording, thread| recording.defined(thread, class));
            }
            Event::Verified(class) => self.about(thread, class, |class| What::Verify { class }),
            Event::Prepared(class) if self.follows_class(class) => {
                self.record(thread, |recording, thread| recording.prepared(thread, class));
            }
            Event::Resolved(from, index) if self.follows_resolution(thread, from.class()) => {
                self.about(thread, from.class(), |class| What::Resolve { class, index, target: target(from, index) });
            }
            Event::Unloaded(class) => self.recording.lock().forget(class),
            Event::Defined(_) | Event::Prepared(_) | Event::Resolved(..) => {}
        }
    }

    fn initialization_claimed(&self, thread: &Thread, class: Class, trigger: Trigger) {
        self.about(thread, class, |number| {
            let cause = frames::cause(thread.view(), class, trigger);
            let member = cause.member.map(|member| format!(" {member}")).unwrap_or_default();
            What::Initialize { class: number, trigger: format!("{}{member}", cause.trigger) }
        });
    }

    fn initialization_reentered(&self, thread: &Thread, class: Class, trigger: Trigger) {
        let is_from_outside = || frames::from_user(thread.view()).next().is_some_and(|it| it.method().class() != class);
        if self.follows_class(class) && (trigger == Trigger::Superclass || is_from_outside()) {
            self.about(thread, class, |class| What::Reenter { class });
        }
    }

    fn initializer_started(&self, thread: &Thread, class: Class) {
        if self.follows_class(class) {
            self.record(thread, |recording, thread| recording.initializer_started(thread, class));
        }
    }

    fn initialization_finished(&self, thread: &Thread, class: Class, failure: Option<Handle>) {
        if self.follows_class(class) {
            self.record(thread, |recording, thread| recording.initialization_finished(thread, class, failure));
        } else if frames::is_users(class) {
            self.record(thread, |recording, thread| recording.look_at_statics(thread));
        }
    }

    fn still_waiting(&self, thread: &Thread, class: Class) {
        self.deadlock_watch.still_waiting(thread, class);
    }

    fn watches_statics(&self, class: Class) -> bool {
        self.follows_class(class)
    }

    fn static_read(&self, thread: &Thread, field: Field, value: Value) {
        if value.bits() == 0 && !is_updating(thread) {
            self.record(thread, |recording, thread| recording.read_while_initializing(thread, field, value));
        }
    }

    fn static_write(&self, thread: &Thread, field: Field, _: Value) {
        self.record(thread, |recording, _| recording.set_while_initializing(field));
    }

    fn watches_calls(&self, method: Method) -> bool {
        self.follows_method(method) || (self.is_recording() && (delegation_step(method).is_some() || is_write(method)))
    }

    fn entered(&self, thread: &Thread, method: Method, arguments: Args) {
        if !self.is_recording() {
            return;
        }
        if let Some(call) = delegation_step(method)
            && let Some((loader, name)) = delegation::request(method, arguments)
        {
            if !repeats_request(thread, call, loader) {
                let is_nested = thread.frames().skip(1).any(|frame| delegation_step(frame.method()).is_some());
                let request = Request { loader, name: thread.string(name), call, is_nested };
                self.record(thread, |recording, thread| recording.asked(thread, request, self.is_asking(thread)));
            }
        } else if is_write(method)
            && let Some(output) = standard_output(thread, &arguments.values())
        {
            self.record(thread, |recording, thread| recording.add(thread, output));
        }
    }

    fn watches_steps(&self, method: Method) -> bool {
        self.follows_method(method)
    }

    fn stepped(&self, thread: &Thread, step: Step) -> bool {
        self.record(thread, |recording, thread| recording.step(thread, step));
        self.is_recording()
    }

    fn cannot_step(&self, thread: &Thread, method: Method, reason: Untranslatable) {
        let what = What::NotStepped { name: full_name(method), reason: reason.to_string() };
        self.record(thread, |recording, thread| recording.add(thread, what));
    }

    fn unwinding(&self, thread: &Thread, exception: Handle) {
        self.record(thread, |recording, thread| recording.exception_came(thread, exception, false));
    }

    fn caught(&self, thread: &Thread, exception: Handle) {
        if self.follows_innermost_frame(thread) {
            self.record(thread, |recording, thread| recording.exception_came(thread, exception, true));
        }
    }
}

impl Tracer {
    /// Records an event of `class`, if that is followed. `what` is given its number.
    fn about(&self, thread: &Thread, class: Class, what: impl FnOnce(usize) -> What) {
        if self.follows_class(class) {
            self.record(thread, |recording, thread| {
                let what = what(recording.class_number(thread, class));
                recording.add(thread, what);
            });
        }
    }

    /// A class's methods share its pool, and only some of them may be chosen.
    fn follows_resolution(&self, thread: &Thread, class: Class) -> bool {
        self.follows_class(class) && (self.selection.covers(class) || self.follows_innermost_frame(thread))
    }

    fn follows_innermost_frame(&self, thread: &Thread) -> bool {
        thread.frames().next().is_some_and(|frame| self.follows_method(frame.method()))
    }

    /// Whether a traced method makes the request that a loader has just got, or gets it.
    fn is_asking(&self, thread: &Thread) -> bool {
        let is_machinery = |it: Method| {
            it.class().is_from_jdk() && (is_loaders(it) || is_bridge(it) || it.class().name() == "java/lang/Class")
        };
        let asker = thread.frames().map(|frame| frame.method()).find(|&method| !is_machinery(method));
        asker.is_some_and(|method| self.follows_method(method))
    }
}

/// Whether this call only passes a request on within one loader, as `super.loadClass` does.
fn repeats_request(thread: &Thread, call: &str, loader: Option<Handle>) -> bool {
    let caller = thread.frames().skip(1).find(|frame| !is_bridge(frame.method()));
    let Some(caller) = caller.filter(|frame| delegation_step(frame.method()) == Some(call)) else {
        return false;
    };
    match (caller.object_parameter(thread.mutator(), 0), loader) {
        (Some(earlier), Some(loader)) => earlier.same(loader),
        (Some(earlier), None) => Class::of_handle(earlier).name() == delegation::BOOTSTRAP_STAND_IN,
        (None, _) => false,
    }
}

/// The way from the stand-in for the bootstrap loader into `java.lang`.
fn is_bridge(method: Method) -> bool {
    method.name() == "findBootstrapClassOrNull" && !is_loaders(method)
}

/// Whether the thread is at a `getstatic` whose field is also the next that its method stores, as in `count++`.
fn is_updating(thread: &Thread) -> bool {
    let Some(frame) = thread.frames().next() else { return false };
    let declaration = frame.declaration();
    let Some((code, start)) = declaration.code().zip(frame.bci()) else { return false };
    let mut rest = instructions(code.bytecode).filter(|&(bci, _)| bci >= start.into()).map(|(_, it)| it);
    let Some(GetStatic(read)) = rest.next() else { return false };
    rest.find(|instruction| matches!(instruction, PutStatic(_))) == Some(PutStatic(read))
}

fn target(from: Revision, index: u16) -> String {
    match from.resolved(index) {
        Some(Resolved::Class(class)) => {
            format!("the class {}", minijvm_classfile::descriptor::java_name(&class.descriptor()))
        }
        Some(Resolved::Field(field)) => format!("the field {}.{}", field.class().java_name(), field.name()),
        Some(Resolved::Method(method)) => format!("the method {}", bytecode::full_call_name(method)),
        _ if from.pool().dynamic(index).is_some() => bytecode::target(from.file(), index),
        _ => constants::entry(from.pool(), index),
    }
}

/// `System.out` and `System.err` end in this method.
fn is_write(method: Method) -> bool {
    method.name() == "write" && method.descriptor() == "([BII)V" && method.class().name() == STREAM
}

fn standard_output(thread: &Thread, arguments: &[Value]) -> Option<What> {
    let descriptor = object_field(thread, arguments[0].object()?, STREAM, "fd")?;
    let stream = match field(thread, descriptor, "java/io/FileDescriptor", "fd")?.int() {
        1 => "stdout",
        2 => "stderr",
        _ => return None,
    };
    let (array, start) = (arguments[1].object()?, usize::try_from(arguments[2].int()).ok()?);
    let length = usize::try_from(arguments[3].int()).ok().filter(|length| start + length <= array.length())?;
    let mut bytes = vec![0_u8; length.min(LONGEST_OUTPUT)];
    array.read_elements(start, &mut bytes);
    let rest = if length > bytes.len() { "...\n" } else { "" };
    Some(What::Output { stream, written: format!("{}{rest}", String::from_utf8_lossy(&bytes)) })
}
