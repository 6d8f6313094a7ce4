//! For `check`: which monitors an initializer takes, and which are held when a class is initialized.

use minijvm_classfile::bytecode::{Instruction, instructions};
use minijvm_heap::{Handle, Weak};
use minijvm_interpreter::{Args, Thread, sync};
use minijvm_loader::{Class, Field, Method, Resolved};
use serde::{Deserialize, Serialize};

use super::Recorder;
use crate::flow::monitors::takes_a_monitor;
use crate::report::Place;
use crate::vm::{frames, objects};

/// An object that is the same one in every run: a class, or the value of a static.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lock {
    pub class: String,
    /// `None` for the class itself.
    pub field: Option<String>,
    /// Whether it is an instance of that class, whose methods then lock it as `this`.
    pub is_singleton: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LockUse {
    pub lock: Lock,
    /// The class that is being initialized.
    pub class: String,
    pub at: Option<Place>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LockUses {
    /// The initializer took a lock that its thread did not hold yet.
    pub taken: Vec<LockUse>,
    /// The thread held the lock when it took on the class.
    pub held: Vec<LockUse>,
}

#[derive(Default)]
pub(super) struct Locks {
    objects: Vec<(Weak, Lock)>,
    pub uses: LockUses,
}

impl Recorder {
    pub(super) fn watches_for_locks(&self, method: Method) -> bool {
        self.locks.is_some() && frames::is_users(method.class()) && takes_a_monitor(method.file(), method.member())
    }

    pub(super) fn entered_for_locks(&self, thread: &Thread, method: Method, arguments: Args) {
        if self.locks.is_none() || !method.is_synchronized() {
            return;
        }
        if method.is_static() {
            self.record_lock(thread, method.class().mirror(thread.mutator()));
        } else if let Some(receiver) = arguments.values()[0].object() {
            self.record_lock(thread, receiver);
        }
    }

    pub(super) fn record_lock(&self, thread: &Thread, object: Handle) {
        let Some(locks) = self.locks.as_ref().filter(|_| !sync::holds_lock(thread, object)) else { return };
        let Some(lock) = thread.frames().next().and_then(|frame| name(thread, object, frame.method())) else { return };
        let Some(class) = self.initializing(thread) else { return };
        let mut locks = locks.lock();
        if locks.objects.iter().all(|(_, known)| *known != lock) {
            locks.objects.push((Weak::new(object), lock.clone()));
        }
        if locks.uses.taken.iter().all(|known| known.lock != lock || known.class != class) {
            locks.uses.taken.push(LockUse { lock, class, at: frames::user_place(thread.view()) });
        }
    }

    pub(super) fn record_held_locks(&self, thread: &Thread, class: Class) {
        let Some(locks) = self.locks.as_ref().filter(|_| frames::is_users(class)) else { return };
        let thread = &*thread.scope();
        let Locks { objects, uses } = &mut *locks.lock();
        for (object, lock) in objects {
            if object.upgrade(thread.mutator()).is_some_and(|object| sync::holds_lock(thread, object)) {
                let at = frames::user_place(thread.view());
                uses.held.push(LockUse { lock: lock.clone(), class: class.java_name(), at });
            }
        }
    }
}

/// Looks for `object` in the statics of its own class and of `locker`'s, and in those that `locker` has read.
fn name(thread: &Thread, object: Handle, locker: Method) -> Option<Lock> {
    let class = Class::of_handle(object);
    if class.name() == "java/lang/Class" {
        return Some(Lock { class: Class::from_mirror(object).java_name(), field: None, is_singleton: false });
    }
    let revision = locker.declaration().revision;
    let read = instructions(locker.code()?.bytecode).filter_map(|(_, instruction)| {
        let Instruction::GetStatic(index) = instruction else { return None };
        let Resolved::Field(field) = revision.resolved(index)? else { return None };
        Some(field)
    });
    let holds_it = |&field: &Field| objects::static_object(thread, field).is_some_and(|value| value.same(object));
    let field = class.fields().chain(locker.class().fields()).chain(read).find(holds_it)?;
    let is_singleton = field.class() == class;
    Some(Lock { class: field.class().java_name(), field: Some(field.name().to_owned()), is_singleton })
}
