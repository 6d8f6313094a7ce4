//! Structured locking (JVMS 2.11.10): a method must release the monitors that it enters, and no others.

use minijvm_heap::Global;

use super::{SUSPENDED, Site};
use crate::code::Operation;
use crate::execute::Start;
use crate::stack::Fp;
use crate::{Result, Thread, Thrown, sync};

fn unbalanced(thread: &Thread) -> Thrown {
    thread.throw("java/lang/IllegalMonitorStateException", "")
}

/// Whether the frame at `fp`, which is the innermost, holds a listed monitor.
pub(super) fn any(thread: &Thread, fp: Fp) -> bool {
    thread.sync.locks.listed.borrow().last().is_some_and(|&(holder, _)| holder == thread.stack.height(fp))
}

pub(super) fn update(site: Site) -> Result<Start> {
    let Site { thread, fp, .. } = site;
    let (listed, height) = (&thread.sync.locks.listed, thread.stack.height(fp));
    // A synchronized method may let go of its own monitor for a while.
    let is_own = |object| site.monitor().is_some_and(|own| own.same(object));
    match site.operation() {
        Operation::LockListed => {
            let object = site.non_null(1)?;
            let regains_own = is_own(object) && !sync::holds_lock(thread, object);
            thread.runtime().observer.locking(thread, object);
            if !sync::lock_or_suspend(thread, object) {
                return Ok(SUSPENDED);
            }
            if !regains_own {
                listed.borrow_mut().push((height, Global::new(object)));
            }
        }
        Operation::UnlockListed => {
            let object = site.non_null(1)?;
            let is_it =
                |(holder, held): &(usize, Global)| *holder == height && held.handle(thread.mutator()).same(object);
            let position = listed.borrow().iter().rposition(is_it);
            match position {
                Some(position) => drop(listed.borrow_mut().remove(position)),
                None if is_own(object) => {}
                None => return Err(unbalanced(thread)),
            }
            sync::unlock(thread, object)?;
        }
        _ if any(thread, fp) => return Err(unbalanced(thread)),
        _ => {}
    }
    Ok(site.proceed())
}

/// Releases what a frame still holds as an exception leaves it. If it held any, that exception is replaced.
pub(super) fn release(site: Site) {
    let Site { thread, fp, .. } = site;
    while any(thread, fp) {
        let (_, object) = thread.sync.locks.listed.borrow_mut().pop().expect("the frame holds one");
        if sync::unlock(thread, object.handle(thread.mutator())).is_ok() {
            unbalanced(thread);
        }
    }
}
