//! Finds the handler of the pending exception (JVMS 2.10).

use minijvm_heap::Handle;
use minijvm_loader::Class;

use super::{Site, held_locks};
use crate::code::{Catcher, Code, Origin};
use crate::execute::Start;
use crate::optimizing::Unwinding;
use crate::{Result, Thread, Thrown, Value, method_state, sync};

/// Pops frames until one catches the exception, or a boundary is reached and it stays pending.
pub(super) fn to_handler(thread: &Thread) -> Result<Start> {
    let (mut ip, mut fp) = thread.stack.position();
    while let Some(method) = fp.method() {
        // SAFETY: the frame stands there, and is on the stack until the next turn.
        let place = unsafe { method_state::place(method, ip) };
        if let Some((code, index)) = place.filter(|(code, _)| code.derivation.is_some()) {
            match thread.runtime().optimizer().unwind(Site { thread, code, index, fp }) {
                Unwinding::Passes => (ip, fp) = (fp.call_site(), fp.caller()),
                Unwinding::Rebuilt => (ip, fp) = thread.stack.position(),
                Unwinding::Repeats(start) => return Ok(start),
            }
            continue;
        }
        let has_work = |code: &Code| {
            !code.catchers.is_empty() || method.is_synchronized() || held_locks::any(thread, fp) || code.steps.is_some()
        };
        if let Some((code, index)) = place
            && has_work(code)
            && code.origins[index].context != Origin::OUTSIDE
            && let Some(start) = catch_or_leave(Site { thread, code, index, fp })
        {
            return Ok(start);
        }
        (ip, fp) = (fp.call_site(), fp.caller());
    }
    Err(Thrown)
}

fn catch_or_leave(site: Site) -> Option<Start> {
    let Site { thread, code, index, fp } = site;
    // The operand stack is discarded. Its slots went stale during the call, and must not be taken for references now.
    (code.frame.locals..code.frame.size).for_each(|slot| fp.set(slot.into(), 0));
    thread.stack.set_position(site.ip(), fp);
    // A handler that covers its own `athrow` is a loop with no jump and no call.
    thread.mutator().safepoint();
    let mut exception = thread.take_exception()?;
    for catcher in code.catchers_at(index) {
        match catches(site, catcher, exception) {
            Ok(true) => return Some(enter_handler(site, catcher, exception)),
            Ok(false) => {}
            // Failing to resolve the class that it catches replaces the exception.
            Err(Thrown) => exception = thread.take_exception()?,
        }
    }
    if code.steps.is_some() {
        thread.runtime().observer.unwinding(thread, exception);
    }
    thread.throw_object(exception);
    held_locks::release(site);
    // An `IllegalMonitorStateException` from this replaces the exception too.
    sync::unlock(thread, site.monitor()?).ok()?;
    None
}

fn catches(site: Site, catcher: &Catcher, exception: Handle) -> Result<bool> {
    let resolve = || minijvm_linker::resolve_class(site.thread, site.revision(), catcher.class);
    Ok(catcher.class == 0 || Class::of_handle(exception).is_subtype_of(resolve()?))
}

/// The exception is the only value on the operand stack.
fn enter_handler(site: Site, catcher: &Catcher, exception: Handle) -> Start {
    let handler = Site { index: catcher.target as usize, ..site };
    site.fp.set(site.code.frame.locals.into(), Value::from(exception).bits());
    let start = handler.retry();
    site.thread.runtime().observer.caught(site.thread, exception);
    start
}
