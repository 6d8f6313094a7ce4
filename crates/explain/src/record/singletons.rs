//! The instance fields of a singleton that its class's initializer is building. They go wrong as statics do, and are
//! where Scala 2 keeps the values of an `object`.

use hashbrown::HashMap;
use minijvm_classfile::Access;
use minijvm_heap::{Handle, Weak};
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::{Class, Field, Method};

use super::Recorder;
use crate::vm::frames;

/// After so many accesses a field runs at full speed, even if nothing has stored into it.
const ACCESSES_WATCHED: usize = 1000;

/// By the id of the class.
#[derive(Default)]
pub(super) struct Singletons(HashMap<u64, Singleton>);

struct Singleton {
    /// The first instance that was accessed.
    object: Option<Weak>,
    /// For each field: how many more accesses are of interest.
    watched: Vec<usize>,
}

impl Singletons {
    fn of(&mut self, class: Class) -> &mut Singleton {
        self.0.entry(class.id()).or_insert_with(|| {
            let count = if is_singleton(class) { class.fields().count() } else { 0 };
            Singleton { object: None, watched: vec![ACCESSES_WATCHED; count] }
        })
    }
}

/// Whether exactly one static of the class has the class's own type.
fn is_singleton(class: Class) -> bool {
    let descriptor = class.descriptor();
    class.fields().filter(|field| field.is_static() && field.descriptor() == descriptor).count() == 1
}

/// Whether `method` gives a field its first value. A Scala trait's initializer does that through a setter.
fn is_initializer(method: Method) -> bool {
    method.is_constructor() || method.name().contains("$_setter_$")
}

impl Recorder {
    pub(super) fn watches_singleton(&self, field: Field) -> bool {
        frames::is_users(field.class())
            && !field.access().contains(Access::SYNTHETIC)
            && self.singletons.lock().of(field.class()).watched.get(field.slot()).is_some_and(|&left| left > 0)
    }

    pub(super) fn singleton_accessed(&self, thread: &Thread, object: Handle, field: Field, stored: Option<Value>) {
        {
            let mut singletons = self.singletons.lock();
            let singleton = singletons.of(field.class());
            let is_it = singleton.object.get_or_insert_with(|| Weak::new(object)).refers_to(object);
            let left = &mut singleton.watched[field.slot()];
            let was_watched = *left > 0;
            *left = if is_it && stored.is_some() { 0 } else { left.saturating_sub(1) };
            if !is_it || !was_watched {
                return;
            }
        }
        match stored {
            None => self.record_read(thread, field, thread.get_field(object, field)),
            Some(value) if thread.frames().next().is_some_and(|frame| is_initializer(frame.method())) => {
                self.record_write(thread, object, field, value);
            }
            // Any later store is the object's ordinary life.
            Some(_) => {}
        }
    }
}
