//! The fields of `java.lang.Thread` that the VM reads and writes. Some may be in a separate holder.

use std::sync::atomic::Ordering::{Release, SeqCst};
use std::sync::atomic::{AtomicU8, fence};

use minijvm_heap::{Handle, Ref};
use minijvm_interpreter::Thread;
use minijvm_interpreter::sync::Status;

use crate::fields::{JdkField, fields};
use crate::jdk;

fields! {
    "java/lang/Thread" {
        pub(super) EETOP = "eetop", pub(super) PARK_BLOCKER = "parkBlocker",
        NAME = "name", ID = "tid", INTERRUPTED = "interrupted", HOLDER = "holder",
    }
}

/// A field of the thread itself or, if the JDK has one, of its holder.
pub(super) struct HeldField {
    own: JdkField,
    held: JdkField,
}

pub(super) static DAEMON: HeldField = HeldField::new("daemon");
pub(super) static PRIORITY: HeldField = HeldField::new("priority");
pub(super) static STACK_SIZE: HeldField = HeldField::new("stackSize");
pub(super) static STATUS: HeldField = HeldField::new("threadStatus");

impl HeldField {
    const fn new(name: &'static str) -> HeldField {
        HeldField {
            own: JdkField::new("java/lang/Thread", name),
            held: JdkField::new("java/lang/Thread$FieldHolder", name),
        }
    }

    /// `None` until the thread's constructor has made the holder.
    fn place(&self, object: Handle) -> Option<(Ref, usize)> {
        if jdk().capabilities.thread_field_holder {
            Some((object.raw().get_ref(HOLDER.offset())?, self.held.offset()))
        } else {
            Some((object.raw(), self.own.offset()))
        }
    }

    pub(super) fn get<T: Copy + Default>(&self, object: Handle) -> T {
        self.place(object).map(|(holder, offset)| holder.get(offset)).unwrap_or_default()
    }

    /// A release store, since a thread that sees a new status must see what led to it.
    pub(super) fn set<T: Copy>(&self, object: Handle, value: T) {
        if let Some((holder, offset)) = self.place(object) {
            fence(Release);
            holder.set(offset, value);
        }
    }
}

pub(super) fn is_daemon(object: Handle) -> bool {
    DAEMON.get::<u8>(object) != 0
}

pub(crate) fn is_virtual(object: Handle) -> bool {
    jdk().runtime().registry().is_instance(object, "java/lang/BaseVirtualThread")
}

pub(super) fn name(thread: &Thread, object: Handle) -> String {
    NAME.object(thread, object).map(|name| thread.string(name)).unwrap_or_default()
}

/// `Thread.getId`.
pub(crate) fn java_id(object: Handle) -> i64 {
    ID.get(object)
}

pub(crate) fn set_status(thread: &Thread, status: Status) {
    if let Some(object) = thread.object() {
        STATUS.set(object, status as i32);
    }
}

/// Whether `thread` is interrupted. With `clear`, it then no longer is.
pub(crate) fn take_interrupt(thread: &Thread, clear: bool) -> bool {
    thread.object().is_some_and(|object| {
        // SAFETY: the field is a volatile boolean, and no safepoint comes before the last use.
        let flag = unsafe { AtomicU8::from_ptr(object.raw().address(INTERRUPTED.offset())) };
        flag.load(SeqCst) != 0 && (!clear || flag.swap(0, SeqCst) != 0)
    })
}
