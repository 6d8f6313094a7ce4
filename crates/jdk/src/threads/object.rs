//! The fields of `java.lang.Thread` that the VM reads and writes. Some may be in a separate holder.

use minijvm_heap::{Handle, Primitive, Ref};
use minijvm_interpreter::sync::Status;
use minijvm_interpreter::{Leaf, Thread};
use minijvm_loader::Class;

use crate::fields::{Content, JdkField, fields};
use crate::jdk;

fields! {
    "java/lang/Thread" {
        pub(super) EETOP: i64 = "eetop", pub(super) PARK_BLOCKER: Object = "parkBlocker",
        NAME: Object = "name", ID: i64 = "tid", INTERRUPTED: u8 = "interrupted", HOLDER: Object = "holder",
        pub(crate) SCOPED_VALUE_CACHE: Object = "vmScopedValueCache",
    }
}

/// A field of the thread itself or, if the JDK has one, of its holder.
pub(super) struct HeldField<T> {
    own: JdkField<T>,
    held: JdkField<T>,
}

pub(super) static DAEMON: HeldField<u8> = HeldField::new("daemon");
pub(super) static PRIORITY: HeldField<i32> = HeldField::new("priority");
pub(super) static STACK_SIZE: HeldField<i64> = HeldField::new("stackSize");
pub(super) static STATUS: HeldField<i32> = HeldField::new("threadStatus");

impl<T: Content + Primitive> HeldField<T> {
    const fn new(name: &'static str) -> Self {
        HeldField {
            own: JdkField::new("java/lang/Thread", name),
            held: JdkField::new("java/lang/Thread$FieldHolder", name),
        }
    }

    /// `None` until the thread's constructor has made the holder.
    fn place<'a>(&self, object: Ref<'a>) -> Option<(&JdkField<T>, Ref<'a>)> {
        if jdk().capabilities.thread_field_holder {
            Some((&self.held, HOLDER.read(object)?))
        } else {
            Some((&self.own, object))
        }
    }

    pub(super) fn get(&self, object: Handle) -> T {
        // SAFETY: reading fields is no safepoint.
        self.place(unsafe { object.raw() }).map(|(field, holder)| field.get(holder)).unwrap_or_default()
    }

    /// It releases, so a thread that sees a new status sees what led to it.
    pub(super) fn set(&self, object: Handle, value: T) {
        // SAFETY: neither reading nor writing a field is a safepoint.
        if let Some((field, holder)) = self.place(unsafe { object.raw() }) {
            field.set(holder, value);
        }
    }
}

pub(super) fn is_daemon(object: Handle) -> bool {
    DAEMON.get(object) != 0
}

pub(crate) fn is_virtual(object: Handle) -> bool {
    jdk().runtime().registry().is_instance(object, "java/lang/BaseVirtualThread")
}

/// Whether it is a virtual thread that runs as a continuation, as all do that the JDK's API makes.
pub(super) fn is_mountable(object: Handle) -> bool {
    let class = Class::of_handle(object);
    class.name() == "java/lang/VirtualThread" && class.is_from_jdk()
}

/// Makes `object` what `Thread.currentThread` gives.
pub(crate) fn set_current(leaf: Leaf, object: Ref) {
    leaf.set_thread_object(Some(object).filter(|&object| leaf.platform_thread_object() != Some(object)));
}

pub(super) fn name(thread: &Thread, object: Handle) -> String {
    NAME.object(thread, object).map(|name| thread.string(name)).unwrap_or_default()
}

/// `Thread.getId`.
pub(crate) fn java_id(object: Handle) -> i64 {
    ID.get(object)
}

pub(crate) fn set_status(object: Handle, status: Status) {
    STATUS.set(object, status as i32);
}

pub(crate) fn is_alive(object: Handle) -> bool {
    EETOP.get(object) != 0
}

pub(crate) fn set_interrupt(object: Handle) {
    INTERRUPTED.set(object, u8::from(true));
}

/// Whether `thread` is interrupted, as the JDK has a carrier be with its virtual thread. With `clear`, it then isn't.
pub(crate) fn take_interrupt(thread: &Thread, clear: bool) -> bool {
    thread.platform_object().is_some_and(|object| take_interrupt_of(object, clear))
}

/// Only the thread itself may `clear` its flag.
pub(crate) fn take_interrupt_of(object: Handle, clear: bool) -> bool {
    let is_interrupted = INTERRUPTED.get(object) != 0;
    // Others only ever set the flag, so an interrupt that comes in between is one with the first.
    if is_interrupted && clear {
        INTERRUPTED.set(object, 0);
    }
    is_interrupted
}
