//! `jdk.internal.vm.ThreadSnapshot`, from which JDK 25 writes a thread dump to a file.

use minijvm_heap::Handle;
use minijvm_interpreter::sync::Wait;
use minijvm_interpreter::{Result, Thread};

use crate::fields::{classes, fields, methods};
use crate::reflection::array_of;
use crate::stack_trace;
use crate::threads::Snapshot;
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    static "create" "(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;" => create,
};

classes! { SNAPSHOT = "jdk/internal/vm/ThreadSnapshot", LOCK = "jdk/internal/vm/ThreadSnapshot$ThreadLock" }

fields! {
    "java/lang/Thread" { THREAD_NAME: Object = "name" }
    "jdk/internal/vm/ThreadSnapshot" {
        NAME: Object = "name",
        STATUS: i32 = "threadStatus",
        CARRIER: Object = "carrierThread",
        TRACE: Object = "stackTrace",
        LOCKS: Object = "locks",
        BLOCKER_TYPE: i32 = "blockerTypeOrdinal",
        BLOCKER: Object = "blockerObject",
    }
    "jdk/internal/vm/ThreadSnapshot$ThreadLock" { DEPTH: i32 = "depth", LOCKED: Object = "obj" }
}

methods! {
    "java/lang/StackTraceElement" { FORMAT = "of" "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;" }
}

// The ordinals of `ThreadSnapshot.BlockerLockType`.
const PARK_BLOCKER: i32 = 0;
const WAITING_TO_LOCK: i32 = 1;
const WAITING_ON: i32 = 2;

/// Null for a thread that has ended.
fn create<'t>(thread: &'t Thread, object: Handle<'t>) -> Result<Option<Handle<'t>>> {
    let Some(snapshot) = Snapshot::of(thread, object) else { return Ok(None) };
    let result = SNAPSHOT.allocate(thread)?;
    NAME.set_object(result, THREAD_NAME.object(thread, object));
    STATUS.set(result, snapshot.status);
    CARRIER.set_object(result, snapshot.carrier);
    TRACE.set_object(result, FORMAT.call(thread, &[stack_trace::elements(thread, &snapshot.places)?.into()])?.object());
    let locks = array_of(thread, LOCK.get(thread)?, &snapshot.locked, |thread, &(depth, locked)| {
        let lock = LOCK.allocate(thread)?;
        DEPTH.set(lock, depth as i32);
        LOCKED.set_object(lock, locked);
        Ok(lock)
    });
    LOCKS.set_object(result, locks?);
    let blocker_type = match snapshot.wait {
        Wait::Monitor(_) => WAITING_TO_LOCK,
        Wait::Notification { .. } => WAITING_ON,
        _ => PARK_BLOCKER,
    };
    BLOCKER_TYPE.set(result, blocker_type);
    BLOCKER.set_object(result, snapshot.blocker);
    Ok(Some(result))
}
