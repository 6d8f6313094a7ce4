//! The instance fields of a singleton that its class's initializer is building. They go wrong as statics do, and are
//! where Scala 2 keeps the values of an `object`.

use hashbrown::HashMap;
use minijvm_classfile::Access;
use minijvm_heap::{Handle, Weak};
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::{Class, Field, Method};

use super::Recorder;
use crate::vm::frames;

/// After so many reads, or stores into other instances, those run at full speed even if the field is still unset.
const ACCESSES_WATCHED: usize = 1000;

/// By the id of the class.
#[derive(Default)]
pub(super) struct Singletons(HashMap<u64, Singleton>);

struct Singleton {
    /// The first instance that was accessed.
    object: Option<Weak>,
    /// By the slot of each field.
    watched: Vec<AccessesLeft>,
}

/// How many more accesses to a field are of interest.
#[derive(Clone, Copy)]
struct AccessesLeft {
    reads: usize,
    stores: usize,
}

impl AccessesLeft {
    fn of_kind(&mut self, is_store: bool) -> &mut usize {
        if is_store { &mut self.stores } else { &mut self.reads }
    }
}

impl Singletons {
    fn of(&mut self, class: Class) -> &mut Singleton {
        self.0.entry(class.id()).or_insert_with(|| {
            let count = if is_singleton(class) { class.fields().count() } else { 0 };
            Singleton {
                object: None,
                watched: vec![AccessesLeft { reads: ACCESSES_WATCHED, stores: ACCESSES_WATCHED }; count],
            }
        })
    }
}

impl Singleton {
    /// Counts an access, and tells whether it is one to the singleton's field before that is set.
    fn count(&mut self, object: Handle, field: Field, is_store: bool) -> bool {
        let is_it = self.object.get_or_insert_with(|| Weak::new(object)).refers_to(object);
        let left = &mut self.watched[field.slot()];
        if *left.of_kind(is_store) == 0 {
            return false;
        }
        *left.of_kind(is_store) -= 1;
        if is_it && is_store {
            *left = AccessesLeft { reads: 0, stores: 0 };
        }
        is_it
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
    pub(super) fn watches_singleton(&self, field: Field, is_store: bool) -> bool {
        if !frames::is_users(field.class()) || field.access().contains(Access::SYNTHETIC) {
            return false;
        }
        let mut singletons = self.singletons.lock();
        singletons.of(field.class()).watched.get_mut(field.slot()).is_some_and(|left| *left.of_kind(is_store) > 0)
    }

    pub(super) fn singleton_accessed(&self, thread: &Thread, object: Handle, field: Field, stored: Option<Value>) {
        if !self.singletons.lock().of(field.class()).count(object, field, stored.is_some()) {
            return;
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
