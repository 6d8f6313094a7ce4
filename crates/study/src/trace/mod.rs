//! `minijvm trace`: each bytecode that the user's classes run, and what the VM does between them.
//!
//! A [`Tracer`] is the interpreter's observer. The methods that it chooses are translated with a `Step` before each
//! bytecode, and run as any others do. Nothing here calls Java or allocates on its heap, so the program cannot tell.
//!
//! `recording` turns what it is told into a [`Trace`], which is plain data. `text`, `json` and `html` print that.

mod classes;
mod html;
mod json;
mod methods;
mod model;
mod objects;
mod observer;
mod recording;
mod text;
mod threads;
mod wording;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_explain::vm::frames::is_users;
use minijvm_interpreter::{Observer, Thread};
use minijvm_loader::{Class, Method};
use parking_lot::Mutex;

pub use model::Trace;
use recording::Recording;

use crate::selection::Selection;

pub struct Tracer {
    selection: Selection,
    /// It is told of threads that wait for an initializer.
    deadlock_watch: &'static dyn Observer,
    /// Saves taking the lock once the recording has ended.
    is_recording: AtomicBool,
    /// Never held across a safepoint.
    recording: Mutex<Recording>,
}

impl Tracer {
    /// It records up to `limit` steps.
    pub fn new(selection: Selection, limit: usize, deadlock_watch: &'static dyn Observer) -> Tracer {
        let recording = Mutex::new(Recording::new(limit, &selection));
        Tracer { selection, deadlock_watch, is_recording: AtomicBool::new(true), recording }
    }

    /// Ends the recording, if the limit has not.
    pub fn finish(&self, thread: &Thread) -> Trace {
        self.is_recording.store(false, Relaxed);
        self.recording.lock().finish(&thread.scope())
    }

    fn is_recording(&self) -> bool {
        self.is_recording.load(Relaxed)
    }

    fn follows_class(&self, class: Class) -> bool {
        self.is_recording() && is_users(class) && self.selection.touches(class)
    }

    fn follows_method(&self, method: Method) -> bool {
        self.is_recording() && is_users(method.class()) && self.selection.has_method(method)
    }

    /// Lets `add` add to the recording unless that has ended, and frees the handles that it makes.
    fn record(&self, thread: &Thread, add: impl FnOnce(&mut Recording, &Thread)) {
        if !self.is_recording() {
            return;
        }
        let mut recording = self.recording.lock();
        if !recording.has_ended() {
            add(&mut recording, &thread.scope());
        }
        if recording.has_ended() {
            self.is_recording.store(false, Relaxed);
        }
    }
}
