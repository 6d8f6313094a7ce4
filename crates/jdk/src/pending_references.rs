//! Hands the references that the collector has cleared to JDK 8, which keeps the list of them itself.
//!
//! Its Reference Handler waits on `Reference.lock` for `Reference.pending`. The collector takes no Java lock, so a
//! thread of the VM's moves each collection's list there. `System.gc` does so itself, since its callers count on that.

use minijvm_heap::Handle;
use minijvm_interpreter::{Leaf, Result, Thread, sync};

use crate::fields::{classes, fields};
use crate::threads;

classes! { REFERENCE = "java/lang/ref/Reference" }
fields! {
    "java/lang/ref/Reference" { LOCK: Object = "lock", PENDING: Object = "pending", DISCOVERED: Object = "discovered" }
}

pub(crate) fn start(thread: &Thread) -> Result<()> {
    REFERENCE.initialized(thread)?;
    threads::start_service(thread, "Reference Forwarder", forward_forever)
}

fn forward_forever(thread: &Thread) -> ! {
    loop {
        thread.mutator().wait_for_pending_references();
        forward(thread).expect("the class is initialized, and the lock is held");
    }
}

/// Puts what the collector has cleared before the references that are still waiting.
pub(crate) fn forward(thread: &Thread) -> Result<()> {
    let thread = &*thread.scope();
    let statics = REFERENCE.get(thread)?.mirror(thread.mutator());
    // Only reflection can clear it.
    let lock = LOCK.object(thread, statics).unwrap_or(statics);
    sync::lock(thread, lock);
    if let Some(first) = thread.mutator().take_pending_references() {
        DISCOVERED.set_object(last_in_list(thread, first), PENDING.object(thread, statics));
        PENDING.set_object(statics, first);
    }
    sync::notify(thread, lock, true).and_then(|()| sync::unlock(thread, lock))
}

fn last_in_list<'t>(thread: &'t Thread, first: Handle<'t>) -> Handle<'t> {
    Leaf::enter(thread, |leaf| {
        let mut last = leaf.still().get(first);
        while let Some(next) = DISCOVERED.read(last) {
            last = next;
        }
        thread.mutator().handle(last)
    })
}
